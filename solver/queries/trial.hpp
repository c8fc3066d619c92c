#pragma once
#include "solver/queries/control_flow.hpp"

namespace proviso::solver {

/// Runs the automaton breadth-first on concrete values, for at most `firings` commands. A wide input takes only the
/// values at the ends of its range. This finds the long runs of counters, which no unrolling reaches.
///
/// If the states run out first, and are few, the invariants that list them are a guess: the inputs that were left out
/// may lead elsewhere.
[[nodiscard]] Reachability try_values(const ControlFlow& flow, std::size_t firings, const lts::Limits& limits);

}  // namespace proviso::solver
