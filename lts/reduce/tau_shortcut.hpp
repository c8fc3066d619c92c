#pragma once
#include "lts/base/budget.hpp"
#include "lts/lts.hpp"

namespace proviso::lts {

/// What LTSA does to a `minimal` composite before it minimises: edges are led past states that have only tau steps,
/// for as long as that removes a state. It keeps traces and deadlocks, and is coarser than weak bisimulation.
[[nodiscard]] Lts shortcut_tau(Lts lts, Budget& budget);

}  // namespace proviso::lts
