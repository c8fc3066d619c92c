#include <algorithm>

#include "program/link/access.hpp"

namespace proviso::program {

void Access::repeat(const Expr& count, const std::function<void(const Value::Term&)>& body) {
  constexpr Integer most_unrolled = 16;
  if (count.is_constant() && count.value() <= most_unrolled) {
    for (Integer i = 0; i < count.value(); ++i) body({Expr::constant(index_type, i), {i, i}, 1});
    return;
  }
  const Expr index = objects_.temporary(count.type(), false);
  builder_.assign(index, Expr::constant(count.type(), 0));
  const LocationId head = builder_.label();
  builder_.bind(head);
  const LocationId end = builder_.enter_if(!at_most(count, index));
  body({index, {0, count.range().high - 1}, 1});
  builder_.assign(index, computed(Op::Add, index, 1));
  builder_.jump(head);
  builder_.bind(end);
}

std::optional<Slot> Access::whole_array(const Value& address, const Leaf& leaf) {
  if (!leaf.is_array() || !address.number.is_constant() || !address.terms.empty()) return std::nullopt;
  const Hits hits = locate(address, leaf.type->size);
  if (hits.cells.size() != 1 || hits.is_ragged || address.targets.size() != 1) return std::nullopt;
  const Hit& first = hits.cells.front();
  const Leaf& found = objects_.leaf(first.slot);
  const bool is_same = first.condition.is_true() && first.index.is_false() && found.dimensions == leaf.dimensions &&
                       machine_type(*found.type) == machine_type(*leaf.type) &&
                       found.type->is_pointer() == leaf.type->is_pointer() && found.end() <= address.targets[0].end;
  if (!is_same || objects_[first.slot.object].varies || objects_[first.slot.object].is_undefined ||
      objects_.facts(first.slot).is_approximate || objects_.variable(first.slot, *thread_).storage == Storage::Shared) {
    return std::nullopt;
  }
  return first.slot;
}

void Access::for_each_cell(const Leaf& leaf, std::size_t dimension, const std::vector<Value>& addresses,
                           const std::function<void(const std::vector<Value>&)>& body) {
  if (dimension == leaf.dimensions.size()) return body(addresses);
  repeat(Expr::constant(index_type, leaf.dimensions[dimension].count), [&](Value::Term term) {
    term.stride = leaf.dimensions[dimension].stride;
    std::vector<Value> inner = addresses;
    for (Value& address : inner) address = address.element(term, leaf.dimensions[dimension].count);
    for_each_cell(leaf, dimension + 1, inner, body);
  });
}

void Access::copy(const Value& to, const Value& from, const tree::CType& type, std::string_view text) {
  if (!thread_) return builder_.give_up("a struct as a static initialiser");
  const Value target = frozen(to), source = frozen(from);
  for (const Leaf& leaf : layout_of(type)) {
    if (leaf.is_padding) continue;
    const std::vector<Value> starts{target.plus(leaf.offset), source.plus(leaf.offset)};
    const auto whole_target = whole_array(starts[0], leaf), whole_source = whole_array(starts[1], leaf);
    if (whole_target && whole_source && !objects_[whole_target->object].is_const) {
      add_targets(*whole_target, Targets(objects_.facts(*whole_source).targets));
      const Expr contents = objects_.variable(*whole_source, *thread_).read;
      builder_.assign(objects_.variable(*whole_target, *thread_).read, contents);
      continue;
    }
    for_each_cell(leaf, 0, starts,
                  [&](const auto& at) { store(at[0], *leaf.type, load(at[1], *leaf.type, text), text); });
  }
}

void Access::fill(const Value& to, const tree::CType& type, const Expr& byte, std::string_view text) {
  const Value target = frozen(to);
  const Expr pattern = frozen({converted(unsigned_type(1), byte)}).number;
  for (const Leaf& leaf : layout_of(type)) {
    const Expr bits = computed(Op::Multiply, converted(unsigned_type(leaf.type->size), pattern), 0x0101010101010101);
    const Value value = from_bits({bits}, *leaf.type), start = target.plus(leaf.offset);
    const auto whole = whole_array(start, leaf);
    if (whole && value.number.is_constant() && !objects_[whole->object].is_const) {
      objects_.add_targets(*whole, value.targets);
      const Expr variable = objects_.variable(*whole, *thread_).read;
      builder_.assign(variable, Expr::constant(variable.type(), value.number.value()));
    } else {
      for_each_cell(leaf, 0, {start}, [&](const auto& at) { store(at[0], *leaf.type, value, text); });
    }
  }
}

void Access::clear(ObjectId object) {
  for (Slot slot{object, 0}; slot.leaf < objects_[object].facts.size(); ++slot.leaf) {
    const Expr variable = objects_.variable(slot, *thread_).read;
    builder_.assign(variable, Expr::constant(variable.type(), 0));
  }
}

void Access::scramble(ObjectId object, Choice choice) {
  for (Slot slot{object, 0}; slot.leaf < objects_[object].facts.size(); ++slot.leaf) {
    if (objects_.leaf(slot).is_padding && !objects_.facts(slot).user) continue;
    const Variable variable = objects_.variable(slot, *thread_);
    if (variable.is_pointer && choice != Choice::Indeterminate) objects_.add_targets(slot, {{outside}});
    builder_.choose(variable.read, choice, variable.name, variable.is_bool ? std::optional(Range{0, 1}) : std::nullopt);
  }
}

void Access::clobber(const std::string& by, Choice choice, const Targets& given) {
  if (objects_.escaped().empty() || !builder_.has_room_for(by)) return;
  for (const Slot slot : objects_.escaped()) {
    const Object& object = objects_[slot.object];
    if (object.scope && object.thread != thread_) trust_.add(Trust::Kind::EscapedLocal, object.name);
    if (object.scope && !depths_.contains(*object.scope)) continue;
    if (const auto local = unseen.find(slot.object); local != unseen.end() && local->second == loop_depth) continue;
    // What has been stored there since it escaped escapes too.
    objects_.escape(Targets(objects_.facts(slot).targets), false);
    const Variable& variable = objects_.variable(slot, *thread_);
    const bool is_given = !object.scope && includes(given, slot.object);
    builder_.choose(variable.read, is_given ? Choice::Input : choice,
                    is_given ? std::string(by).append(": ").append(variable.name) : by,
                    variable.is_bool ? std::optional(Range{0, 1}) : std::nullopt);
  }
}

}  // namespace proviso::program
