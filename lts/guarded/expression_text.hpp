#pragma once
#include <string>
#include <string_view>

#include "lts/guarded/automaton.hpp"

namespace proviso::lts::guarded {

/// Prefix notation, as in `(<= (+ a@0 b@1) 100)`. A variable has its name and number. A constant that is not a
/// signed 32-bit integer has its type, as in `5:u8`; so have casts and filled arrays: `(i64 a@0)`, `(i32[u8] 0)`.
[[nodiscard]] std::string to_text(const Expr& expression, std::span<const Variable> variables);

/// Reads what to_text() wrote. Throws std::invalid_argument.
[[nodiscard]] Expr from_text(std::string_view text, std::span<const Variable> variables);

}  // namespace proviso::lts::guarded
