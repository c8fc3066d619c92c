#pragma once
#include "lts/base/budget.hpp"
#include "lts/lts.hpp"

namespace proviso::lts {

/// The subset construction. A subset that holds ERROR is ERROR, so the result is failing_lts() if ERROR is silently
/// reachable from the start. Only the subset that is END alone is END.
[[nodiscard]] Lts determinise(const Lts& lts, Budget& budget);

/// The smallest deterministic LTS with the same traces, and the same first steps into ERROR. END is not kept.
[[nodiscard]] Lts minimal_traces(const Lts& lts, Budget& budget);

/// The weakest assumption under which `lts` stays out of ERROR, as a minimal property: it enters ERROR on just the
/// words that can take `lts` there, and allows everything else, what `lts` refuses included.
[[nodiscard]] Lts minimal_errors(const Lts& lts, Budget& budget);

}  // namespace proviso::lts
