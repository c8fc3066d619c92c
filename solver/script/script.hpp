#pragma once
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "lts/base/budget.hpp"
#include "lts/base/diagnostic.hpp"
#include "solver/policy/answer.hpp"
#include "solver/policy/policy.hpp"

namespace proviso::solver {

/// What came of one `check-sat`.
struct CheckSatResult {
  Answer answer = Answer::Unknown;
  std::string reason;  ///< For `unknown`.
  std::vector<std::string_view> actions;
  double seconds = 0;  ///< All that followed parsing, the check of the model included.
  double cpu_seconds = 0;
  double model_check_seconds = 0;
};

struct ScriptListener {
  /// Each response as SMT-LIB words it, with its newline.
  std::function<void(std::string_view)> respond;
  std::function<void(const CheckSatResult&)> checked;
};

/// Runs an SMT-LIB 2.6 script, each `check-sat` under the policy. Throws lts::InputError at the first mistake in it.
void run_script(const lts::Source& source, const Policy& policy, const lts::Limits& limits,
                const ScriptListener& listener);

}  // namespace proviso::solver
