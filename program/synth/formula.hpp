#pragma once
#include "program/synth/log.hpp"
#include "program/synth/term.hpp"

namespace proviso::program::synth {

using lts::guarded::Expr;

/// The value of a term for these integer arguments, converted to `result`.
[[nodiscard]] Expr formula_of(const Term& term, std::span<const Expr> arguments, Type result);

}  // namespace proviso::program::synth
