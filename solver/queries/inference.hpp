#pragma once
#include "solver/queries/dispatcher.hpp"
#include "solver/queries/unrolling.hpp"

/// Two ways to guess invariants for the cut points. Nothing rests on a guess until it has been checked.
namespace proviso::solver {

/// The strongest inductive conjunction of linear equalities and of candidates taken from the guards (Flanagan and
/// Leino's Houdini). It need not rule out ERROR, and is empty if the effort does not suffice.
[[nodiscard]] Invariants infer_from_guards(const ControlFlow& flow, const Translation& translation,
                                           Dispatcher& dispatcher, Purpose purpose, Effort effort);

struct HornResult {
  /// `known`, made strong enough to rule out ERROR.
  std::optional<Invariants> invariants;
  bool is_unsafe = false;
};

/// Asks Spacer, with `known` as a start, for at most `work` of Z3's resource units.
[[nodiscard]] HornResult infer_with_spacer(const ControlFlow& flow, const Translation& translation,
                                           const Invariants& known, std::uint32_t work, Dispatcher& dispatcher,
                                           Purpose purpose);

}  // namespace proviso::solver
