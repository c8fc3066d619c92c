#include "program/link/access.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace proviso::program {

namespace {

using tree::CType;

Trust::Kind trust_in(const Object& undefined) {
  return undefined.is_unsized ? Trust::Kind::UnsizedVariable
         : undefined.is_const ? Trust::Kind::UndefinedConstant
                              : Trust::Kind::UndefinedVariable;
}

}  // namespace

std::string one_line(std::string_view text) {
  constexpr std::size_t longest = 160;
  std::string line;
  for (const unsigned char byte : text) {
    if (line.size() >= longest && (byte & 0xC0U) != 0x80U) return line + "...";
    if (byte > ' ') {
      line += static_cast<char>(byte);
    } else if (!line.ends_with(' ')) {
      line += ' ';
    }
  }
  return line;
}

Range Access::range_of(const CType& type, const std::string& name) {
  const Range all = type.kind == CType::Kind::Bool ? Range{0, 1} : machine_type(type).range();
  const auto stated = options_.ranges.find(name);
  if (stated == options_.ranges.end() || !type.is_integer()) return all;
  if (!all.meets(stated->second)) {
    throw lts::InputError({tree_.diagnostic(
        builder_.place, fmt::format("the range of '{}' lies outside its type's {}..{}", name, all.low, all.high))});
  }
  const Range range{std::max(all.low, stated->second.low), std::min(all.high, stated->second.high)};
  trust_.add(Trust::Kind::Range, fmt::format("{} in {}..{}", name, range.low, range.high));
  return range;
}

Value Access::any(const CType& type, Choice choice, const std::string& text, const std::string& name) {
  Value value{objects_.temporary(machine_type(type), type.is_pointer())};
  if (type.is_pointer() && choice != Choice::Indeterminate) value.targets = {{outside}};
  builder_.choose(value.number, choice, text, range_of(type, name));
  return value;
}

Value Access::saved(Value value, bool (Objects::*is_safe)(const Expr&) const) {
  const auto save = [&](Expr& part, bool is_pointer) {
    if (part.type().is_boolean() || (objects_.*is_safe)(part)) return;
    const Expr copy = objects_.temporary(part.type(), is_pointer);
    builder_.assign(copy, part);
    part = copy;
  };
  save(value.number, !value.targets.empty());
  for (Value::Term& term : value.terms) save(term.index, false);
  return value;
}

Value Access::to_bits(const Value& value, const CType& type) {
  const Type bits = unsigned_type(type.size);
  if (!type.is_pointer() || value.targets.empty() || value.targets.back().object < stray) {
    return {converted(bits, value.sum()), value.targets};
  }
  const Expr number = objects_.temporary(bits, false);
  const bool is_null_possible = !is_nonzero(value.number).is_true();
  builder_.choose(number, Choice::Approximation, "the bits of a pointer",
                  Range{is_null_possible ? 0 : 1, bits.range().high});
  return {number, value.targets};
}

Value Access::from_bits(const Value& bits, const CType& type) {
  Value value{converted(machine_type(type), bits.number), bits.targets};
  if (!type.is_pointer()) return value;
  if (!value.targets.empty() && value.targets.back().object >= stray) {
    value.number = any(type, Choice::Approximation, "a pointer made from an integer").number;
    join(value.targets, {{stray}});
  } else if (!value.number.is_false()) {
    join(value.targets, {{hardware}});
  }
  return value;
}

