#include "program/synth/formula.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace proviso::program::synth {
namespace {

using Machine = lts::guarded::Op;
constexpr Type low_word{32, false};

Expr number(Integer value) { return Expr::constant(lts::guarded::int64, value); }
Expr either(const Expr& test, const Expr& a, const Expr& b) { return Expr::make(Machine::IfThenElse, {test, a, b}); }

Expr entry_at(const Expr& index, std::span<const Value> entries, std::size_t first) {
  if (std::ranges::adjacent_find(entries, std::not_equal_to<>()) == entries.end()) return number(entries.front());
  const std::size_t half = entries.size() / 2;
  return either(at_most(index, number(first + half - 1)), entry_at(index, entries.first(half), first),
                entry_at(index, entries.subspan(half), first + half));
}

Expr counted_bits(Op op, const Expr& word) {
  const int width = word.range().low < 0 ? 64 : std::bit_width(static_cast<std::uint64_t>(word.range().high));
  const Type narrow{8, false};
  Expr count = Expr::constant(narrow, 0);
  for (int place = 0; place < width; ++place) {
    const Expr shifted = cast(narrow, Expr::make(Machine::ShiftRight, {word, number(place)}));
    const Expr bit = Expr::make(Machine::BitAnd, {shifted, Expr::constant(narrow, 1)});
    count = op == Op::BitLength
                ? either(equal(bit, Expr::constant(narrow, 0)), count, Expr::constant(narrow, place + 1))
                : Expr::make(op == Op::Parity ? Machine::BitXor : Machine::Add, {count, bit});
  }
  return cast(lts::guarded::int64, count);
}

Expr value_of(const Term& term, std::span<const Expr> arguments);

Machine twin_of(Op op) {
  static constexpr std::array twins{Machine::Add,       Machine::Subtract,  Machine::Multiply, Machine::Divide,
                                    Machine::Remainder, Machine::BitAnd,    Machine::BitOr,    Machine::BitXor,
                                    Machine::ShiftLeft, Machine::ShiftRight};
  return twins[static_cast<std::size_t>(op)];
}

/// The low 32 bits. Computed at the width that C code has, they give the solver equal circuits and not equivalent ones.
Expr low_word_of(const Term& term, std::span<const Expr> arguments) {
  if (term.op() == Op::Variable) return cast(low_word, arguments[term.value()]);
  if (term.op() > Op::Multiply) return cast(low_word, value_of(term, arguments));
  return Expr::make(twin_of(term.op()), {low_word_of(term[0], arguments), low_word_of(term[1], arguments)});
}

bool takes_low_word(const Term& term) { return term.op() == Op::And && term[1].is(low_mask(32)); }

Expr truth_of(const Term& term, std::span<const Expr> arguments) {
  const auto value = [&](std::size_t operand) { return value_of(term[operand], arguments); };
  switch (term.op()) {  // clang-format off
    case Op::Less: return !at_most(value(1), value(0));
    case Op::LessEqual: return at_most(value(0), value(1));
    case Op::Equal: return equal(value(0), value(1));
    case Op::NotEqual: return !equal(value(0), value(1));
    case Op::Both: return truth_of(term[0], arguments) && truth_of(term[1], arguments);
    case Op::Either: return truth_of(term[0], arguments) || truth_of(term[1], arguments);
    default: return !equal(value_of(term, arguments), number(0));
  }  // clang-format on
}

Expr value_of(const Term& term, std::span<const Expr> arguments) {
  const Op op = term.op();
  if (op == Op::Constant) return number(term.value());
  if (op == Op::Variable) return cast(lts::guarded::int64, arguments[term.value()]);
  if (takes_low_word(term)) return cast(lts::guarded::int64, low_word_of(term[0], arguments));
  if (op == Op::Divide && takes_low_word(term[0]) && term[1].is_constant() && term[1].value() >> 32 == 0) {
    return cast(lts::guarded::int64,
                Expr::make(Machine::Divide, {low_word_of(term[0][0], arguments), low_word_of(term[1], arguments)}));
  }
  if (is_test(op)) return either(truth_of(term, arguments), number(1), number(0));
  if (op == Op::If)
    return either(truth_of(term[0], arguments), value_of(term[1], arguments), value_of(term[2], arguments));
  const Expr a = value_of(term[0], arguments), b = term.operands().size() > 1 ? value_of(term[1], arguments) : a;
  const auto from = [&](Integer minuend) { return Expr::make(Machine::Subtract, {number(minuend), a}); };
  switch (op) {  // clang-format off
    case Op::Min: return either(at_most(a, b), a, b);
    case Op::Max: return either(at_most(a, b), b, a);
    case Op::SignExtend: return cast(lts::guarded::int64, cast({static_cast<std::uint8_t>(term[1].value()), true}, a));
    case Op::Negate: return from(0);
    case Op::Complement: return from(-1);
    case Op::Abs: return either(at_most(number(0), a), a, from(0));
    case Op::Popcount: case Op::Parity: case Op::BitLength: return counted_bits(op, a);
    case Op::Table: return entry_at(a, term.entries(), 0);
    default: return Expr::make(twin_of(op), {a, b});
  }  // clang-format on
}

}  // namespace

Expr formula_of(const Term& term, std::span<const Expr> arguments, Type result) {
  return cast(result, value_of(term, arguments));
}

}  // namespace proviso::program::synth
