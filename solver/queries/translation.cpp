#include "solver/queries/translation.hpp"

#include <bit>

#include <boost/unordered/unordered_flat_map.hpp>
#include <fmt/format.h>

#include "solver/context.hpp"

namespace proviso::solver {

using lts::guarded::Expr;
using lts::guarded::Integer;
using lts::guarded::Op;
using lts::guarded::Type;

namespace {

/// A divider's circuit grows with the square of its width, so it gets only the bits that the operands can use.
z3::expr divided_bits(const Expr& part, const z3::expr& a, const z3::expr& b) {
  const Type type = part.type();
  Type narrow{2, type.is_signed};
  const auto fits = [&](const Expr& term) { return narrow.range().holds(term.range()); };
  while (narrow.width < type.width && !(fits(part[0]) && fits(part[1]) && fits(part))) ++narrow.width;
  const z3::expr x = a.extract(narrow.width - 1, 0), y = b.extract(narrow.width - 1, 0);
  const z3::expr result = part.op() == Op::Divide
                              ? z3::ite(y == 0, y, type.is_signed ? x / y : z3::udiv(x, y))
                              : z3::ite(y == 0, x, type.is_signed ? z3::srem(x, y) : z3::urem(x, y));
  return type.is_signed ? z3::sext(result, type.width - narrow.width) : z3::zext(result, type.width - narrow.width);
}

/// A shift by a constant, or a mask of neighbouring bits below the sign, is arithmetic: the lowest bit, and how many.
std::optional<std::pair<int, int>> bit_field_of(const Expr& part) {
  if (!part[1].is_constant() || part[1].value() <= 0) return std::nullopt;
  const auto constant = static_cast<std::uint64_t>(part[1].value());
  if (part.op() == Op::ShiftRight || part.op() == Op::ShiftLeft)
    return std::pair(static_cast<int>(constant % part.type().width), 0);
  const int lowest = std::countr_zero(constant), count = std::popcount(constant);
  if (part.op() != Op::BitAnd || std::countr_one(constant >> lowest) != count) return std::nullopt;
  return std::pair(lowest, count);
}

/// Older versions of Z3 branch for minutes on integer formulas such as `x * 100 / 819`.
bool is_hard_quotient(const Expr& part) {
  if (z3_is_at_least_4_12 || part.op() != Op::Divide) return false;
  bool is_scaled = false;
  for_each_part(part[0], [&](const Expr& inner) { is_scaled = is_scaled || inner.op() == Op::Multiply; });
  return is_scaled;
}

}  // namespace

void Translation::prepare_for(const Expr& expression) {
  if (expression.is_constant() && !expression.type().is_array()) return;
  for_each_part(expression, [&](const Expr& part) {
    const Op op = part.op();
    // Z3 does badly on a remainder of a product of integer variables.
    const bool is_hard = op == Op::Multiply && part.may_wrap() && !part[0].is_constant() && !part[1].is_constant();
    const bool is_bitwise = op >= Op::BitAnd && op <= Op::ShiftRight && !bit_field_of(part);
    uses_bits_ = uses_bits_ || is_hard || is_bitwise || part.type().is_array() || is_hard_quotient(part);
  });
}

z3::sort Translation::sort_of(Type type) const {
  if (type.is_boolean()) return context_->bool_sort();
  if (type.is_array()) return context_->array_sort(sort_of({type.index_width}), sort_of(type.element()));
  return uses_bits_ ? context_->bv_sort(type.width) : context_->int_sort();
}

z3::expr Translation::numeral(Integer value, Type type) const {
  if (type.is_boolean()) return context_->bool_val(value != 0);
  if (uses_bits_) return context_->bv_val(static_cast<std::uint64_t>(value), type.width);
  return context_->int_val(fmt::to_string(value).c_str());
}

z3::expr Translation::declare(const std::string& name, const Expr& variable, z3::expr_vector& constraints) const {
  const Type type = variable.type();
  z3::expr constant = context_->constant(name.c_str(), sort_of(type));
  if (!type.is_integer() || (uses_bits_ && variable.range() == type.range())) return constant;
  const z3::expr low = numeral(variable.range().low, type), high = numeral(variable.range().high, type);
  const bool is_unsigned = uses_bits_ && !type.is_signed;
  constraints.push_back(is_unsigned ? z3::ule(low, constant) : low <= constant);
  constraints.push_back(is_unsigned ? z3::ule(constant, high) : constant <= high);
  return constant;
}

Integer Translation::value(const z3::model& model, const z3::expr& term, Type type) const {
  const z3::expr result = model.eval(term, true);
  if (type.is_boolean()) return result.is_true() ? 1 : 0;
  std::int64_t small = 0;
  return Expr::constant(type, result.is_numeral_i64(small) ? Integer{small} : result.get_numeral_uint64()).value();
}

z3::expr Translation::term(const Expr& expression, const Valuation& values) const {
  if (expression.is_constant()) return numeral(expression.value(), expression.type());
  boost::unordered_flat_map<const void*, z3::expr> terms;
  for_each_part(expression, [&](const Expr& part) {
    z3::expr_vector operands(*context_);
    for (const Expr& operand : part.operands()) operands.push_back(terms.at(operand.identity()));
    terms.emplace(part.identity(), part.op() == Op::Variable ? values.at(part.id()) : operation(part, operands));
  });
  return terms.at(expression.identity());
}

z3::expr Translation::operation(const Expr& part, const z3::expr_vector& operands) const {
  switch (part.op()) {
    case Op::Constant:
      return numeral(part.value(), part.type());
    case Op::Not:
      return !operands[0];
    case Op::And:
      return z3::mk_and(operands);
    case Op::Or:
      return z3::mk_or(operands);
    case Op::IfThenElse:
      return z3::ite(operands[0], operands[1], operands[2]);
    case Op::Equal:
      return operands[0] == operands[1];
    case Op::Fill:
      return z3::const_array(sort_of({part.type().index_width}), operands[0]);
    case Op::Select:
      return z3::select(operands[0], operands[1]);
    case Op::Store:
      return z3::store(operands[0], operands[1], operands[2]);
    default:
      return uses_bits_ ? on_bits(part, operands[0], operands.back()) : on_integers(part, operands[0], operands.back());
  }
}

z3::expr Translation::wrapped(const Expr& part, const z3::expr& exact) const {
  if (!part.may_wrap()) return exact;
  const Type type = part.type();
  const z3::expr low = numeral(type.range().low, type), high = numeral(type.range().high, type);
  const z3::expr size = numeral(type.range().size(), type);
  if (part.op() != Op::Add && part.op() != Op::Subtract && part.op() != Op::Divide)
    return z3::mod(exact - low, size) + low;
  return z3::ite(exact > high, exact - size, z3::ite(exact < low, exact + size, exact));
}

z3::expr Translation::on_integers(const Expr& part, const z3::expr& a, const z3::expr& b) const {
  // SMT-LIB's division agrees with truncation where the dividend is not negative.
  const auto truncated = [&](const auto& divide, const z3::expr& by_zero) {
    const z3::expr result = part[0].range().low >= 0 ? divide(a) : z3::ite(a >= 0, divide(a), -divide(-a));
    return part[1].range().meets({0, 0}) ? z3::ite(b == 0, by_zero, result) : result;
  };
  switch (part.op()) {
    case Op::LessEqual:
      return a <= b;
    case Op::Add:
      return wrapped(part, a + b);
    case Op::Subtract:
      return wrapped(part, a - b);
    case Op::Multiply:
      return wrapped(part, a * b);
    case Op::Divide:
      return wrapped(part, truncated([&](const z3::expr& x) { return x / b; }, context_->int_val(0)));
    case Op::Remainder:
      return truncated([&](const z3::expr& x) { return z3::mod(x, b); }, a);
    case Op::Cast:
      return wrapped(part, a);
    default:
      break;
  }
  const auto field = bit_field_of(part);
  if (!field) throw std::logic_error("an expression was translated without being prepared for");
  const auto power = [&](int exponent) { return numeral(Integer{1} << exponent, part.type()); };
  if (part.op() == Op::ShiftLeft) return wrapped(part, a * power(field->first));
  const z3::expr shifted = field->first == 0 ? a : a / power(field->first);
  return part.op() == Op::ShiftRight ? shifted : z3::mod(shifted, power(field->second)) * power(field->first);
}

z3::expr Translation::on_bits(const Expr& part, const z3::expr& a, const z3::expr& b) const {
  const Type type = part[0].type();
  const auto count = [&] { return z3::urem(b, numeral(type.width, type)); };
  switch (part.op()) {
    case Op::LessEqual:
      return type.is_signed ? a <= b : z3::ule(a, b);
    case Op::Add:
      return a + b;
    case Op::Subtract:
      return a - b;
    case Op::Multiply:
      return a * b;
    case Op::Divide:
    case Op::Remainder:
      return divided_bits(part, a, b);
    case Op::BitAnd:
      return a & b;
    case Op::BitOr:
      return a | b;
    case Op::BitXor:
      return a ^ b;
    case Op::ShiftLeft:
      return z3::shl(a, count());
    case Op::ShiftRight:
      return type.is_signed ? z3::ashr(a, count()) : z3::lshr(a, count());
    default:
      break;
  }
  const unsigned width = part.type().width;
  if (width <= type.width) return a.extract(width - 1, 0);
  return type.is_signed ? z3::sext(a, width - type.width) : z3::zext(a, width - type.width);
}

}  // namespace proviso::solver
