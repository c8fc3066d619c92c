#pragma once
#include "osek/abstraction/values.hpp"

namespace proviso::osek {

/// The part of an abstraction's data that needs the solver. A state is the set of lemmas that certainly hold, as in
/// Cartesian predicate abstraction, so a step has one successor.
class Lemmas {
 public:
  using State = std::uint32_t;

  /// The arguments must outlive it.
  Lemmas(const System& system, const Precision& precision, const Values& values, solver::Queries& queries,
         lts::Budget& budget);

  [[nodiscard]] State initial();
  /// These variables, and those that lemmas link to them. Empty if none of them is in a lemma.
  [[nodiscard]] std::vector<VariableId> linked_to(std::span<const VariableId> variables) const;
  /// `values` hold once the effect has chosen. None if the guard cannot hold.
  [[nodiscard]] State after(State state, const Effect& effect, const std::vector<VariableId>& dead,
                            const Values::State& values);
  [[nodiscard]] Expr description(State state) const;

 private:
  using Set = std::vector<std::uint32_t>;

  [[nodiscard]] std::vector<Expr> hypotheses(const Set& known, const Effect& effect, const Values::State& values) const;
  [[nodiscard]] bool is_possible(const Expr& condition);
  [[nodiscard]] std::vector<bool> implied(const Expr& hypothesis, std::span<const Expr> goals);

  const System& system_;
  const Precision& precision_;
  const Values& values_;
  solver::Queries& queries_;
  lts::Budget& budget_;
  /// By lemma: its variables, ghosts too.
  std::vector<std::vector<VariableId>> variables_;
  Numbering<Set> sets_;
  boost::unordered_flat_map<Expr, bool, program::SameForm, program::SameForm> possible_;
};

}  // namespace proviso::osek
