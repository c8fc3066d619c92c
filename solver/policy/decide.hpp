#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <z3++.h>

#include "lts/base/budget.hpp"
#include "solver/policy/answer.hpp"
#include "solver/policy/policy.hpp"

namespace proviso::solver {

struct DecideOptions {
  /// Give `unknown` after about this much work, in units of Z3's resource counter (a few million a second).
  std::optional<std::uint64_t> max_work;
  /// Lets processor time end an attempt too, and admits the actions that need that. The answer stays the same from
  /// run to run, but the model may not.
  bool use_clock = false;
};

struct Decision {
  Answer answer = Answer::Unknown;
  /// For `sat`: a model that has been evaluated on the assertions. Read it with model completion.
  std::optional<z3::model> model;
  /// For `unknown`: why.
  std::string reason;
  /// The names of the actions taken, in order.
  std::vector<std::string_view> actions;
  double model_check_seconds = 0;  ///< Of processor time.
};

/// Decides the conjunction of `assertions` by the actions that `policy` picks; when it gives up, Z3's default solver
/// finishes. If `limits` end the run, the answer is `unknown` with their reason. Throws only std::bad_alloc.
[[nodiscard]] Decision decide(const z3::expr_vector& assertions, const Policy& policy, const lts::Limits& limits,
                              const DecideOptions& options = {});

}  // namespace proviso::solver
