#pragma once
#include "lts/base/budget.hpp"
#include "lts/liveness/formula.hpp"

namespace proviso::lts {

/// The smallest property that enters ERROR as soon as a safety formula has failed. Its alphabet is the formula's
/// and `idle`, which stands for every other step.
[[nodiscard]] Lts monitor_of(const Formulas& formulas, FormulaId formula, Budget& budget);

/// Whether steps that the formula does not name can change a monitor's verdict.
[[nodiscard]] bool needs_every_step(const Lts& monitor);

/// The monitor with `idle` spelt out as those of `actions` that the formula does not name. It sees no other step.
[[nodiscard]] Lts watching(const Lts& monitor, const Alphabet& actions);

}  // namespace proviso::lts
