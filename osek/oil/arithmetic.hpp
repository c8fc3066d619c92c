#pragma once
#include <span>

#include "lts/guarded/expression.hpp"
#include "osek/oil/lexer.hpp"

namespace proviso::osek::oil {

using lts::guarded::Integer;

/// Evaluates the constant expression of C at the front of `tokens`, and takes it off. It holds no names, and `tokens`
/// ends in End. Nothing wraps: a result beyond 64 bits is an InputError.
[[nodiscard]] Integer take_constant(std::span<const Token>& tokens);

}  // namespace proviso::osek::oil
