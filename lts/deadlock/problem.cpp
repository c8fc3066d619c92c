#include "lts/deadlock/problem.hpp"

#include <algorithm>

namespace proviso::lts {

DeadlockProblem::DeadlockProblem(const Network& network)
    : network_(network), ended_(network.actions->size()), can_end_(network.can_end()) {
  const Buckets<ComponentId> participants = network.participants();
  const auto is_property = [&](ComponentId id) { return network.components[id].is_property; };
  const auto is_free = [&](ActionId action) { return std::ranges::all_of(participants[action], is_property); };
  for (ComponentId id = 0; id < network.components.size(); ++id) {
    const Lts& lts = *network.components[id].lts;
    if (!is_property(id) || lts.has_tau() || std::ranges::any_of(lts.alphabet(), is_free)) add_part(id);
  }
}

void DeadlockProblem::add_part(ComponentId component) {
  component_of_.push_back(component);
  const SharedLts& lts = parts_.emplace_back(network_.components[component].lts);
  const StateId end = can_end_ ? lts->end() : no_state;
  if (end == no_state && !lts->has_error()) return;
  const StateId failed = lts->state_count();
  Lts::Rows rows;
  for (StateId state = 0; state < failed; ++state) {
    for (const Edge& edge : lts->edges(state)) rows.add(edge.action, std::min(edge.target, failed));
    if (state == end) rows.add(ended_, end);
    rows.close_state();
  }
  if (lts->has_error()) {
    rows.add(tau, failed);
    rows.close_state();
  }
  parts_.back() = share(rows.finish(end == no_state ? lts->alphabet() : unite(lts->alphabet(), {ended_})));
}

bool DeadlockProblem::has_tireless_part() const {
  std::vector<std::uint32_t> knowers(action_count());
  for (const SharedLts& part : parts_) {
    for (const ActionId action : part->alphabet()) ++knowers[action];
  }
  const auto needs_no_partner = [&](const Edge& edge) { return knowers[edge.action] <= 1; };
  return std::ranges::any_of(parts_, [&](const SharedLts& part) {
    StateId state = 0;
    while (state < part->state_count() && std::ranges::any_of(part->edges(state), needs_no_partner)) ++state;
    return state == part->state_count();
  });
}

DeadlockProblem::Lifted DeadlockProblem::lift(Trace trace) {
  for (Step& step : trace) {
    for (Move& move : step.moves) move.component = component_of_[move.component];
  }
  add_watchers(network_, trace);
  const std::size_t known = parts_.size();
  for (const Step& step : trace) {
    for (const Move& move : step.moves) {
      if (move.target == error_state) add_part(move.component);
    }
  }
  if (parts_.size() > known) return {.has_more_parts = true};
  if (network_.priority && !Replay(network_).take(trace)) return {};
  confirm_deadlock(network_, trace);
  return {std::move(trace)};
}

}  // namespace proviso::lts
