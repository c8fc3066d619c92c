#include <algorithm>

#include "program/link/access.hpp"

namespace proviso::program {
namespace {

/// `constant` plus the terms, in units of `stride`.
struct Digit {
  Integer constant = 0;
  std::vector<Value::Term> terms;

  [[nodiscard]] Range range() const {
    Range sum{constant, constant};
    for (const Value::Term& term : terms) {
      sum.low += (term.stride < 0 ? term.range.high : term.range.low) * term.stride;
      sum.high += (term.stride < 0 ? term.range.low : term.range.high) * term.stride;
    }
    return sum;
  }

  [[nodiscard]] Expr in(Type type) const {
    Expr sum = Expr::constant(type, 0);
    for (const Value::Term& term : terms) {
      const Expr product = computed(Op::Multiply, converted(type, term.index), term.stride);
      sum = sum.is_false() ? product : Expr::make(Op::Add, {sum, product});
    }
    return computed(constant < 0 ? Op::Subtract : Op::Add, sum, constant < 0 ? -constant : constant);
  }

  [[nodiscard]] Expr is_in(Range allowed) const {
    if (allowed.holds(range())) return {};
    if (terms.size() != 1 || terms.front().stride != 1) return lies_in(in(lts::guarded::int64), allowed);
    return lies_in(terms.front().index, {allowed.low - constant, allowed.high - constant});
  }
};

/// The index of a cell, given its indices in the outer dimensions and in one more.
Expr appended(const Expr& outer, std::int64_t count, const Expr& inner) {
  return outer.is_false() ? inner : Expr::make(Op::Add, {computed(Op::Multiply, outer, count), inner});
}

}  // namespace

std::optional<Access::Hit> Access::locate_directly(const Value& address, const Target& target, std::int64_t size) {
  const Layout& layout = *objects_[target.object].layout;
  const Integer start = address.number.value() - base_of(target.object) + address.offset;
  const auto can_land = [&](std::uint32_t leaf) { return target.landing_in(layout[leaf]).has_value(); };
  const bool is_only_leaf = std::ranges::count_if(target.leaves_in(layout), can_land) == 1;
  const bool keeps_to_window = Range{target.begin, target.end - size}.holds(Digit{start, address.terms}.range());
  for (const std::uint32_t number : target.leaves_in(layout)) {
    const Leaf& leaf = layout[number];
    if (!leaf.is_array() || !can_land(number)) continue;
    const bool may_check = is_only_leaf && leaf.dimensions.size() == 1;
    Hit result{{}, {target.object, number}, Expr::constant(index_type, 0)};
    Integer rest = start - leaf.offset;
    std::vector<Value::Term> terms = address.terms;
    bool fits = keeps_to_window || may_check;
    for (const auto [count, stride] : leaf.dimensions) {
      Digit digit{floor_quotient(rest, stride)};
      rest -= digit.constant * stride;
      std::erase_if(terms, [&, unit = stride](const Value::Term& term) {
        if (term.stride % unit == 0) digit.terms.push_back({term.index, term.range, term.stride / unit});
        return term.stride % unit == 0;
      });
      if (may_check) {
        const Integer first = leaf.offset + rest;
        result.condition =
            digit.is_in({std::max<Integer>(0, -floor_quotient(first - target.begin, stride)),
                         std::min<Integer>(count - 1, floor_quotient(target.end - size - first, stride))});
      } else {
        fits = fits && Range{0, count - 1}.holds(digit.range());
      }
      result.index = appended(result.index, count, digit.in(index_type));
    }
    result.byte = Expr::constant(index_type, rest);
    if (fits && terms.empty() && rest + size <= leaf.type->size) return result;
  }
  return std::nullopt;
}

Access::Hit Access::hit(const Value& address, const Target& target, Slot slot, const Landing& landing,
                        std::int64_t size, bool is_only_target) {
  const Leaf& leaf = objects_.leaf(slot);
  const Integer base = base_of(target.object);
  const Expr sum = address.sum();
  Range offsets{std::max(target.begin, leaf.offset), std::min(target.end - size, leaf.end() - 1)};
  if (target.stride == 0) offsets = {target.offset, target.offset};
  if (!leaf.is_array() && landing.byte) {
    const Range only{leaf.offset + *landing.byte, leaf.offset + *landing.byte};
    offsets = offsets.holds(only) ? only : Range{1, 0};
  }
  Hit result{lies_in(sum, {base + offsets.low, base + offsets.high}), slot, Expr::constant(index_type, 0)};
  Expr rest =
      offsets.size() == 1 && is_only_target ? Expr::constant(index_type, offsets.low) : converted(index_type, sum);
  rest = computed(Op::Subtract, rest, leaf.offset);
  // With two targets in one object, the address need not have the stride of this one.
  const bool is_certain = landing.is_certain && is_only_target;
  for (const Leaf::Dimension& dimension : leaf.dimensions) {
    const Expr digit = computed(Op::Divide, rest, dimension.stride);
    if (!is_certain && &dimension != &leaf.dimensions.front()) {
      result.condition = result.condition && lies_in(digit, {0, dimension.count - 1});
    }
    result.index = appended(result.index, dimension.count, digit);
    rest = computed(Op::Remainder, rest, dimension.stride);
  }
  const Range bytes = landing.byte ? Range{*landing.byte, *landing.byte} : Range{0, leaf.type->size - 1};
  if (!is_certain && leaf.is_array()) result.condition = result.condition && lies_in(rest, bytes);
  result.byte = landing.byte ? Expr::constant(index_type, *landing.byte) : rest;
  return result;
}

std::optional<std::map<Slot, std::int64_t>> Access::indexed_slots(const Value& address) {
  if (address.arrays.empty()) return std::nullopt;
  std::map<Slot, std::int64_t> slots;
  for (const Target& anchor : address.anchors) {
    if (objects_[anchor.object].facts.empty()) continue;
    for (const std::uint32_t number : anchor.leaves_in(*objects_[anchor.object].layout)) {
      const Slot slot{anchor.object, number};
      const Leaf& leaf = objects_.leaf(slot);
      const auto first = anchor.landing_in(leaf);
      if (!first) continue;
      const auto has = [&](const Leaf::Dimension& array) {
        const auto holds_it = [&](const Leaf::Dimension& own) {
          return array.stride % own.stride == 0 && array.count * array.stride <= own.count * own.stride;
        };
        return std::ranges::any_of(leaf.dimensions, holds_it) &&
               landing(leaf, anchor.offset + (array.count - 1) * array.stride, anchor.stride);
      };
      if (!first->byte || !std::ranges::all_of(address.arrays, has) ||
          slots.emplace(slot, *first->byte).first->second != *first->byte) {
        return std::nullopt;
      }
    }
  }
  return slots;
}

Access::Hits Access::locate(const Value& address, std::int64_t size) {
  Hits hits;
  std::map<std::pair<Slot, Integer>, std::size_t> by_byte;
  const auto indexed = indexed_slots(address);
  for (Target target : address.targets) {
    const Object& object = objects_[target.object];
    if (object.facts.empty() || !exists(object)) continue;
    if (object.is_unsized) {
      const Expr first = Expr::constant(index_type, 0),
                 is_near = lies_in(address.number, addresses_near(target.object));
      if (!is_near.is_false()) hits.cells.push_back({is_near, {target.object, 0}, first, first});
      continue;
    }
    const bool is_only_target =
        std::ranges::equal_range(address.targets, target.object, {}, &Target::object).size() == 1;
    if (address.number.is_constant()) {
      const Integer start = address.number.value() - base_of(target.object) + address.offset;
      if (start >= base_of(1) / 2 || start < -base_of(1) / 2) continue;
      if (address.terms.empty()) {
        target.offset = static_cast<std::int64_t>(start);
        target.stride = 0;
      } else if (auto direct = is_only_target ? locate_directly(address, target, size) : std::nullopt) {
        return {{*std::move(direct)}};
      }
    }
    if (target.stride == 0 && (target.offset < target.begin || target.offset + size > target.end)) continue;
    for (const std::uint32_t number : target.leaves_in(*object.layout)) {
      const Slot slot{target.object, number};
      const Leaf& leaf = objects_.leaf(slot);
      auto lands = target.landing_in(leaf);
      if (!lands || (indexed && !indexed->contains(slot))) continue;
      if (indexed && !lands->byte) lands = {indexed->at(slot)};
      Hit found = hit(address, target, slot, *lands, size, is_only_target);
      if (found.condition.is_false()) continue;
      hits.is_ragged |= size > 1 && (!lands->byte || *lands->byte + size > leaf.type->size);
      if (!is_only_target && found.byte.is_constant()) {
        const auto [twin, is_new] = by_byte.try_emplace({slot, found.byte.value()}, hits.cells.size());
        if (!is_new) {
          hits.cells[twin->second].condition = hits.cells[twin->second].condition || found.condition;
          continue;
        }
      }
      hits.cells.push_back(std::move(found));
    }
  }
  return hits;
}

Expr Access::lies_in_any(std::span<const Hit> cells) {
  std::vector<Expr> cases(cells.size());
  std::ranges::transform(cells, cases.begin(), &Hit::condition);
  return Expr::make(Op::Or, cases);
}

void Access::visit_cells(std::span<const Hit> cells, bool are_all, LocationId end, const Visit& visit) {
  // Halving keeps the way to each case short.
  constexpr std::size_t longest_chain = 64;
  for (; cells.size() > longest_chain; cells = cells.subspan(cells.size() / 2)) {
    const std::span<const Hit> half = cells.first(cells.size() / 2);
    const LocationId otherwise = builder_.enter_if(lies_in_any(half));
    visit_cells(half, true, end, visit);
    builder_.bind(otherwise);
  }
  for (const Hit& cell : cells) {
    const LocationId otherwise = builder_.enter_if(are_all && &cell == &cells.back() ? Expr() : cell.condition);
    visit(&cell);
    builder_.jump(end);
    builder_.bind(otherwise);
  }
}

void Access::for_each_case(const Value& address, const Hits& hits, std::int64_t size, std::string_view text,
                           const Visit& visit) {
  if (includes(address.targets, stray)) return builder_.give_up("a pointer that was made from the bits of another");
  if (hits.cells.size() > 1 && !builder_.has_room_for("an access to one of several objects")) return;
  const Expr is_known = lies_in_any(hits.cells);
  Expr is_foreign = Expr::truth(includes(address.targets, outside));
  if (includes(address.targets, hardware)) {
    const Expr is_low = computed(Op::LessEqual, address.number, base_of(1) - 1);
    is_foreign = is_foreign || (is_nonzero(address.number) && (address.targets.size() == 1 ? Expr() : is_low));
  }
  if (is_known.is_true()) is_foreign = Expr::truth(false);
  Expr is_valid = is_known || is_foreign;
  for (const Hit& cell : hits.cells) {
    const Object& block = objects_[cell.slot.object];
    if (!block.varies) continue;
    const Expr extent = load_record(*block.extent).number;
    const Expr end = computed(Op::Add, converted(index_type, address.sum()), size);
    is_valid = is_valid && (!cell.condition || !at_most(extent, end));
  }
  if (!is_valid.is_true()) builder_.check(is_valid, Hazard::Bounds, one_line(text));
  if (hits.cells.size() == 1 && is_foreign.is_false()) return visit(&hits.cells.front());
  const LocationId end = builder_.label();
  visit_cells(hits.cells, is_foreign.is_false(), end, visit);
  if (!is_foreign.is_false()) {
    trust_.add(includes(address.targets, outside) ? Trust::Kind::OutsidePointer : Trust::Kind::Register,
               one_line(text));
    visit(nullptr);
  }
  builder_.bind(end);
}

}  // namespace proviso::program
