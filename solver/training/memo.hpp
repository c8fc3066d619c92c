#pragma once
#include <cstdint>
#include <map>
#include <string>

#include "lts/base/diagnostic.hpp"
#include "solver/policy/answer.hpp"
#include "solver/policy/situation.hpp"

namespace proviso::solver {

/// What one action did to one goal, and at what cost.
struct Measurement {
  Outcome outcome = Outcome::Failed;
  double seconds = 0;      ///< Of processor time, with the observation of the new goal.
  std::uint64_t work = 0;  ///< On Z3's resource counter.
  Observation next;        ///< For Outcome::Rewritten.
};

/// Every measurement so far, by a digest of all that it depends on. Z3 runs once for each, however many episodes
/// repeat it, and a seed and a memo together determine a training run.
using Memo = std::map<std::uint64_t, Measurement>;

[[nodiscard]] std::string memo_text(const Memo& memo);
/// Throws lts::InputError.
[[nodiscard]] Memo parse_memo(const lts::Source& source);

}  // namespace proviso::solver
