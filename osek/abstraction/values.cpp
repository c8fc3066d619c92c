#include "osek/abstraction/values.hpp"

#include <algorithm>

namespace proviso::osek {

using lts::guarded::Op;
using program::Intervals;

Values::Values(const System& system, const Precision& precision) : system_(system) {
  ranges_.number({1, 0});
  for (const auto& [id, setbacks] : precision.setbacks) {
    const std::size_t limit = precision.value_limit(system, id);
    if (limit == 0) continue;
    const std::uint32_t count = std::max<std::uint64_t>(system.program.variables[id].length, 1);
    slots_.emplace(id, Slots{static_cast<std::uint32_t>(owners_.size()), count, limit});
    owners_.resize(owners_.size() + count, id);
  }
}

Values::State Values::initial() {
  State state(owners_.size());
  for (const auto& entry : slots_) {
    const program::Variable& variable = system_.program.variables[entry.first];
    Intervals nothing;
    if (variable.storage != program::Storage::Local)
      std::ignore = update(state, {entry.first, variable.initial}, state, nothing, true);
  }
  return state;
}

void Values::forget(State& state, VariableId variable) const {
  const auto found = slots_.find(variable);
  if (found != slots_.end()) std::fill_n(state.begin() + found->second.first, found->second.count, 0);
}

Values::State Values::only(const State& state, std::span<const VariableId> variables) const {
  State part(state.size());
  for (const VariableId variable : variables) {
    const auto found = slots_.find(variable);
    if (found == slots_.end()) continue;
    std::copy_n(state.begin() + found->second.first, found->second.count, part.begin() + found->second.first);
  }
  return part;
}

std::size_t Values::count(VariableId variable) const {
  return follows(variable) ? slots_.at(variable).admitted.size() : 0;
}

Range Values::range(const State& state, VariableId variable, std::uint32_t slot) const {
  return state[slot] == 0 ? system_.ranges.values[variable] : ranges_[state[slot]];
}

Expr Values::narrowed(const Expr& expression, const State& state) const {
  return substitute(expression, [&](const Expr& variable) {
    const auto found = slots_.find(variable.id());
    if (found == slots_.end()) return variable;
    const program::Type type = variable.type();
    Expr known = variable;
    for (std::uint32_t cell = 0; cell < found->second.count; ++cell) {
      const Range& values = ranges_[state[found->second.first + cell]];
      if (values.size() == 1) {
        const Expr value = Expr::constant(type.element(), values.low);
        known =
            type.is_array() ? Expr::make(Op::Store, {known, Expr::constant({type.index_width}, cell), value}) : value;
      } else if (values.size() > 1 && !type.is_array()) {
        known = Expr::variable(variable.id(), type, values);
      }
    }
    return known;
  });
}

Expr Values::description(const State& state) const {
  Expr all;
  for (std::uint32_t slot = 0; slot < state.size(); ++slot) {
    if (state[slot] == 0) continue;
    Expr value = system_.read(owners_[slot]);
    if (const program::Type type = value.type(); type.is_array()) {
      value =
          Expr::make(Op::Select, {value, Expr::constant({type.index_width}, slot - slots_.at(owners_[slot]).first)});
    }
    const auto [low, high] = ranges_[state[slot]];
    all =
        all && at_most(Expr::constant(value.type(), low), value) && at_most(value, Expr::constant(value.type(), high));
  }
  return all;
}

/// Puts a variable in the place of each cell that the expression certainly reads.
Expr Values::with_cells(const Expr& expression, const State& state, Intervals& known) const {
  if (expression.operands().empty() || expression.type().is_array()) return expression;
  std::vector<Expr> operands;
  for (const Expr& operand : expression.operands()) operands.push_back(with_cells(operand, state, known));
  if (expression.op() == Op::Select) {
    const Range index = known.of(operands[1]);
    const auto found = expression[0].op() == Op::Variable ? slots_.find(expression[0].id()) : slots_.end();
    if (index.size() == 1 && found != slots_.end() && index.low < found->second.count) {
      const std::uint32_t slot = found->second.first + index.low;
      known.ranges.emplace(first_cell + slot, range(state, found->first, slot));
      return Expr::variable(first_cell + slot, expression.type(), expression.type().range());
    }
    if (index.size() == 1) operands[1] = Expr::constant(operands[1].type(), index.low);
  }
  return Expr::make(expression.op(), expression.type(), std::move(operands));
}

/// A followed variable of the expression that has more than one value, but few.
std::optional<VariableId> Values::open_among(const Expr& expression, const Intervals& known) const {
  if (expression.op() == Op::Variable && !expression.type().is_array() &&
      (expression.id() >= first_cell || follows(expression.id()))) {
    const Integer size = known.of(expression).size();
    if (size > 1 && size <= Precision::few_values) return expression.id();
  }
  for (const Expr& operand : expression.op() == Op::Select ? expression.operands().subspan(1) : expression.operands()) {
    if (const auto open = open_among(operand, known)) return open;
  }
  return std::nullopt;
}

void Values::take(const State& state, const Effect& effect, std::span<const VariableId> variables,
                  const std::function<void(const State&, State)>& go_on) {
  Intervals known;
  bool has_arrays = false;
  for (const VariableId id : variables) {
    const auto found = slots_.find(id);
    const bool is_array = system_.read(id).type().is_array();
    const bool is_known = !is_array && found != slots_.end();
    known.ranges.emplace_hint(known.ranges.end(), id,
                              is_known ? range(state, id, found->second.first) : system_.ranges.values[id]);
    has_arrays = has_arrays || is_array;
  }
  const auto selects = [](const program::Update& update) { return update.value.op() == Op::Select; };
  work_out(state, effect, std::move(known), has_arrays || std::ranges::any_of(effect.updates, selects), go_on);
}

void Values::work_out(const State& state, const Effect& effect, Intervals known, bool has_arrays,
                      const std::function<void(const State&, State)>& go_on) {
  const auto resolved = [&](const Expr& expression) {
    return has_arrays ? with_cells(expression, state, known) : expression;
  };
  const Expr guard = resolved(effect.guard);
  if (!known.assume(guard)) return;
  std::optional<VariableId> open = known.of(guard).low == 0 ? open_among(guard, known) : std::nullopt;
  for (const auto& [variable, value] : effect.updates) {
    if (open || !follows(variable)) continue;
    if (value.type().is_integer()) open = open_among(resolved(value), known);
    for (std::size_t i = 1; !open && value.op() == Op::Store && i < 3; ++i)
      open = open_among(resolved(value[i]), known);
  }
  if (open) {
    const Range values = known.ranges.at(*open);
    for (Integer value = values.low; value <= values.high; ++value) {
      known.ranges[*open] = {value, value};
      work_out(state, effect, known, has_arrays, go_on);
    }
    return;
  }

  State before = state;
  for (const auto& [id, values] : known.ranges) {
    const VariableId variable = id >= first_cell ? owners_[id - first_cell] : id;
    const auto found = slots_.find(variable);
    if (found == slots_.end() || (id < first_cell && system_.read(id).type().is_array())) continue;
    const std::uint32_t slot = id >= first_cell ? id - first_cell : found->second.first;
    if (values != range(state, variable, slot) && !admit(before, variable, slot - found->second.first, values)) return;
  }
  State after = before;
  const auto is_made = [&](const program::Update& one) { return update(after, one, before, known, has_arrays); };
  if (std::ranges::all_of(effect.updates, is_made)) go_on(before, std::move(after));
}

bool Values::update(State& after, const program::Update& update, const State& before, Intervals& known,
                    bool has_arrays) {
  const auto& [variable, value] = update;
  if (!follows(variable)) return true;
  const auto range_of = [&](const Expr& part) { return known.of(has_arrays ? with_cells(part, before, known) : part); };
  if (value.type().is_integer()) return admit(after, variable, 0, range_of(value));
  const Slots& slots = slots_.at(variable);
  const bool is_one_cell = value.op() == Op::Store && value[0].op() == Op::Variable && value[0].id() == variable;
  const Range cells = is_one_cell ? range_of(value[1]) : Range{0, slots.count};
  for (Integer cell = cells.low; cell <= std::min<Integer>(cells.high, slots.count - 1); ++cell) {
    const Expr index = Expr::constant({value.type().index_width}, cell);
    const Range stored = range_of(is_one_cell ? value[2] : Expr::make(Op::Select, {value, index}));
    const bool is_certain = !is_one_cell || cells.size() == 1;
    if (!admit(after, variable, cell,
               is_certain ? stored : program::hull(stored, range(before, variable, slots.first + cell))))
      return false;
  }
  return true;
}

// An interval that is once followed always is, and one that is once refused too, so a step has the same successors each
// time.
bool Values::admit(State& state, VariableId variable, std::uint32_t cell, Range range) {
  const Range& all = system_.ranges.values[variable];
  if (!range.meets(all)) return false;
  range = {std::max(range.low, all.low), std::min(range.high, all.high)};
  Slots& slots = slots_.at(variable);
  std::uint32_t& number = state[slots.first + cell] = range == all ? 0 : ranges_.number(range);
  if (number == 0 || slots.admitted.contains(number)) return true;
  if (slots.admitted.size() < slots.limit) {
    slots.admitted.insert(number);
  } else {
    number = 0;
    overflowed_.insert(variable);
  }
  return true;
}

}  // namespace proviso::osek
