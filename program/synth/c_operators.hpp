#pragma once
#include "program/arithmetic.hpp"
#include "program/synth/spelling.hpp"

/// The operations of terms as expressions of C, with just the casts that their ranges make necessary.
namespace proviso::program::synth {

inline constexpr Type plain_int{16, true};

/// An expression of C, and the values that it can have. `type` is what it is promoted to where int has 16 bits. Where
/// int is wider, the promoted type holds all that `type` holds, so what is exact there is exact everywhere.
struct Code : Phrase {
  Range range;
  Type type;
  bool is_literal = false;
  /// A name or a literal, which may be repeated.
  bool is_simple = false;
};

[[nodiscard]] Range absolute(const Range& a);
/// Holds the results before they wrap.
[[nodiscard]] Range exact_range(Op op, const Range& a, const Range& b);
/// The narrowest type of C that is as wide.
[[nodiscard]] Type stored(Type type);
/// The first of `types` that holds the range, or else int64_t.
[[nodiscard]] Type narrowest(const Range& range, std::initializer_list<Type> types);

[[nodiscard]] Code literal(Value value, bool in_hex = false);
[[nodiscard]] Code converted(const Code& code, Type type);
[[nodiscard]] Code negated(Code a);
/// A divisor must not be zero, nor -1 under the least int64_t.
[[nodiscard]] Code binary(Op op, Code a, Code b);
[[nodiscard]] Code choice(const Phrase& test, Code then, Code otherwise, const Range& range);

}  // namespace proviso::program::synth
