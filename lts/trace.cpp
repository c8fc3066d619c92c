#include "lts/trace.hpp"

#include <algorithm>
#include <stdexcept>

namespace proviso::lts {

std::vector<ActionId> actions_of(const Trace& trace) {
  std::vector<ActionId> word;
  word.reserve(trace.size());
  for (const Step& step : trace) word.push_back(step.action);
  return word;
}

void add_watchers(const Network& network, Trace& trace) {
  const Buckets<ComponentId> participants = network.participants();
  std::vector<StateId> states(network.components.size());
  for (Step& step : trace) {
    std::ranges::sort(step.moves, {}, &Move::component);
    const std::vector<Move> given = step.moves;
    for (const ComponentId id : participants[step.action]) {
      if (states[id] == error_state || std::ranges::binary_search(given, id, {}, &Move::component)) continue;
      states[id] = network.components[id].lts->edges(states[id], step.action).front().target;
      step.moves.push_back({id, states[id]});
    }
    std::ranges::sort(step.moves, {}, &Move::component);
  }
}

Replay::Replay(const Network& network, std::optional<ComponentId> check)
    : network_(network), check_(check), participants_(network.participants()), states_(network.components.size()) {
  for (ComponentId id = 0; id < states_.size(); ++id) {
    if (network.components[id].guarded) machines_.emplace(id, guarded::Machine(*network.components[id].guarded));
  }
  if (!network.priority) return;
  const auto breadth = [&](ComponentId id) {
    return network.components[id].lts->edge_count() / network.components[id].lts->state_count();
  };
  std::vector<bool> proposes(states_.size());
  for (ActionId action = 0; action < network.actions->size(); ++action) {
    if (!participants_[action].empty()) proposes[std::ranges::min(participants_[action], {}, breadth)] = true;
  }
  for (ComponentId id = 0; id < states_.size(); ++id) {
    if (proposes[id] || network.components[id].lts->has_tau()) proposers_.push_back(id);
  }
}

bool Replay::is_present(ComponentId component) const {
  return !check_ || component == *check_ || !network_.components[component].is_property;
}

std::span<const Edge> Replay::edges(ComponentId component) const {
  if (states_[component] == error_state) return {};
  return network_.components[component].lts->edges(states_[component]);
}

bool Replay::offers(ComponentId component, ActionId action) const {
  if (network_.components[component].guarded) return machine(component).offers(action);
  return !Lts::with_action(edges(component), action).empty();
}

/// Moves the guarded components of a step: all of them, or none.
bool Replay::fire(const Step& step) {
  std::map<ComponentId, guarded::Machine> moved;
  for (const Move& move : step.moves) {
    if (!network_.components[move.component].guarded) continue;
    guarded::Machine& next = moved.emplace(move.component, machine(move.component)).first->second;
    const guarded::Command* command = move.firing ? next.take(*move.firing) : nullptr;
    if (command == nullptr || command->action != step.action || command->target != move.target) return false;
  }
  for (auto& [component, next] : moved) machines_.at(component) = std::move(next);
  return true;
}

bool Replay::can_step(ComponentId component, const std::function<bool(ActionId)>& wanted) const {
  return std::ranges::any_of(edges(component), [&](const Edge& edge) {
    const auto agrees = [&](ComponentId other) { return offers(other, edge.action); };
    return wanted(edge.action) && agrees(component) && std::ranges::all_of(participants_[edge.action], agrees);
  });
}

bool Replay::take(const Step& step) {
  if (ended_ || step.moves.empty() || step.action >= network_.actions->size()) return false;
  std::vector<ComponentId> expected;
  if (step.action == tau) expected.push_back(step.moves.front().component);
  for (const ComponentId component : participants_[step.action]) {
    if (is_present(component)) expected.push_back(component);
  }
  if (!std::ranges::equal(expected, step.moves, {}, {}, &Move::component)) return false;
  for (const Move& move : step.moves) {
    if (move.component >= states_.size() || !is_present(move.component)) return false;
    if (!std::ranges::binary_search(edges(move.component), Edge{step.action, move.target})) return false;
  }
  const auto preferred = [&](ActionId action) { return network_.priority->prefers(action); };
  const auto overrules = [&](ComponentId component) { return can_step(component, preferred); };
  if (network_.priority && !preferred(step.action) && std::ranges::any_of(proposers_, overrules)) return false;
  if (!fire(step)) return false;
  for (const Move& move : step.moves) {
    states_[move.component] = move.target;
    ended_ |= move.target == error_state && (!check_ || move.component == *check_);
  }
  return true;
}

bool Replay::take(const Trace& trace) {
  return std::ranges::all_of(trace, [&](const Step& step) { return take(step); });
}

bool Replay::is_stuck() const {
  for (ComponentId component = 0; component < states_.size() && !ended_; ++component) {
    if (can_step(component, [](ActionId) { return true; })) return false;
  }
  return true;
}

bool Replay::is_deadlocked() const {
  if (ended_ || !is_stuck()) return false;
  for (ComponentId component = 0; component < states_.size(); ++component) {
    const StateId end = network_.components[component].lts->end();
    if (end != no_state && states_[component] != end) return true;
  }
  return !network_.can_end();
}

void confirm_violation(const Network& network, ComponentId check, const Trace& trace) {
  Replay replay(network, network.priority ? std::nullopt : std::optional(check));
  if (!replay.take(trace) || replay.states()[check] != error_state) {
    throw std::logic_error("the trace found for " + network.components[check].name + " does not replay");
  }
}

void confirm_deadlock(const Network& network, const Trace& trace) {
  Replay replay(network);
  if (!replay.take(trace) || !replay.is_deadlocked()) throw std::logic_error("the trace to deadlock does not replay");
}

}  // namespace proviso::lts