Value Access::convert(const Value& value, const CType& from, const CType& to) {
  if (to.kind == CType::Kind::Void || (from.is_aggregate() && to.is_aggregate() && from.size == to.size)) return value;
  if (!from.is_scalar() || !to.is_scalar()) {
    builder_.give_up("a conversion between types that do not match");
    return {Expr::constant(to.is_scalar() ? machine_type(to) : address_type, 0)};
  }
  if (from.kind == CType::Kind::Float || to.kind == CType::Kind::Float) {
    return from.kind == to.kind && from.size == to.size ? value : any(to, Choice::Approximation, "floating point");
  }
  if (to.kind == CType::Kind::Bool && from.kind != to.kind) return {one_if(is_nonzero(value.sum()), machine_type(to))};
  if (from.is_pointer() && to.is_pointer()) {
    if (from.element == to.element || !to.element->is_aggregate()) return value;
    // From a member, a cast may lead back to the struct around it.
    Value result = value;
    result.targets.clear();
    for (Target target : value.targets) {
      const std::int64_t size = to.element->size, room = target.period != 0 ? target.span : target.end - target.begin;
      const bool outgrows = target.stride == 0 && (target.offset < target.begin || target.offset + size > target.end);
      if (target.object >= first_object && (outgrows || size > room)) {
        target = {target.object, 0, objects_[target.object].size, target.offset, target.stride};
      }
      join(result.targets, {target});
    }
    return result;
  }
  if (to.is_pointer()) return from_bits({converted(unsigned_type(to.size), value.number), value.targets}, to);
  const Value bits = from.is_pointer() ? to_bits(value, from) : value;
  return {converted(machine_type(to), bits.number), bits.targets};
}

Value Access::read_cell(const Hit& hit) {
  const Object& object = objects_[hit.slot.object];
  const Leaf& leaf = objects_.leaf(hit.slot);
  const Object::Facts& facts = objects_.facts(hit.slot);
  if (facts.is_approximate) {
    return {any(*leaf.type, Choice::Approximation, "the bits of a pointer").number, facts.targets};
  }
  if (!thread_ || (object.is_const && !object.is_undefined && hit.index.is_constant())) {
    const auto stored = facts.initial.find(static_cast<std::int64_t>(hit.index.value()));
    Value value{Expr::constant(machine_type(*leaf.type), stored == facts.initial.end() ? 0 : stored->second)};
    const Integer nearest = (value.number.value() + base_of(1) / 2) >> offset_bits;
    const auto own = std::ranges::lower_bound(facts.targets, first_object, {}, &Target::object);
    value.targets.assign(facts.targets.begin(), own);
    std::ranges::copy(std::ranges::equal_range(own, facts.targets.end(), nearest, {},
                                               [](const Target& target) { return Integer{target.object}; }),
                      std::back_inserter(value.targets));
    return value;
  }
  const Variable& variable = objects_.variable(hit.slot, *thread_);
  Value value{leaf.is_array() ? Expr::make(Op::Select, {variable.read, hit.index}) : variable.read, facts.targets};
  if (variable.storage == Storage::Shared) {
    const Expr copy = objects_.temporary(value.number.type(), leaf.type->is_pointer());
    builder_.assign(copy, value.number);
    value.number = copy;
  }
  return value;
}

void Access::write_cell(const Hit& hit, const Value& value) {
  if (!builder_.is_reachable()) return;
  const Object& object = objects_[hit.slot.object];
  if (thread_ && object.is_const)
    return builder_.give_up(fmt::format("a write to the constant {}", one_line(object.name)));
  add_targets(hit.slot, value.targets);
  const Expr number = value.sum();
  if (!thread_) {
    Object::Facts& facts = objects_.facts(hit.slot);
    facts.is_approximate |= !number.is_constant();
    if (number.is_constant()) facts.initial[static_cast<std::int64_t>(hit.index.value())] = number.value();
    return;
  }
  const Expr variable = objects_.variable(hit.slot, *thread_).read;
  builder_.assign(variable, variable.type().is_array() ? Expr::make(Op::Store, {variable, hit.index, number}) : number);
}

Expr Access::shift_of(const Expr& byte, std::int64_t size, std::int64_t whole) const {
  const Expr below =
      tree_.is_big_endian ? Expr::make(Op::Subtract, {Expr::constant(index_type, whole - size), byte}) : byte;
  return computed(Op::Multiply, below, 8);
}

Value Access::read(const Hit& hit, const CType& type, std::string_view text) {
  const Object& object = objects_[hit.slot.object];
  const CType& stored = *objects_.leaf(hit.slot).type;
  std::string name;
  if (object.is_undefined) {
    trust_.add(trust_in(object), object.name);
    name = object.name + objects_.leaf(hit.slot).path;
    if (!options_.ranges.contains(name)) name = object.name;
    if (!object.is_const) return any(type, Choice::Input, one_line(text), name);
  }
  Value cell = read_cell(hit);
  if (object.is_undefined) {
    const Range range = objects_.facts(hit.slot).range = range_of(stored, name);
    // The choice of an array knows no range.
    if (objects_.leaf(hit.slot).is_array()) builder_.assume(lies_in(cell.number, range), name + " is in its range");
  }
  if (stored.is_pointer() && type.is_pointer()) return cell;
  cell = to_bits(cell, stored);
  cell.number =
      extracted(cell.number, shift_of(hit.byte, type.size, stored.size), type.size * 8, unsigned_type(type.size));
  return from_bits(cell, type);
}

