#pragma once
#include <optional>

#include "lts/base/budget.hpp"
#include "program/synth/term.hpp"

namespace proviso::program::synth {

/// A log seldom has inputs so large that a value is cut to the width of its type, and a function learned from it goes
/// wrong there. This looks for the one operation whose result must be cut for `term` to fit the examples, the first of
/// which it gets wrong.
[[nodiscard]] std::optional<Term> with_truncation(const Term& term, const Examples& examples, lts::Budget& budget);

}  // namespace proviso::program::synth
