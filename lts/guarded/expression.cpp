#include "lts/guarded/expression.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

namespace proviso::lts::guarded {
namespace {

using Bits = unsigned __int128;

Integer wrapped(Type type, Bits bits) {
  const Range range = type.range();
  return static_cast<Integer>((bits - static_cast<Bits>(range.low)) & static_cast<Bits>(range.size() - 1)) + range.low;
}

bool is_well_typed(Op op, Type type, const std::vector<Expr>& operands) {
  const auto are = [&](std::initializer_list<Type> types) {
    return std::ranges::equal(operands, types, {}, &Expr::type);
  };
  if (operands.empty() || type.width > 64 || type.index_width > 64) return op == Op::And || op == Op::Or;
  const Type first = operands.front().type();
  switch (op) {
    case Op::Constant:
    case Op::Variable:
      return false;
    case Op::Not:
      return are({boolean});
    case Op::And:
    case Op::Or:
      return std::ranges::all_of(operands, &Type::is_boolean, &Expr::type);
    case Op::IfThenElse:
      return are({boolean, type, type});
    case Op::Equal:
      return are({first, first}) && !first.is_array();
    case Op::Cast:
      return are({first}) && first.is_integer() && type.is_integer();
    case Op::Fill:
      return are({type.element()}) && first.is_integer() && type.is_array();
    case Op::Select:
      return are({first, Type{first.index_width}}) && first.is_array();
    case Op::Store:
      return are({first, Type{first.index_width}, first.element()}) && first.is_array();
    default:
      return are({first, first}) && first.is_integer();
  }
}

/// The low 128 bits of a binary operation on two values of `type`.
Bits computed(Op op, Type type, Integer a, Integer b) {
  const auto count = [&] { return static_cast<std::uint64_t>(wrapped({type.width}, b)) % type.width; };
  switch (op) {
    case Op::Add:
      return a + b;
    case Op::Subtract:
      return a - b;
    case Op::Multiply:
      return static_cast<Bits>(a) * static_cast<Bits>(b);
    case Op::Divide:
      return b == 0 ? 0 : a / b;
    case Op::Remainder:
      return b == 0 ? a : a % b;
    case Op::BitAnd:
      return a & b;
    case Op::BitOr:
      return a | b;
    case Op::BitXor:
      return a ^ b;
    case Op::ShiftLeft:
      return static_cast<Bits>(a) << count();
    default:
      return a >> count();
  }
}

Integer magnitude(const Range& range) { return std::max(-range.low, range.high); }

/// Something simpler that has the same value, if the operands show one.
std::optional<Expr> simplified(Op op, Type type, const std::vector<Expr>& operands) {
  const Expr& a = operands.front();
  const Expr& b = operands[std::min<std::size_t>(1, operands.size() - 1)];
  switch (op) {
    case Op::Not:
      if (a.is_constant()) return Expr::truth(a.is_false());
      if (a.op() == Op::Not) return a[0];
      break;
    case Op::IfThenElse:
      if (a.is_constant()) return operands[a.is_true() ? 1 : 2];
      break;
    case Op::Equal:
      if (!a.range().meets(b.range())) return Expr::truth(false);
      if (a.identity() == b.identity() || (a.range().size() == 1 && b.range().size() == 1)) return Expr();
      if (a.op() == Op::IfThenElse && a[1].is_constant() && a[2].is_constant() && b.is_constant()) {
        return (a[0] && equal(a[1], b)) || (!a[0] && equal(a[2], b));
      }
      break;
    case Op::LessEqual:
      if (a.identity() == b.identity() || a.range().high <= b.range().low) return Expr();
      if (a.range().low > b.range().high) return Expr::truth(false);
      break;
    case Op::Cast:
      if (a.type() == type) return a;
      if (a.is_constant()) return Expr::constant(type, a.value());
      break;
    case Op::Select: {
      const Expr* array = &a;
      while (array->op() == Op::Store && equal((*array)[1], b).is_false()) array = &(*array)[0];
      if (array->op() == Op::Store && equal((*array)[1], b).is_true()) return (*array)[2];
      if (array->op() == Op::Fill) return (*array)[0];
      break;
    }
    case Op::Fill:
    case Op::Store:
      break;
    default:
      if (a.is_constant() && b.is_constant()) return Expr::constant(type, apply(op, type, a.value(), b.value()));
      if ((op == Op::Add || op == Op::Subtract) && b.is_false()) return a;
      // A counter that is stepped again and again would otherwise be wrapped at each step, which Z3 bears badly.
      if ((op == Op::Add || op == Op::Subtract) && b.is_constant() && a.op() == op && a[1].is_constant()) {
        return Expr::make(op, {a[0], Expr::make(Op::Add, {a[1], b})});
      }
  }
  return std::nullopt;
}

}  // namespace

Integer apply(Op op, Type type, Integer a, Integer b) {
  if (op == Op::Equal || op == Op::LessEqual) return a == b || (op == Op::LessEqual && a < b) ? 1 : 0;
  return wrapped(type, computed(op, type, a, b));
}

std::optional<Range> unwrapped_range(Op op, const Range& a, const Range& b) {
  switch (op) {
    case Op::Add:
      return Range{a.low + b.low, a.high + b.high};
    case Op::Subtract:
      return Range{a.low - b.high, a.high - b.low};
    case Op::Multiply: {
      if (std::min(magnitude(a), magnitude(b)) >= Integer{1} << 62) return std::nullopt;
      const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
      return Range{low, high};
    }
    case Op::Divide: {
      if (b.meets({0, 0})) return Range{a.low >= 0 && b.low >= 0 ? 0 : -magnitude(a), magnitude(a)};
      const auto [low, high] = std::minmax({a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high});
      return Range{low, high};
    }
    case Op::Remainder: {
      const Integer most = b.meets({0, 0}) ? magnitude(a) : magnitude(b) - 1;
      return Range{std::clamp<Integer>(a.low, -most, 0), std::clamp<Integer>(a.high, 0, most)};
    }
    case Op::BitAnd:
      if (a.low < 0 && b.low < 0) return std::nullopt;
      return Range{0, a.low < 0 ? b.high : b.low < 0 ? a.high : std::min(a.high, b.high)};
    case Op::BitOr:
    case Op::BitXor:
      if (a.low < 0 || b.low < 0) return std::nullopt;
      return Range{0, a.high + b.high};
    case Op::ShiftLeft:  // A count beyond the width gives a range beyond the type, unless nothing is shifted.
      if (b.low < 0 || b.high >= 62) return std::nullopt;
      return unwrapped_range(Op::Multiply, a, {Integer{1} << b.low, Integer{1} << b.high});
    case Op::ShiftRight:
      return Range{std::min<Integer>(a.low, 0), std::max<Integer>(a.high, 0)};
    default:
      return std::nullopt;
  }
}

Range Type::range() const {
  if (is_boolean()) return {0, 1};
  const Integer size = Integer{1} << width;
  return is_signed ? Range{-size / 2, size / 2 - 1} : Range{0, size - 1};
}

Expr::Expr() : Expr(truth(true)) {}

Expr Expr::truth(bool value) {
  static const std::array values{Expr(Node{Op::Constant, boolean, {0, 0}}), Expr(Node{Op::Constant, boolean, {1, 1}})};
  return values[value ? 1 : 0];
}

Expr Expr::constant(Type type, Integer value) {
  if (type.is_array()) return make(Op::Fill, type, {constant(type.element(), value)});
  if (type.is_boolean()) return truth(value != 0);
  value = wrapped(type, value);
  return Expr(Node{Op::Constant, type, {value, value}});
}

Expr Expr::variable(VariableId id, Type type, Range range) {
  if (range.low > range.high || !type.range().holds(range)) throw std::invalid_argument("a range outside its type");
  return Expr(Node{Op::Variable, type, type.is_integer() ? range : type.range(), false, id});
}

Expr Expr::junction(Op op, const std::vector<Expr>& operands) {
  const bool neutral = op == Op::And;
  std::vector<Expr> kept;
  for (const Expr& operand : operands) {
    if (operand.op() == op) {
      kept.append_range(operand.operands());
    } else if (!operand.is_constant()) {
      kept.push_back(operand);
    } else if (operand.is_true() != neutral) {
      return operand;
    }
  }
  if (kept.size() <= 1) return kept.empty() ? truth(neutral) : kept.front();
  return Expr(Node{op, boolean, boolean.range(), false, 0, std::move(kept)});
}

Expr Expr::make(Op op, std::vector<Expr> operands) {
  Type type = operands.empty() || op == Op::Equal || op == Op::LessEqual ? boolean : operands.front().type();
  if (op == Op::IfThenElse && !operands.empty()) type = operands.back().type();
  return make(op, op == Op::Select ? type.element() : type, std::move(operands));
}

Expr Expr::make(Op op, Type type, std::vector<Expr> operands) {
  if (!is_well_typed(op, type, operands)) throw std::invalid_argument("the operands do not suit the operation");
  if (op == Op::And || op == Op::Or) return junction(op, operands);
  if (auto simpler = simplified(op, type, operands)) return *std::move(simpler);

  std::optional<Range> range = type.range();
  if (op == Op::Cast) {
    range = operands[0].range();
  } else if (op == Op::IfThenElse) {
    range = {std::min(operands[1].range().low, operands[2].range().low),
             std::max(operands[1].range().high, operands[2].range().high)};
  } else if (type.is_integer() && op != Op::Select) {
    range = unwrapped_range(op, operands[0].range(), operands[1].range());
  }
  const bool may_wrap = !range || !type.range().holds(*range);
  if (!may_wrap && range->size() == 1) return constant(type, range->low);
  return Expr(Node{op, type, may_wrap ? type.range() : *range, may_wrap, 0, std::move(operands)});
}

void for_each_part(const Expr& expression, const std::function<void(const Expr&)>& visit) {
  boost::unordered_flat_set<const void*> seen;
  const auto descend = [&](this const auto& self, const Expr& part) -> void {
    if (!seen.insert(part.identity()).second) return;
    for (const Expr& operand : part.operands()) self(operand);
    visit(part);
  };
  descend(expression);
}

Expr substitute(const Expr& expression, const std::function<Expr(const Expr&)>& replacement) {
  if (expression.is_constant()) return expression;
  boost::unordered_flat_map<const void*, Expr> image;
  for_each_part(expression, [&](const Expr& part) {
    std::vector<Expr> operands;
    for (const Expr& operand : part.operands()) operands.push_back(image.at(operand.identity()));
    if (part.op() == Op::Variable) {
      image.emplace(part.identity(), replacement(part));
    } else if (std::ranges::equal(operands, part.operands(), {}, &Expr::identity, &Expr::identity)) {
      image.emplace(part.identity(), part);
    } else {
      image.emplace(part.identity(), Expr::make(part.op(), part.type(), std::move(operands)));
    }
  });
  return image.at(expression.identity());
}

Expr evaluate(const Expr& expression, std::span<const Expr> values) {
  return substitute(expression, [&](const Expr& variable) { return values[variable.id()]; });
}

std::vector<VariableId> variables_of(const Expr& expression) {
  std::vector<VariableId> ids;
  if (expression.is_constant()) return ids;
  for_each_part(expression, [&](const Expr& part) {
    if (part.op() == Op::Variable) ids.push_back(part.id());
  });
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace proviso::lts::guarded
