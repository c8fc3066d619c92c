#pragma once
#include "solver/queries/queries.hpp"

namespace proviso::solver {

/// The part of an automaton that matters for reaching ERROR: the locations that lie on a way there, and at each the
/// variables that a guard on such a way can depend on.
class ControlFlow {
 public:
  /// The locations of `cuts` are made cut points, as are the heads of loops.
  explicit ControlFlow(const lts::guarded::Automaton& automaton, const Invariants& cuts = {});

  [[nodiscard]] const lts::guarded::Automaton& automaton() const { return automaton_; }
  /// Every command leads forward in this order, unless it closes a loop. Empty if no way leads to ERROR.
  [[nodiscard]] const std::vector<lts::StateId>& order() const { return order_; }
  [[nodiscard]] std::uint32_t rank(lts::StateId location) const { return rank_[location]; }
  [[nodiscard]] bool matters(lts::StateId target) const { return target == lts::error_state || matters_[target]; }

  /// Every loop has a cut point.
  [[nodiscard]] bool is_cut(lts::StateId location) const { return is_cut_[location]; }
  [[nodiscard]] bool has_cuts() const;

  /// Sorted; none at ERROR.
  [[nodiscard]] std::span<const lts::guarded::VariableId> live(lts::StateId target) const;

  /// Visits the commands of a location that matter, with their numbers.
  void for_each_command(lts::StateId location,
                        const std::function<void(const lts::guarded::Command&, std::uint32_t)>& visit) const;

 private:
  void find_what_matters();
  void sort_locations();
  void find_live_variables();

  const lts::guarded::Automaton& automaton_;
  std::vector<bool> matters_, is_cut_;
  std::vector<lts::StateId> order_;
  std::vector<std::uint32_t> rank_;
  std::vector<std::vector<lts::guarded::VariableId>> live_;
};

}  // namespace proviso::solver
