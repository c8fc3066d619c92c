#include "program/link/value.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace proviso::program {

bool Target::covers(const Leaf& leaf) const {
  if (leaf.offset >= end || leaf.end() <= begin) return false;
  if (period == 0) return true;
  std::int64_t extent = leaf.type->size;
  for (const auto [count, gap] : leaf.dimensions) extent += gap % period == 0 ? 0 : (count - 1) * gap;
  const std::int64_t start = modulo(leaf.offset - phase, period);
  return start < span || start + extent > period;
}

std::optional<Landing> Target::landing_in(const Leaf& leaf) const {
  constexpr std::int64_t most_tried = 64;
  const auto anywhere = covers(leaf) ? landing(leaf, offset, stride) : std::nullopt;
  if (!anywhere || stride == 0) return anywhere;
  std::optional<Landing> closer = anywhere;
  if (period != 0 && leaf.is_array() && leaf.dimensions.front().stride == period) {
    const Leaf row{
        {}, modulo(leaf.offset - phase, period), leaf.type, {leaf.dimensions.begin() + 1, leaf.dimensions.end()}};
    if (row.end() <= period) closer = landing(row, position, step);
  } else if (!anywhere->is_certain && (end - begin) / stride <= most_tried) {
    // Strides alone know nothing of the window.
    closer.reset();
    for (std::int64_t address = begin + modulo(offset - begin, stride); address < end; address += stride) {
      const auto one = landing(leaf, address, 0);
      if (one) closer = !closer || closer->byte == one->byte ? *one : Landing();
    }
  }
  if (!closer) return std::nullopt;
  return anywhere->byte ? anywhere : Landing{closer->byte};
}

bool join(Targets& targets, const Targets& more) {
  const auto key = [](const Target& target) {
    return std::tuple(target.object, target.begin, target.end, target.period, target.phase, target.span);
  };
  bool has_grown = false;
  for (const Target& target : more) {
    const auto place = std::ranges::lower_bound(targets, key(target), {}, key);
    if (place == targets.end() || key(*place) != key(target)) {
      targets.insert(place, target);
      has_grown = true;
    } else {
      const std::int64_t stride = std::gcd(std::gcd(place->stride, target.stride), place->offset - target.offset);
      const std::int64_t step = std::gcd(std::gcd(place->step, target.step), place->position - target.position);
      has_grown |= stride != place->stride || step != place->step;
      place->stride = stride;
      place->step = step;
    }
  }
  return has_grown;
}

bool includes(const Targets& targets, ObjectId object) {
  return std::ranges::binary_search(targets, object, {}, &Target::object);
}

Value Value::address_of(ObjectId object, std::int64_t size) {
  return {Expr::constant(address_type, base_of(object)), {{object, 0, size}}};
}

Expr Value::sum() const {
  Expr total = offset == 0 ? number : computed(offset < 0 ? Op::Subtract : Op::Add, number, std::abs(offset));
  for (const Term& term : terms) {
    const Expr bytes = computed(Op::Multiply, converted(address_type, term.index), std::abs(term.stride));
    total = Expr::make(term.stride < 0 ? Op::Subtract : Op::Add, {total, bytes});
  }
  return total;
}

Value Value::plus(std::int64_t bytes) const {
  Value result = *this;
  result.offset += bytes;
  for (Targets* some : {&result.targets, &result.anchors}) {
    for (Target& target : *some) {
      if (target.object >= first_object) target.offset += bytes;
      if (target.period != 0) target.position += bytes;
    }
  }
  return result;
}

Value Value::plus(const Term& term) const {
  if (term.index.is_constant()) {
    // An offset beyond every object stays beyond every object.
    constexpr Integer far = Integer{1} << (offset_bits - 4);
    const Integer bytes = lts::guarded::apply(Op::Multiply, lts::guarded::int64, term.index.value(), term.stride);
    return plus(static_cast<std::int64_t>(std::clamp(bytes, -far, far)));
  }
  Value result = *this;
  if (term.stride != 0) result.terms.push_back(term);
  for (Target& target : result.targets) {
    if (target.object >= first_object) target.stride = std::gcd(target.stride, term.stride);
    if (target.period != 0) target.step = std::gcd(target.step, term.stride);
  }
  return result;
}

