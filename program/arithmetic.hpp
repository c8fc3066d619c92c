#pragma once
#include <algorithm>
#include <type_traits>

#include "lts/guarded/expression.hpp"

namespace proviso::program {

using lts::guarded::Integer;
using lts::guarded::Range;

[[nodiscard]] inline Range hull(const Range& a, const Range& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

/// Of a division by a positive `b` that rounds down.
[[nodiscard]] inline Integer floor_quotient(Integer a, Integer b) { return a / b - (a % b < 0 ? 1 : 0); }
template <class Number>
[[nodiscard]] Number modulo(Number a, std::type_identity_t<Number> b) {
  return (a % b + b) % b;
}

}  // namespace proviso::program
