#include "program/analysis/intervals.hpp"

#include <algorithm>
#include <bit>

namespace proviso::program {

using lts::guarded::Op;

namespace {

Range truth_range(bool can_be_false, bool can_be_true) { return {can_be_false ? 0 : 1, can_be_true ? 1 : 0}; }

/// The least number of the form 2^n - 1 that is not below this one.
Integer all_bits_of(Integer value) { return (Integer{1} << std::bit_width(static_cast<std::uint64_t>(value))) - 1; }

}  // namespace

Range Intervals::of(const Expr& expression) const {
  switch (expression.op()) {
    case Op::Constant:
      return expression.range();
    case Op::Variable: {
      const auto found = ranges.find(expression.id());
      return found == ranges.end() ? expression.range() : found->second;
    }
    case Op::Not: {
      const Range a = of(expression[0]);
      return {1 - a.high, 1 - a.low};
    }
    case Op::And:
    case Op::Or: {
      const auto pick = [&](Integer a, Integer b) { return expression.op() == Op::And ? a & b : a | b; };
      Range result = of(expression[0]);
      for (const Expr& operand : expression.operands().subspan(1)) {
        const Range next = of(operand);
        result = {pick(result.low, next.low), pick(result.high, next.high)};
      }
      return result;
    }
    case Op::IfThenElse: {
      std::optional<Range> result;
      for (const bool truth : {true, false}) {
        Intervals side;
        for (const VariableId id : variables_of(expression)) {
          if (const auto found = ranges.find(id); found != ranges.end()) side.ranges.insert(*found);
        }
        if (!side.assume(expression[0], truth)) continue;
        const Range range = side.of(expression[truth ? 1 : 2]);
        result = hull(result.value_or(range), range);
      }
      return result.value_or(expression.range());
    }
    case Op::Equal: {
      const Range a = of(expression[0]), b = of(expression[1]);
      return truth_range(a != b || a.size() > 1, a.meets(b));
    }
    case Op::LessEqual: {
      const Range a = of(expression[0]), b = of(expression[1]);
      return truth_range(a.high > b.low, a.low <= b.high);
    }
    case Op::Fill:
    case Op::Select:
      return of(expression[0]);
    case Op::Store: {
      Range result = of(expression[2]);
      const Expr* rest = &expression[0];
      for (; rest->op() == Op::Store; rest = &(*rest)[0]) result = hull(result, of((*rest)[2]));
      return hull(result, of(*rest));
    }
    default:
      return of_arithmetic(expression);
  }
}

Range Intervals::of_arithmetic(const Expr& expression) const {
  const Op op = expression.op();
  const Type type = expression.type();
  const Range a = of(expression[0]), b = op == Op::Cast ? Range() : of(expression[1]);
  if (a.size() == 1 && b.size() == 1) {
    const Integer value = lts::guarded::apply(op == Op::Cast ? Op::Add : op, type, a.low, b.low);
    return {value, value};
  }
  std::optional<Range> result = op == Op::Cast ? a : lts::guarded::unwrapped_range(op, a, b);
  if (op == Op::ShiftRight && b.size() == 1 && b.low >= 0 && b.low < type.width) {
    result = {a.low >> b.low, a.high >> b.low};
  } else if (op == Op::BitAnd && a.low >= 0 && b.low >= 0) {
    const auto bits = [](const Range& range) { return range.size() == 1 ? range.low : all_bits_of(range.high); };
    result->high = std::min(result->high, bits(a) & bits(b));
  } else if ((op == Op::BitOr || op == Op::BitXor) && result) {
    result = {op == Op::BitOr ? std::max(a.low, b.low) : 0, std::min(result->high, all_bits_of(a.high | b.high))};
  }
  return result && type.range().holds(*result) ? *result : type.range();
}

bool Intervals::assume(const Expr& condition, bool truth) {
  switch (condition.op()) {
    case Op::Not:
      return assume(condition[0], !truth);
    case Op::And:
    case Op::Or: {
      if (truth == (condition.op() == Op::And)) {
        return std::ranges::all_of(condition.operands(), [&](const Expr& operand) { return assume(operand, truth); });
      }
      std::optional<Intervals> any;
      for (const Expr& operand : condition.operands()) {
        Intervals side = *this;
        if (!side.assume(operand, truth)) continue;
        if (any) side.join(*any);
        any = std::move(side);
      }
      if (!any) return false;
      *this = *std::move(any);
      return true;
    }
    case Op::Equal:
    case Op::LessEqual:
      if (condition[0].type().is_integer()) return assume_comparison(condition, truth);
      [[fallthrough]];
    default:
      return of(condition).holds(truth_range(!truth, truth));
  }
}

bool Intervals::assume_comparison(const Expr& comparison, bool truth) {
  const Expr &left = comparison[0], &right = comparison[1];
  const Range a = of(left), b = of(right);
  if (comparison.op() == Op::LessEqual) {
    return truth ? restrict(left, {a.low, b.high}) && restrict(right, {a.low, b.high})
                 : restrict(left, {b.low + 1, a.high}) && restrict(right, {b.low, a.high - 1});
  }
  if (truth) return restrict(left, b) && restrict(right, a);
  const auto without = [](const Range& range, const Range& other) {
    if (other.size() != 1) return range;
    return Range{range.low + (range.low == other.low ? 1 : 0), range.high - (range.high == other.low ? 1 : 0)};
  };
  return restrict(left, without(a, b)) && restrict(right, without(b, a));
}

bool Intervals::restrict(const Expr& expression, Range allowed) {
  const Range now = of(expression);
  allowed = {std::max(allowed.low, now.low), std::min(allowed.high, now.high)};
  if (allowed.low > allowed.high) return false;
  if (allowed == now) return true;
  const Op op = expression.op();
  const Range values = expression.type().range();
  if (op == Op::Variable) ranges[expression.id()] = allowed;
  if (op == Op::Cast && values.holds(of(expression[0]))) return restrict(expression[0], allowed);
  if (op == Op::Cast && !expression.type().is_signed && expression.type().width >= expression[0].type().width &&
      allowed.high <= expression[0].type().range().high) {
    return restrict(expression[0], allowed);  // A negative operand would have become larger than that.
  }
  if (op == Op::Add || op == Op::Subtract) {
    const Range a = of(expression[0]), b = of(expression[1]);
    if (!values.holds(*lts::guarded::unwrapped_range(op, a, b))) return true;
    return restrict(expression[0], *lts::guarded::unwrapped_range(op == Op::Add ? Op::Subtract : Op::Add, allowed, b));
  }
  return true;
}

bool Intervals::join(const Intervals& other) {
  bool has_grown = false;
  auto joined = ranges.extract_sequence();
  auto kept = joined.begin();
  auto theirs = other.ranges.begin();
  for (const auto& [id, range] : joined) {
    while (theirs != other.ranges.end() && theirs->first < id) ++theirs;
    const bool is_in_both = theirs != other.ranges.end() && theirs->first == id;
    has_grown = has_grown || !is_in_both || !range.holds(theirs->second);
    if (is_in_both) *kept++ = {id, hull(range, theirs->second)};
  }
  joined.erase(kept, joined.end());
  ranges.adopt_sequence(boost::container::ordered_unique_range, std::move(joined));
  return has_grown;
}

}  // namespace proviso::program
