#pragma once
#include "agreason/compositional.hpp"
#include "solver/queries/queries.hpp"

namespace proviso::agreason {

struct SymbolicStrategy {
  /// Learn the first assumption through the solver even if no data matters.
  bool always_asks_solver = false;
  /// However long learning takes. Otherwise a reachability query on the whole network takes over when it drags on.
  bool insists_on_learning = false;
};

/// A safety check of a network that may have guarded components; its priority is left aside.
///
/// At first they are all taken as their skeletons. One that cannot follow a counterexample joins the checked component
/// in M1, for which an assumption is learned through the solver. M2 stays finite, and is left to the Prover.
/// Throws Stopped if there is no answer.
[[nodiscard]] SafetyAnswer check_symbolically(const lts::Network& network, ComponentId component,
                                              const Guidance& guidance, SymbolicStrategy strategy,
                                              solver::Queries& queries, Session& session);

}  // namespace proviso::agreason
