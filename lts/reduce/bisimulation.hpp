#pragma once
#include "lts/base/budget.hpp"
#include "lts/lts.hpp"

namespace proviso::lts {

/// The quotient by weak bisimulation. END stays apart from a deadlock and ERROR from every state. Tau loops vanish.
[[nodiscard]] Lts minimise(const Lts& lts, Budget& budget);

}  // namespace proviso::lts
