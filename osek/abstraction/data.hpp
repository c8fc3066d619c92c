#pragma once
#include "osek/abstraction/lemmas.hpp"

namespace proviso::osek {

/// The data of a system as a finite component that is made on demand. A state is Values and Lemmas side by side.
class Data {
 public:
  using State = std::uint32_t;
  using Step = std::uint32_t;
  /// Changes nothing, and is always possible.
  static constexpr Step idle = 0;

  /// The arguments must outlive it. State 0 is initial.
  Data(const System& system, const Precision& precision, solver::Queries& queries, lts::Budget& budget);

  /// Whether the effect has a variable that is tracked.
  [[nodiscard]] bool notices(const Effect& effect) const;
  /// The step with this effect, after which nothing is known of the `dead` variables.
  [[nodiscard]] Step step(const Effect& effect, std::vector<VariableId> dead);
  /// Good until the next call. The step must not be idle.
  [[nodiscard]] std::span<const State> after(State state, Step step);
  /// What the state knows, as a condition. Lemmas with ghosts are left out.
  [[nodiscard]] Expr description(State state) const;
  [[nodiscard]] const Values& values() const { return values_; }

 private:
  using Knowledge = std::pair<Values::State, Lemmas::State>;
  struct Change {
    Effect effect;
    std::vector<VariableId> dead;
    std::vector<VariableId> variables;
    /// The effect as the lemmas see it; the variables that can matter to that; and the one whose new value they lack.
    Effect for_lemmas;
    std::vector<VariableId> seen_by_lemmas;
    VariableId blurred = none;
  };

  [[nodiscard]] Lemmas::State lemmas_after(Lemmas::State lemmas, Step step, const Values::State& values);

  const Precision& precision_;
  lts::Budget& budget_;
  Values values_;
  Lemmas lemmas_;
  std::vector<Change> changes_{1};
  Numbering<Effect, program::SameForm, program::SameForm> effects_;
  std::map<std::pair<std::uint32_t, std::vector<VariableId>>, Step> steps_;
  Numbering<Knowledge> states_;
  /// Where in `targets_` the successors are, and how many.
  boost::unordered_flat_map<std::pair<State, Step>, std::pair<std::uint32_t, std::uint32_t>> successors_;
  std::vector<State> targets_;
  boost::unordered_flat_map<std::pair<Knowledge, Step>, Lemmas::State> lemma_successors_;
};

}  // namespace proviso::osek
