#include "lts/simulator.hpp"

#include <algorithm>
#include <set>

namespace proviso::lts {

Simulator::Simulator(const Network& network, std::optional<ComponentId> check)
    : network_(network), check_(check), states_(network.components.size()), refusals_(network.actions->size()) {
  participants_ = {refusals_.size(), [&](const auto& put) {
                     for (ComponentId id = 0; id < states_.size(); ++id) {
                       if (!is_present(id)) continue;
                       for (const ActionId action : network.components[id].lts->alphabet()) put(action, id);
                     }
                   }};
  for (ActionId action = 0; action < refusals_.size(); ++action) refusals_[action] = participants_[action].size();
  for (ComponentId id = 0; id < states_.size(); ++id) count_offers(id, 1);
}

bool Simulator::is_present(ComponentId component) const {
  return !check_ || component == *check_ || !network_.components[component].is_property;
}

std::span<const Edge> Simulator::edges(ComponentId component) const {
  const bool is_gone = states_[component] == error_state || !is_present(component);
  return is_gone ? std::span<const Edge>() : network_.components[component].lts->edges(states_[component]);
}

void Simulator::count_offers(ComponentId component, int change) {
  Alphabet switched;
  std::optional<ActionId> last;
  for (const Edge& edge : edges(component)) {
    if (std::exchange(last, edge.action) == edge.action) continue;
    if (edge.action == tau && change > 0) {
      with_tau_.insert(component);
    } else if (edge.action == tau) {
      with_tau_.erase(component);
    } else {
      refusals_[edge.action] -= change;
      if (refusals_[edge.action] == (change > 0 ? 0U : 1U)) switched.push_back(edge.action);
    }
  }
  if (switched.empty()) return;
  // All at once, since each single change would shift the rest of the set.
  if (change > 0) return offered_.insert(boost::container::ordered_unique_range, switched.begin(), switched.end());
  const auto end = offered_.upper_bound(switched.back());
  const auto is_refused = [&](ActionId action) { return refusals_[action] != 0; };
  offered_.erase(std::remove_if(offered_.lower_bound(switched.front()), end, is_refused), end);
}

void Simulator::move(ComponentId component, StateId target) {
  if (states_[component] == target) return;
  count_offers(component, -1);
  states_[component] = target;
  count_offers(component, 1);
}

bool Simulator::has_failed() const {
  return !trace_.empty() && std::ranges::any_of(trace_.back().moves, [&](const Move& move) {
    return move.target == error_state && (!check_ || move.component == *check_);
  });
}

Alphabet Simulator::enabled() const {
  Alphabet actions;
  if (has_failed()) return actions;
  if (!with_tau_.empty()) actions.push_back(tau);
  actions.append_range(offered_);
  const auto is_preferred = [&](ActionId action) { return network_.priority->prefers(action); };
  if (network_.priority && std::ranges::any_of(actions, is_preferred))
    std::erase_if(actions, std::not_fn(is_preferred));
  return actions;
}

std::vector<Step> Simulator::ways(ActionId action, std::size_t most) const {
  std::vector<Step> steps;
  if (action == tau) {
    for (const ComponentId id : with_tau_) {
      for (const Edge& edge : Lts::with_action(edges(id), tau)) {
        if (steps.size() < most) steps.push_back({tau, {{id, edge.target}}});
      }
    }
    return steps;
  }
  steps.push_back({action});
  for (const ComponentId id : participants_[action]) {
    const std::span<const Edge> choices = Lts::with_action(edges(id), action);
    const std::size_t before = steps.size();
    for (const Edge& edge : choices.subspan(1)) {
      for (std::size_t i = 0; i < before && steps.size() < most; ++i) {
        steps.emplace_back(Step(steps[i])).moves.push_back({id, edge.target});
      }
    }
    for (std::size_t i = 0; i < before; ++i) steps[i].moves.push_back({id, choices.front().target});
  }
  return steps;
}

std::optional<Step> Simulator::random_step(std::mt19937_64& random) const {
  // Not a standard distribution, since those differ between libraries, and a seed must mean one run everywhere.
  const auto pick = [&](const auto& among) { return *(among.begin() + random() % among.size()); };
  const Alphabet actions = enabled();
  if (actions.empty()) return std::nullopt;
  Step step{pick(actions)};
  const auto add = [&](ComponentId id) {
    step.moves.push_back({id, pick(Lts::with_action(edges(id), step.action)).target});
  };
  if (step.action == tau) add(pick(with_tau_));
  std::ranges::for_each(participants_[step.action], add);
  return step;
}

void Simulator::take(Step step) {
  for (const Move& next : step.moves) {
    left_.push_back(states_[next.component]);
    move(next.component, next.target);
  }
  trace_.push_back(std::move(step));
}

void Simulator::back() {
  const std::vector<Move>& moves = trace_.back().moves;
  for (auto last = moves.rbegin(); last != moves.rend(); ++last) {
    move(last->component, left_.back());
    left_.pop_back();
  }
  trace_.pop_back();
}

std::pair<std::size_t, bool> Simulator::follow(const Script& script, Budget& budget) {
  constexpr std::size_t most_ways = 1 << 20;
  const std::size_t start = trace_.size();
  // Runs multiply only where there is a choice, so only those places need remembering.
  std::set<std::pair<std::size_t, std::vector<StateId>>> forks;
  const auto choices = [&](std::size_t index) {
    std::vector<Step> steps;
    for (const ActionId action : index < script.length ? enabled() : Alphabet()) {
      if (!script.allows_action(index, action)) continue;
      std::vector<Step> all = ways(action, most_ways);
      if (all.size() == most_ways) throw Stopped("one step of the trace can happen in too many ways");
      budget.charge(all.size());
      for (Step& step : all) {
        if (script.allows_step(index, step)) steps.push_back(std::move(step));
      }
    }
    if (steps.size() > 1 && !forks.emplace(index, states_).second) steps.clear();
    std::ranges::reverse(steps);
    return steps;
  };
  std::size_t furthest = 0;
  if (script.length == 0) return {0, script.accepts()};
  for (std::vector<std::vector<Step>> open{choices(0)}; !open.empty();) {
    if (open.back().empty()) {
      open.pop_back();
      if (trace_.size() > start) back();
      continue;
    }
    take(std::move(open.back().back()));
    open.back().pop_back();
    furthest = std::max(furthest, open.size());
    if (open.size() == script.length && script.accepts()) return {furthest, true};
    open.push_back(choices(open.size()));
  }
  return {furthest, false};
}

}  // namespace proviso::lts
