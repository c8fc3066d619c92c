#pragma once
#include <boost/container/flat_map.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "osek/abstraction/numbering.hpp"
#include "osek/abstraction/precision.hpp"

namespace proviso::osek {

/// The data of a system as a finite component that is made on demand. A state knows the values of some variables, and
/// that some lemmas hold: explicit values beside Cartesian predicate abstraction. Each step has at most one successor.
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
  /// None if the guard cannot hold.
  [[nodiscard]] State after(State state, Step step);

  /// The variables that were given more different values than are followed.
  [[nodiscard]] const std::set<VariableId>& overflowed() const { return overflowed_; }
  [[nodiscard]] std::size_t value_count(VariableId variable) const;

 private:
  using Values = boost::container::flat_map<VariableId, std::int64_t>;
  using Lemmas = std::vector<std::uint32_t>;
  struct Knowledge {
    Values values;
    /// The number of a set of lemmas.
    std::uint32_t lemmas;
    bool operator==(const Knowledge&) const = default;
    friend std::size_t hash_value(const Knowledge& knowledge) {
      return boost::hash_range(knowledge.values.begin(), knowledge.values.end()) + knowledge.lemmas;
    }
  };
  struct Change {
    Effect effect;
    std::vector<VariableId> dead;
    /// Those of the effect; and whether any of them, or of the dead, is in a lemma.
    std::vector<VariableId> variables;
    bool touches_lemmas = false;
  };

  [[nodiscard]] State successor(const Knowledge& before, Step step);
  void admit(Values& values, VariableId variable, const Expr& value);
  [[nodiscard]] std::optional<Integer> value_of(const Expr& expression, const Values& values) const;
  [[nodiscard]] Expr with_values(const Expr& expression, const Values& values) const;
  [[nodiscard]] std::uint32_t lemmas_after(std::uint32_t known, const Change& change, const Expr& guard,
                                           const Values& values);
  [[nodiscard]] std::vector<Expr> hypotheses(const Lemmas& known, const Change& change, const Values& values) const;
  [[nodiscard]] bool is_possible(const Expr& condition);
  [[nodiscard]] std::vector<bool> implied(const Expr& hypothesis, std::span<const Expr> goals);

  const System& system_;
  const Precision& precision_;
  solver::Queries& queries_;
  lts::Budget& budget_;
  /// By lemma: its variables, ghosts too.
  std::vector<std::vector<VariableId>> lemma_variables_;
  std::set<VariableId> in_lemmas_, overflowed_;
  std::map<VariableId, std::set<std::int64_t>> admitted_;
  std::vector<Change> changes_{1};
  Numbering<Effect, program::SameForm, program::SameForm> effects_;
  std::map<std::pair<std::uint32_t, std::vector<VariableId>>, Step> steps_;
  Numbering<Lemmas> lemma_sets_;
  Numbering<Knowledge> states_;
  boost::unordered_flat_map<std::pair<State, Step>, State> successors_;
  /// As successors_, by just the part of a state that the lemmas and the step can see.
  boost::unordered_flat_map<std::pair<Knowledge, Step>, std::uint32_t> lemma_successors_;
  boost::unordered_flat_map<Expr, bool, program::SameForm, program::SameForm> possible_;
};

}  // namespace proviso::osek
