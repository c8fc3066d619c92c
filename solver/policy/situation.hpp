#pragma once
#include <cstdint>
#include <vector>

#include "solver/policy/features.hpp"
#include "solver/policy/preset.hpp"

namespace proviso::solver {

/// What a policy is shown of a goal. `probes` is empty but under the paper's preset.
struct Observation {
  Census census;
  std::vector<std::uint64_t> probes;
};

/// A set of a preset's actions, one bit each.
using ActionSet = std::uint64_t;
[[nodiscard]] constexpr ActionSet just(std::size_t action) { return ActionSet{1} << action; }

/// The state of one episode as the policy sees it. It holds nothing of Z3 and no measured time, so training can play
/// from its memo by the very rules that solving follows.
class Situation {
 public:
  /// Without `has_clock`, the actions that need one are masked.
  Situation(const Preset& preset, Observation first, bool has_clock);

  [[nodiscard]] const Preset& preset() const { return *preset_; }
  [[nodiscard]] const Observation& observation() const { return observation_; }
  [[nodiscard]] std::uint32_t steps() const { return steps_; }

  /// Never empty.
  [[nodiscard]] ActionSet legal() const;

  /// The input of the network.
  [[nodiscard]] std::vector<float> encode() const;
  [[nodiscard]] static std::size_t input_size(const Preset& preset);

  /// In units of Z3's resource counter; 0 for an action without a budget.
  [[nodiscard]] std::uint64_t budget(const Action& action) const;

  /// This version of Z3 lacks the action.
  void mask(std::size_t action) { closed_ |= just(action); }
  /// The action was taken and did not decide the goal.
  void record(std::size_t action);
  void observe(Observation rewritten) { observation_ = std::move(rewritten); }

 private:
  const Preset* preset_;
  Observation observation_;
  std::uint64_t first_terms_;
  ActionSet closed_ = 0;
  std::uint32_t steps_ = 0;
  std::uint32_t rewrites_ = 0;
  std::uint32_t effort_spent_ = 0;
};

}  // namespace proviso::solver
