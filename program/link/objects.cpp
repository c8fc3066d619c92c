#include "program/link/objects.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace proviso::program {

const std::shared_ptr<const Layout>& Objects::layout(const tree::CType& type) {
  std::shared_ptr<const Layout>& known = layouts_[&type];
  if (!known) known = std::make_shared<Layout>(layout_of(type));
  return known;
}

ObjectId Objects::add(Object object, const tree::CType& type, bool in_small_pieces) {
  constexpr std::int64_t cells_in_a_piece = 512;
  constexpr std::size_t most_objects = 1'000'000;
  static_assert(most_objects < 1 << object_bits);
  if (objects_.size() == most_objects) {
    throw lts::InputError(
        fmt::format("with all calls in line, the program has more variables than the limit of {}", most_objects));
  }
  object.size = type.size;
  object.layout = in_small_pieces ? std::make_shared<Layout>(in_pieces(*layout(type), cells_in_a_piece)) : layout(type);
  object.facts.resize(object.layout->size());
  objects_.push_back(std::move(object));
  return objects_.size() - 1;
}

void Objects::start_round() {
  has_learned_ = false;
  variables_.clear();
  exposures_.clear();
  for (Object& object : objects_) {
    for (Object::Facts& known : object.facts) known.variable.reset();
  }
}

const Variable& Objects::variable(Slot slot, ThreadId thread) {
  const Object& object = objects_[slot.object];
  Object::Facts& known = facts(slot);
  if (known.user.value_or(object.scope ? object.thread : thread) != thread && !known.is_shared) {
    if (object.is_const && !object.is_undefined) {
      known.variable.reset();
    } else {
      has_learned_ = known.is_shared = true;
    }
  }
  known.user = thread;
  if (known.variable) return variables_[*known.variable];

  const Leaf& cells = leaf(slot);
  Type type = machine_type(*cells.type);
  if (cells.is_array()) type.index_width = index_type.width;
  Expr initial = Expr::constant(type, 0);
  for (const auto& [index, value] : known.initial) {
    const Expr element = Expr::constant(type.element(), value);
    if (element.is_false()) continue;
    initial = cells.is_array() ? Expr::make(Op::Store, {initial, Expr::constant(index_type, index), element}) : element;
  }
  known.variable = variables_.size();
  exposures_.push_back(object.is_unaddressed || object.is_const ? Exposure::Unaddressed : Exposure::Any);
  return variables_.emplace_back(Variable{.name = object.name.empty() ? "" : object.name + cells.path,
                                          .read = Expr::variable(*known.variable, type, type.range()),
                                          .initial = initial,
                                          .storage = known.is_shared ? Storage::Shared
                                                     : object.scope  ? Storage::Local
                                                                     : Storage::Private,
                                          .length = static_cast<std::uint64_t>(cells.is_array() ? cells.cells() : 0),
                                          .is_pointer = cells.type->is_pointer(),
                                          .is_atomic = cells.type->is_atomic || object.is_const,
                                          .place = object.place,
                                          .is_const = object.is_const,
                                          .is_bool = cells.type->kind == tree::CType::Kind::Bool});
}

Expr Objects::temporary(Type type, bool is_pointer) {
  exposures_.push_back(Exposure::Temporary);
  const Expr read = Expr::variable(variables_.size(), type, type.range());
  variables_.push_back({.read = read, .initial = Expr::constant(type, 0), .is_pointer = is_pointer});
  return read;
}

bool Objects::reads_only(const Expr& expression, Exposure most) const {
  if (expression.op() == Op::Variable) return exposures_[expression.id()] <= most;
  return std::ranges::all_of(variables_of(expression), [&](VariableId id) { return exposures_[id] <= most; });
}

void Objects::count_lives(ObjectId local) {
  Object& object = objects_[local];
  if (object.generation) return;
  object.generation = add({.place = object.place}, record_type);
  counted_.emplace(*object.scope, local);
  has_learned_ = true;
}

std::vector<ObjectId> Objects::counted_in(Scope scope) const {
  std::vector<ObjectId> locals;
  for (auto [at, end] = counted_.equal_range(scope); at != end; ++at) locals.push_back(at->second);
  return locals;
}

void Objects::escape(const Targets& targets, bool is_read_only) {
  std::vector<std::pair<Target, bool>> pending;
  pending.reserve(targets.size());
  for (const Target& target : targets) pending.emplace_back(target, is_read_only);
  for (std::set<std::pair<Slot, bool>> seen; !pending.empty();) {
    const auto [target, stays] = pending.back();
    pending.pop_back();
    Object& object = objects_[target.object];
    if (object.function != nullptr && object.function->body) escaped_functions_.insert(object.name);
    if (object.facts.empty()) continue;
    for (const std::uint32_t number : leaves_within(*object.layout, target.begin, target.end)) {
      const Slot slot{target.object, number};
      const Leaf& cells = leaf(slot);
      if (cells.is_padding || !target.covers(cells)) continue;
      if (!seen.emplace(slot, stays).second) continue;
      for (const Target& further : facts(slot).targets) pending.emplace_back(further, false);
      if (stays || object.is_const || object.is_undefined) continue;
      has_learned_ |= escaped_.insert(slot).second;
      if (cells.type->is_pointer()) add_targets(slot, {{outside}});
    }
  }
}

}  // namespace proviso::program
