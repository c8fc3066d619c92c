#pragma once
#include "lts/base/budget.hpp"
#include "lts/lts.hpp"

namespace proviso::lts {

/// The normal form in CSP's stable-failures model (Roscoe, "Model-checking CSP"): the same traces, and after each the
/// same sets of actions that can be refused in a state without silent steps. So it deadlocks beside the same partners.
///
/// It is the minimal deterministic LTS, in which a state steps silently to one state for each least set of actions
/// that it may offer, or loops silently if it never settles. `lts` must have no ERROR; END is not kept.
[[nodiscard]] Lts minimal_failures(const Lts& lts, Budget& budget);

[[nodiscard]] inline bool is_stable(const Lts& lts, StateId state) {
  return lts.edges(state).empty() || lts.edges(state).front().action != tau;
}

/// The actions that a state has edges for.
[[nodiscard]] Alphabet offers(const Lts& lts, StateId state);

}  // namespace proviso::lts
