#pragma once
#include <optional>

#include "lts/liveness/lasso.hpp"
#include "lts/liveness/state_graph.hpp"

namespace proviso::lts {

enum class Choice {
  /// Runs count only if together they have a chance, when every choice is made at random.
  Fair,
  /// Every run counts.
  Free
};

/// A run of the graph on which the formula fails, already replayed and evaluated. A safety formula is judged on the
/// steps that are taken; for any other, a run that ends goes on idle.
[[nodiscard]] std::optional<Lasso> find_violation(const StateGraph& graph, const Formulas& formulas, FormulaId formula,
                                                  Choice choice, Budget& budget);

}  // namespace proviso::lts
