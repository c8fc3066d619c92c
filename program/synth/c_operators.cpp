#include "program/synth/c_operators.hpp"

#include <algorithm>
#include <bit>

#include <fmt/format.h>

#include "program/synth/c_text.hpp"

namespace proviso::program::synth {

using lts::guarded::int32;
using lts::guarded::int64;

namespace {

/// The usual arithmetic conversions.
Type common(Type a, Type b) {
  return a.width == b.width ? Type{a.width, a.is_signed && b.is_signed} : a.width > b.width ? a : b;
}

/// Casts an operand if their common type does not hold them both and `result`.
void balance(Code& a, Code& b, const Range& result) {
  const Range needed = hull(hull(a.range, b.range), result);
  if (common(a.type, b.type).range().holds(needed)) return;
  Code& cast = a.is_literal ? b : a;
  cast = converted(cast, common(a.type, b.type).width < 32 ? narrowest(needed, {int32}) : int64);
}

Code wrapping(Op op, const Code& a, const Code& b) {
  const Type pattern{64, false};
  return converted({infix(op, converted(a, pattern), op == Op::ShiftLeft ? b : converted(b, pattern)), pattern.range()},
                   int64);
}

Code shift(Op op, Code a, Code count) {
  if (!Range{0, 63}.holds(count.range)) count = binary(Op::And, count, literal(63));
  const Range range = exact_range(op, a.range, count.range);
  if (!int64.range().holds(range)) return wrapping(op, a, count);
  if (op == Op::ShiftLeft && a.range.low < 0) {
    if (count.is_literal) return binary(Op::Multiply, a, literal(Value{1} << count.range.low));
    Code code = wrapping(op, a, count);
    code.range = range;
    return code;
  }
  const Range needed = hull(hull(a.range, range), {0, Integer{1} << count.range.high});
  if (!a.type.range().holds(needed)) a = converted(a, narrowest(needed, {int32}));
  return {infix(op, a, count), range, a.type};
}

}  // namespace

Range absolute(const Range& a) { return {std::max({Integer{0}, a.low, -a.high}), std::max(-a.low, a.high)}; }

Range exact_range(Op op, const Range& a, const Range& b) {
  namespace guarded = lts::guarded;
  const Range beyond = hull(int64.range(), Type{64, false}.range());
  const auto known = [&](guarded::Op twin) { return guarded::unwrapped_range(twin, a, b); };
  const Range both = hull(a, b);
  const Integer all_bits = low_mask(std::bit_width(static_cast<std::uint64_t>(std::max(both.high, ~both.low))));
  const Range bitwise{both.low < 0 ? ~all_bits : 0, all_bits};
  switch (op) {  // clang-format off
    case Op::Add: return *known(guarded::Op::Add);
    case Op::Subtract: return *known(guarded::Op::Subtract);
    case Op::Multiply: return known(guarded::Op::Multiply).value_or(beyond);
    case Op::Divide: return *known(guarded::Op::Divide);
    case Op::Remainder: return *known(guarded::Op::Remainder);
    case Op::And: return known(guarded::Op::BitAnd).value_or(bitwise);
    case Op::ShiftLeft: return known(guarded::Op::ShiftLeft).value_or(beyond);
    case Op::ShiftRight: return {std::min(a.low >> b.low, a.low >> b.high), std::max(a.high >> b.low, a.high >> b.high)};
    case Op::Min: return {both.low, std::min(a.high, b.high)};
    case Op::Max: return {std::max(a.low, b.low), both.high};
    default: return is_test(op) ? Range{0, 1} : bitwise;
  }  // clang-format on
}

Type stored(Type type) { return {std::max<std::uint8_t>(8, std::bit_ceil(type.width)), type.is_signed}; }

Type narrowest(const Range& range, std::initializer_list<Type> types) {
  const auto* found = std::ranges::find_if(types, [&](Type type) { return type.range().holds(range); });
  return found == types.end() ? int64 : *found;
}

std::string type_name(Type type) { return fmt::format("{}int{}_t", type.is_signed ? "" : "u", stored(type).width); }

Code literal(Value value, bool in_hex) {
  const Range range{value, value};
  if (in_hex && value < 0) return {{fmt::format("~0x{:X}", ~value)}, range, plain_int, true, true};
  if (value == int64.range().low) return {{"INT64_MIN"}, range, int64, true, true};
  const Type type = in_hex ? narrowest(range, {plain_int, {16, false}, int32, {32, false}})
                           : narrowest(absolute(range), {plain_int, int32});
  return {{in_hex ? fmt::format("0x{:X}", value) : fmt::to_string(value)}, range, type, true, true};
}

Code converted(const Code& code, Type type) {
  const Range range = type.range().holds(code.range) ? code.range : type.range();
  return {{fmt::format("({}){}", type_name(type), code.at_least(Binding::Atom))},
          range,
          type.width < 16 ? plain_int : type};
}

Code choice(const Phrase& test, Code then, Code otherwise, const Range& range) {
  balance(then, otherwise, range);
  return {{fmt::format("{} ? {} : {}", test.at_least(Binding::Either), then.at_least(Binding::Sum),
                       otherwise.at_least(Binding::Sum)),
           Binding::Choice},
          range,
          common(then.type, otherwise.type)};
}

Code binary(Op op, Code a, Code b) {
  if (op == Op::ShiftLeft || op == Op::ShiftRight) return shift(op, a, b);
  Range range = exact_range(op, a.range, b.range);
  if (op == Op::Divide) range.high = std::min(range.high, int64.range().high);
  if (!int64.range().holds(range)) return wrapping(op, a, b);
  const bool is_mirrored = is_test(op) && a.is_literal;
  // A remainder is undefined where the quotient overflows.
  if (op != Op::Both && op != Op::Either)
    balance(a, b, op == Op::Remainder ? exact_range(Op::Divide, a.range, b.range) : range);
  return {infix(op, a, b, is_mirrored), range, is_test(op) ? plain_int : common(a.type, b.type)};
}

Code negated(Code a) {
  const Range range{-a.range.high, -a.range.low};
  if (!int64.range().holds(range)) return wrapping(Op::Subtract, literal(0), a);
  if (!a.type.range().holds(range)) a = converted(a, narrowest(hull(range, a.range), {int32}));
  return {{a.text.starts_with('-') ? fmt::format("-({})", a.text) : "-" + a.at_least(Binding::Atom)}, range, a.type};
}

}  // namespace proviso::program::synth