Value Value::element(const Term& term, std::int64_t length) const {
  Value result = plus(term);
  if (term.index.is_constant()) return result;
  if (arrays.empty()) result.anchors = targets;
  result.arrays.push_back({length, term.stride});
  return result;
}

Value Value::narrowed(std::int64_t size) const {
  Value result = *this;
  result.targets.clear();
  for (Target target : targets) {
    if (size > 0 && target.stride == 0 && target.begin <= target.offset && target.offset + size <= target.end) {
      target.begin = target.offset;
      target.end = target.offset + size;
      target.period = target.phase = target.span = target.position = target.step = 0;
    } else if (size > 0 && target.period != 0 && target.step == 0 && target.position >= 0 &&
               target.position + size <= target.span) {
      target.phase = modulo(target.phase + std::exchange(target.position, 0), target.period);
      target.span = size;
    } else if (size > 0 && size < target.stride && target.period == 0) {
      target.period = target.stride;
      target.phase = modulo(target.offset, target.stride);
      target.span = size;
      target.position = target.step = 0;
    }
    join(result.targets, {target});
  }
  return result;
}

bool Value::all(const std::function<bool(const Expr&)>& test) const {
  return test(number) && std::ranges::all_of(terms, test, &Term::index);
}

Type machine_type(const tree::CType& type) {
  return type.is_pointer() ? address_type : Type{static_cast<std::uint8_t>(type.size * 8), type.is_signed};
}

Expr converted(Type type, const Expr& value) {
  if (value.op() == Op::Cast && (!value.may_wrap() || type.width <= value.type().width)) {
    return converted(type, value[0]);
  }
  if (value.op() == Op::IfThenElse && value[1].is_constant() && value[2].is_constant() && value.type() != type) {
    return Expr::make(Op::IfThenElse, {value[0], cast(type, value[1]), cast(type, value[2])});
  }
  return cast(type, value);
}

Expr computed(Op op, const Expr& left, Integer right) {
  if ((op == Op::Multiply || op == Op::Divide) && right == 1) return left;
  return Expr::make(op, {left, Expr::constant(left.type(), right)});
}

Expr is_nonzero(const Expr& value) {
  if (value.op() == Op::Cast && value.type().width >= value[0].type().width) return is_nonzero(value[0]);
  return !computed(Op::Equal, value, 0);
}

Expr lies_in(const Expr& value, Range range) {
  if (range.low > range.high || !range.meets(value.range())) return Expr::truth(false);
  if (range.low == range.high) return computed(Op::Equal, value, range.low);
  return at_most(Expr::constant(value.type(), std::max(range.low, value.range().low)), value) &&
         computed(Op::LessEqual, value, std::min(range.high, value.range().high));
}

Expr one_if(const Expr& condition, Type type) {
  return Expr::make(Op::IfThenElse, {condition, Expr::constant(type, 1), Expr::constant(type, 0)});
}

Expr extracted(const Expr& whole, const Expr& shift, int width, Type type) {
  Expr bits = converted({whole.type().width, false}, whole);
  if (!shift.is_false()) bits = Expr::make(Op::ShiftRight, {bits, converted(bits.type(), shift)});
  if (width >= type.width) return converted(type, bits);
  if (type.is_signed) return converted(type, converted({static_cast<std::uint8_t>(width), true}, bits));
  return converted(type, computed(Op::BitAnd, bits, (Integer{1} << width) - 1));
}

Expr inserted(const Expr& whole, const Expr& shift, int width, const Expr& part) {
  const Type type{whole.type().width, false};
  const Expr ones = Expr::constant(type, (Integer{1} << width) - 1);
  const auto shifted = [&](const Expr& bits) {
    return shift.is_false() ? bits : Expr::make(Op::ShiftLeft, {bits, converted(type, shift)});
  };
  const Expr kept = Expr::make(Op::BitAnd, {converted(type, whole), computed(Op::BitXor, shifted(ones), -1)});
  const Expr added = shifted(Expr::make(Op::BitAnd, {converted(type, part), ones}));
  return converted(whole.type(), added.is_false() ? kept : Expr::make(Op::BitOr, {kept, added}));
}

}  // namespace proviso::program
