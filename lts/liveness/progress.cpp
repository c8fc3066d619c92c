#include "lts/liveness/progress.hpp"

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "lts/liveness/sweep.hpp"
#include "lts/reduce/components.hpp"

namespace proviso::lts {

ProgressProperty default_progress(const Network& network) {
  Alphabet actions = network.all_actions();
  std::erase_if(actions, [&](ActionId action) { return network.actions->is_hidden(action); });
  return {.actions = std::move(actions), .needs_all = true};
}

TerminalSets::TerminalSets(const StateGraph& graph, Budget& budget)
    : graph_(graph), last_seen_(graph.network().actions->size() + 1, no_state) {
  if (!graph.is_complete() || graph.reaches_error() || !find_only_set(budget)) find_all_sets(budget);
}

void TerminalSets::note_actions(StateId state, std::vector<ActionId>& actions) {
  const StateId component = component_[state];
  for (const Edge& edge : graph_.edges(state)) {
    StateId& seen = last_seen_[std::min<std::size_t>(edge.action, last_seen_.size() - 1)];
    if (seen != component) actions.push_back(edge.action);
    seen = component;
  }
}

bool TerminalSets::find_only_set(Budget& budget) {
  const StateId pivot = graph_.state_count() - 1;
  std::vector<std::uint8_t> is_marked(graph_.state_count());
  std::vector<StateId> states(pivot - StateGraph::initial);
  std::ranges::iota(states, StateGraph::initial);
  is_marked[pivot] = 1;
  const auto reaches_pivot = [&](StateId state) {
    for (const Edge& edge : graph_.edges(state)) is_marked[state] |= is_marked[edge.target];
    return is_marked[state] != 0;
  };
  sweep(states, reaches_pivot, budget);
  if (!states.empty()) return false;

  // The set is what the pivot reaches, which is everything as soon as the initial state is among it.
  component_.assign(graph_.state_count(), 0);
  component_[pivot] = 1;
  states = {pivot};
  for (std::size_t next = 0; next < states.size() && component_[StateGraph::initial] == 0; ++next) {
    budget.charge(1 + graph_.edges(states[next]).size());
    for (const Edge& edge : graph_.edges(states[next])) {
      if (component_[edge.target] == 0) states.push_back(edge.target);
      component_[edge.target] = 1;
    }
  }
  if (component_[StateGraph::initial] == 1) std::fill(component_.begin() + StateGraph::initial, component_.end(), 1);
  std::vector<ActionId> actions;
  for (StateId state = StateGraph::initial; state <= pivot; ++state) {
    if (component_[state] == 1) note_actions(state, actions);
  }
  sets_.push_back({std::ranges::min(states), make_alphabet(std::move(actions))});
  return true;
}

void TerminalSets::find_all_sets(Budget& budget) {
  budget.charge(4 * graph_.edge_count());
  StrongComponents components =
      strong_components(graph_.state_count(), [&](StateId state) { return graph_.edges(state); });
  component_ = std::move(components.of);
  std::vector<bool> is_terminal(components.count, true);
  StateId error_rank = no_state;  // ERROR is as near as a new state would have been.
  for (StateId state = StateGraph::initial, newest = state; state < graph_.state_count(); ++state) {
    bool stays = !graph_.edges(state).empty();
    for (const Edge& edge : graph_.edges(state)) {
      stays &= component_[edge.target] == component_[state];
      newest = std::max(newest, edge.target);
      if (edge.target == StateGraph::error) error_rank = std::min(error_rank, newest);
    }
    if (!stays) is_terminal[component_[state]] = false;
  }
  const Buckets<StateId> members(components.count, [&](const auto& put) {
    for (StateId state = 0; state < graph_.state_count(); ++state) {
      if (is_terminal[component_[state]]) put(component_[state], state);
    }
  });

  boost::unordered_flat_set<Alphabet> known;
  const auto add_set_entered_at = [&](StateId entry) {
    const StateId component = component_[entry];
    if (!is_terminal[component] || members[component].front() != entry) return;
    std::vector<ActionId> actions;
    for (const StateId state : members[component]) note_actions(state, actions);
    if (const auto [set, is_new] = known.insert(make_alphabet(actions)); is_new) sets_.push_back({entry, *set});
  };
  for (StateId state = StateGraph::initial; state < graph_.state_count(); ++state) {
    add_set_entered_at(state);
    if (state == error_rank) add_set_entered_at(StateGraph::error);
  }
}

Lasso TerminalSets::lasso_into(const Set& set, const std::optional<Alphabet>& condition, Budget& budget) const {
  std::vector<Edge> prefix;
  if (set.entry != StateGraph::initial) {
    prefix = shortest_path(
        graph_, StateGraph::initial, [](Edge) { return true; }, [&](Edge edge) { return edge.target == set.entry; },
        budget);
  }
  bool lacks_condition = condition.has_value();
  const auto is_condition = [&](Edge edge) { return condition && contains(*condition, edge.action); };
  const std::vector<Edge> cycle = cycle_through(
      graph_, component_, set.entry, [&] { return lacks_condition; }, is_condition,
      [&](Edge edge) { lacks_condition &= !is_condition(edge); }, budget);
  Lasso lasso{graph_.trace_of(StateGraph::initial, prefix), graph_.trace_of(set.entry, cycle)};
  confirm_lasso(graph_.network(), lasso, lasso.cycle.empty());
  return lasso;
}

std::optional<Lasso> TerminalSets::starvation(const ProgressProperty& property, Budget& budget) {
  for (Set& set : sets_) {
    budget.charge(1 + property.actions.size());
    const std::size_t recurring = intersect(property.actions, set.recurring).size();
    if (property.needs_all ? recurring == property.actions.size() : recurring != 0) continue;
    if (property.condition && intersect(*property.condition, set.recurring).empty()) continue;
    if (!property.condition && !set.lasso) set.lasso = lasso_into(set, std::nullopt, budget);
    Lasso lasso = property.condition ? lasso_into(set, property.condition, budget) : *set.lasso;
    lasso.starved = subtract(property.actions, set.recurring);
    return lasso;
  }
  return std::nullopt;
}

}  // namespace proviso::lts
