#pragma once
#include <optional>

#include "lts/liveness/declaration.hpp"
#include "lts/liveness/lasso.hpp"
#include "lts/liveness/state_graph.hpp"

namespace proviso::lts {

/// Throws std::logic_error unless the formula, evaluated by its definition, fails on the run.
void confirm_failure(const Formulas& formulas, FormulaId formula, const Lasso& lasso);

/// A run of the graph on which the formula fails, already replayed and evaluated. A safety formula is judged on the
/// steps that are taken; for any other, a run that ends goes on idle.
[[nodiscard]] std::optional<Lasso> find_violation(const StateGraph& graph, const Formulas& formulas, FormulaId formula,
                                                  Choice choice, Budget& budget);

}  // namespace proviso::lts
