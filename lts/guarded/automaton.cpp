#include "lts/guarded/automaton.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

namespace proviso::lts::guarded {
namespace {

void sort_commands(Location& location) { std::ranges::stable_sort(location.commands, {}, &Command::action); }

}  // namespace

std::vector<Expr> Automaton::initial_values() const {
  std::vector<Expr> values;
  values.reserve(variables.size());
  for (const Variable& variable : variables) values.push_back(variable.initial);
  return values;
}

void Automaton::keep_reachable(StateId initial) {
  std::vector<StateId> number(locations.size(), no_state), order{initial};
  number[initial] = 0;
  std::vector<Location> kept;
  for (std::size_t next = 0; next < order.size(); ++next) {
    Location& location = kept.emplace_back(std::move(locations[order[next]]));
    for (Command& command : location.commands) {
      if (command.target == error_state) continue;
      if (number[command.target] == no_state) {
        number[command.target] = order.size();
        order.push_back(command.target);
      }
      command.target = number[command.target];
    }
    sort_commands(location);
  }
  locations = std::move(kept);
  if (end != no_state) end = number[end];
}

const Command* Machine::take(const Firing& firing) {
  if (location_ == error_state || firing.command >= automaton_->locations[location_].commands.size()) return nullptr;
  const Command& command = automaton_->locations[location_].commands[firing.command];
  if (firing.inputs.size() != command.inputs.size()) return nullptr;
  for (std::size_t i = 0; i < command.inputs.size(); ++i) {
    const Expr& input = automaton_->variables[command.inputs[i]].read;
    if (!input.range().holds({firing.inputs[i], firing.inputs[i]})) return nullptr;
    values_[input.id()] = Expr::constant(input.type(), firing.inputs[i]);
  }
  if (!evaluate(command.guard, values_).is_true()) return nullptr;
  indices_.clear();
  for (const Expr& index : command.indices) indices_.push_back(evaluate(index, values_).value());
  std::vector<Expr> next = values_;
  for (const Update& update : command.updates) {
    next[update.variable] = evaluate(update.value, values_);
    if (!automaton_->variables[update.variable].read.range().holds(next[update.variable].range())) return nullptr;
  }
  values_ = std::move(next);
  location_ = command.target;
  return &command;
}

bool Machine::offers(ActionId action) const {
  return location_ != error_state &&
         std::ranges::any_of(automaton_->locations[location_].commands, [&](const Command& command) {
           return command.action == action && evaluate(command.offered, values_).is_true();
         });
}

Lts skeleton(const Automaton& automaton) {
  Lts::Rows rows;
  for (const Location& location : automaton.locations) {
    for (const Command& command : location.commands) rows.add(command.action, command.target);
    rows.close_state();
  }
  return rows.finish(automaton.alphabet, automaton.end);
}

Automaton with_state_variable(const Lts& lts) {
  const Range states{0, lts.state_count() - 1};
  const auto number = [](StateId state) { return Expr::constant(int32, state); };
  const Expr now = Expr::variable(0, int32, states), next = Expr::variable(1, int32, states);
  // One command takes all edges with the same action, except those into ERROR, which have another.
  std::map<Edge, std::pair<std::vector<Expr>, std::vector<Expr>>> sources_and_steps;
  for (StateId state = 0; state < lts.state_count(); ++state) {
    const Expr is_here = equal(now, number(state));
    for (const Edge& edge : lts.edges(state)) {
      const bool fails = edge.target == error_state;
      auto& [sources, steps] = sources_and_steps[{edge.action, fails ? error_state : 0}];
      sources.push_back(is_here);
      steps.push_back(fails ? is_here : is_here && equal(next, number(edge.target)));
    }
  }
  Automaton automaton{{{"state", now, number(0)}, {"next", next, number(0)}}, {{}}, lts.alphabet()};
  for (auto& [edge, conditions] : sources_and_steps) {
    automaton.locations.front().commands.push_back({edge.action,
                                                    edge.target,
                                                    {1},
                                                    Expr::make(Op::Or, conditions.second),
                                                    {{0, next}},
                                                    Expr::make(Op::Or, conditions.first)});
  }
  return automaton;
}

Automaton map_actions(const Automaton& automaton, const std::function<void(ActionId, std::vector<ActionId>&)>& images) {
  const AlphabetIndex position(automaton.alphabet);
  std::vector<std::vector<ActionId>> image{{tau}};
  std::vector<ActionId> all;
  for (const ActionId action : automaton.alphabet) {
    images(action, image.emplace_back());
    all.append_range(image.back());
  }
  Automaton mapped = automaton;
  mapped.alphabet = make_alphabet(std::move(all));
  for (Location& location : mapped.locations) {
    for (const Command& command : std::exchange(location.commands, {})) {
      for (const ActionId action : image[position[command.action]]) {
        Command& copy = location.commands.emplace_back(command);
        copy.action = action;
        if (action == tau && command.action != tau) copy.written = command.action;
      }
    }
    sort_commands(location);
  }
  mapped.families.clear();
  for (const Family& family : automaton.families) {
    for (const ActionId action : image[position[family.action]]) {
      if (action != tau) mapped.families.push_back({action, family.ranges, family.offset});
    }
  }
  return mapped;
}

Automaton complete_with_error(Automaton automaton) {
  for (Location& location : automaton.locations) {
    std::vector<Command> refusals;
    for (const ActionId action : automaton.alphabet) {
      Expr refused;
      for (const Command& command : std::ranges::equal_range(location.commands, action, {}, &Command::action)) {
        refused = refused && !command.offered;
      }
      if (refused.is_false()) continue;
      refusals.push_back({.action = action, .target = error_state, .guard = refused, .offered = refused});
    }
    location.commands.append_range(refusals);
    sort_commands(location);
  }
  automaton.end = no_state;
  return automaton;
}

std::string fill_wildcards(std::string_view name, std::span<const Integer> indices) {
  std::string filled(name);
  for (auto index = indices.rbegin(); index != indices.rend(); ++index) {
    filled.replace(filled.rfind(wildcard), wildcard.size(), fmt::to_string(*index));
  }
  return filled;
}

}  // namespace proviso::lts::guarded