void Access::write(const Hit& hit, const CType& type, const Value& value) {
  if (const Object& object = objects_[hit.slot.object]; object.is_undefined && !object.is_const) {
    trust_.add(trust_in(object), object.name);
    return objects_.escape(value.targets, false);
  }
  const CType& stored = *objects_.leaf(hit.slot).type;
  if (stored.is_pointer() && type.is_pointer()) return write_cell(hit, value);
  Value bits = to_bits(value, type);
  if (type.size < stored.size) {
    const Value old = to_bits(read_cell(hit), stored);
    bits.number = inserted(old.number, shift_of(hit.byte, type.size, stored.size), type.size * 8, bits.number);
    join(bits.targets, old.targets);
  }
  write_cell(hit, from_bits(bits, stored));
}

Value Access::load_record(ObjectId record) {
  return load(Value::address_of(record, record_type.size), record_type, {});
}

void Access::store_record(ObjectId record, const Expr& value) {
  store(Value::address_of(record, record_type.size), record_type, {value}, {});
}

Value Access::load(const Value& pointer, const CType& type, std::string_view text) {
  const Value address = checked_alive(pointer, text);
  const Hits hits = locate(address, type.size);
  Value result{Expr::constant(machine_type(type), 0)};
  if (hits.is_ragged) {
    result.number = Expr::constant(unsigned_type(type.size), 0);
    for (std::int64_t i = 0; i < type.size; ++i) {
      const Value byte = load(address.plus(i), byte_type, text);
      const Expr wide = converted(result.number.type(), byte.number);
      const Expr part = computed(Op::ShiftLeft, wide, shift_of(Expr::constant(index_type, i), 1, type.size).value());
      result.number = i == 0 ? part : Expr::make(Op::BitOr, {result.number, part});
      join(result.targets, byte.targets);
    }
    return from_bits(result, type);
  }
  const bool is_foreign = !address.targets.empty() && address.targets.front().object < first_object;
  const bool has_cases = hits.cells.size() + (is_foreign ? 1 : 0) > 1 && !hits.cells.front().condition.is_true();
  if (has_cases) result.number = objects_.temporary(machine_type(type), type.is_pointer());
  // Alone, a function may be given a pointer to plain memory, which yields the same value each time.
  const Choice foreign = options_.is_open && includes(address.targets, outside) ? Choice::Approximation : Choice::Input;
  for_each_case(address, hits, type.size, text, [&](const Hit* hit) {
    if (!builder_.is_reachable()) return;
    Value value = hit != nullptr ? read(*hit, type, text) : any(type, foreign, one_line(text), one_line(text));
    if (has_cases) {
      builder_.assign(result.number, value.number);
      join(result.targets, value.targets);
    } else {
      result = std::move(value);
    }
  });
  return result;
}

void Access::store(const Value& pointer, const CType& type, const Value& value, std::string_view text) {
  const Value address = checked_alive(pointer, text);
  const Hits hits = locate(address, type.size);
  if (hits.is_ragged) {
    const Value start = frozen(address), bits = frozen(to_bits(value, type));
    for (std::int64_t i = 0; i < type.size; ++i) {
      const Expr shift = shift_of(Expr::constant(index_type, i), 1, type.size);
      store(start.plus(i), byte_type, {extracted(bits.number, shift, 8, unsigned_type(1)), bits.targets}, text);
    }
    return;
  }
  for_each_case(address, hits, type.size, text, [&](const Hit* hit) {
    if (hit != nullptr) return write(*hit, type, value);
    objects_.escape(value.targets, false);
    if (includes(address.targets, outside)) clobber(one_line(text));
  });
}

}  // namespace proviso::program
