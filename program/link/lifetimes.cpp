// A local is one object however often it comes to life. If a pointer to it can outlast it, it also gets a generation,
// which changes when a life ends. Each pointer to it carries, as its tag, the generation in which it was made.
#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "program/link/access.hpp"

namespace proviso::program {
namespace {

/// The tag is the generation plus one. An address that comes straight from a name has none.
constexpr Integer tag_unit = Integer{1} << (offset_bits + object_bits);
constexpr Integer generations = (Integer{1} << (address_type.width - offset_bits - object_bits)) - 1;

}  // namespace

void Access::enter(Scope scope) { depths_.emplace(scope, depths_.size()); }

void Access::leave(Scope scope) {
  std::ignore = end_lives(scope);
  depths_.erase(scope);
}

bool Access::exists(const Object& object) const {
  return !object.scope || object.thread != thread_ || depths_.contains(*object.scope);
}

void Access::add_targets(Slot holder, const Targets& targets) {
  const auto depth_of = [&](const Object& object) -> std::optional<std::size_t> {
    const auto open = object.scope ? depths_.find(*object.scope) : depths_.end();
    return open == depths_.end() ? std::nullopt : std::optional(open->second);
  };
  const auto holder_depth = depth_of(objects_[holder.object]);
  for (const Target& target : targets) {
    if (!objects_[target.object].scope) continue;
    const auto depth = depth_of(objects_[target.object]);
    if (depth == 0U && !options_.is_scheduled) continue;  // Nothing runs after it.
    if (!holder_depth || !depth || *holder_depth < *depth) objects_.count_lives(target.object);
  }
  objects_.add_targets(holder, targets);
}

Expr Access::generation_of(const Object& local) { return frozen(load_record(*local.generation)).number; }

Value Access::tagged(Value address) {
  if (!address.number.is_constant()) return address;
  const Integer number = address.number.value() >> offset_bits;
  if (!includes(address.targets, number) || !objects_[number].generation) return address;
  const Expr tag = computed(Op::Multiply, converted(address_type, generation_of(objects_[number])), tag_unit);
  address.number = computed(Op::Add, tag, address.number.value() + tag_unit);
  return address;
}

Value Access::checked_alive(Value address, std::string_view text) {
  const auto has_tag = [&](const Target& target) {
    const Object& object = objects_[target.object];
    if (object.scope && object.thread != thread_) objects_.count_lives(target.object);
    return object.generation && !address.number.is_constant();
  };
  const Expr tag = computed(Op::Divide, address.number, tag_unit);
  if (std::ranges::count_if(address.targets, has_tag) != 0) {
    address.number = computed(Op::BitAnd, address.number, tag_unit - 1);
  }
  std::vector<Expr> conditions;
  ObjectId last = hardware;
  for (const Target& target : address.targets) {
    const Object& local = objects_[target.object];
    if (std::exchange(last, target.object) == target.object || (exists(local) && !has_tag(target))) continue;
    const Expr is_current =
        exists(local)
            ? !is_nonzero(tag) || equal(tag, computed(Op::Add, converted(address_type, generation_of(local)), 1))
            : Expr::truth(false);
    conditions.push_back(!lies_in(address.number, addresses_near(target.object)) || is_current);
  }
  if (conditions.empty()) return address;
  Expr is_alive = Expr::make(Op::And, conditions);
  if (options_.is_scheduled && includes(address.targets, outside)) {
    // What comes from undefined code may be any number, and so only seem stale. A failure then proves nothing.
    const Expr is_foreign = objects_.temporary(unsigned_type(1), false);
    builder_.choose(is_foreign, Choice::Approximation,
                    "whether a pointer comes from undefined code or from a local that is gone", Range{0, 1});
    is_alive = is_alive || is_nonzero(is_foreign);
  }
  builder_.check(is_alive, Hazard::Lifetime, one_line(text));
  return address;
}

Access::Generations Access::end_lives(Scope scope) {
  Generations before;
  if (!builder_.is_reachable()) return before;
  const Place place = builder_.place;
  if (options_.is_open) builder_.place = {};  // A path does not list closing braces.
  for (const ObjectId id : objects_.counted_in(scope)) {
    const Object& local = objects_[id];
    builder_.add({.text = fmt::format("the life of {} ends", local.name)});
    before.emplace_back(*local.generation, generation_of(local));
    const Expr variable = objects_.variable({*local.generation, 0}, *thread_).read;
    if (options_.is_scheduled) {
      // Whichever life a pointer outlasts, some run changes the generation at the end of that one alone.
      builder_.choose(variable, Choice::Indeterminate, {}, Range{0, 1});
    } else {
      builder_.assign(variable, computed(Op::Remainder, computed(Op::Add, before.back().second, 1), generations));
    }
  }
  builder_.place = place;
  return before;
}

void Access::call_at_end(Statement call) {
  Generations before;
  for (const auto& [scope, depth] : depths_) std::ranges::copy(end_lives(scope), std::back_inserter(before));
  builder_.add(std::move(call));
  for (const auto& [record, generation] : before) store_record(record, generation);
}

}  // namespace proviso::program
