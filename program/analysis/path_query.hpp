#pragma once
#include "program/analysis/effect.hpp"
#include "solver/queries/queries.hpp"

namespace proviso::program {

struct PathAnswer {
  /// Nothing if Z3 cannot tell.
  std::optional<bool> is_feasible;
  /// If it is: by step, a value for the first variable that the step chooses, where that matters.
  std::map<std::size_t, Expr> inputs;
  /// If not: steps whose guards cannot hold together, as late as can be, in order.
  std::vector<std::size_t> clash;
  /// The clash is one guard that constants make false.
  bool is_plain = false;
};

/// Can the effects happen one after another, from the initial values? `any` gives an expression with the type and
/// range of what a variable can be chosen to be.
[[nodiscard]] PathAnswer ask_path(std::span<const Effect> path, std::span<const Variable> variables,
                                  const std::function<Expr(VariableId)>& any, solver::Queries& queries,
                                  lts::Budget& budget);

}  // namespace proviso::program
