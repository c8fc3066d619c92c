#include "lts/liveness/progress.hpp"

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "lts/reduce/components.hpp"

namespace proviso::lts {

ProgressProperty default_progress(const Network& network) {
  Alphabet actions = network.all_actions();
  std::erase_if(actions, [&](ActionId action) { return network.actions->is_hidden(action); });
  return {.actions = std::move(actions), .needs_all = true};
}

TerminalSets::TerminalSets(const StateGraph& graph, Budget& budget) : graph_(graph) {
  budget.charge(2 * graph.edge_count());
  StrongComponents components =
      strong_components(graph.state_count(), [&](StateId state) { return graph.edges(state); });
  component_ = std::move(components.of);
  std::vector<bool> is_terminal(components.count, true);
  StateId error_rank = no_state;  // ERROR is as near as a new state would have been.
  for (StateId state = StateGraph::initial, newest = state; state < graph.state_count(); ++state) {
    bool stays = !graph.edges(state).empty();
    for (const Edge& edge : graph.edges(state)) {
      stays &= component_[edge.target] == component_[state];
      newest = std::max(newest, edge.target);
      if (edge.target == StateGraph::error) error_rank = std::min(error_rank, newest);
    }
    if (!stays) is_terminal[component_[state]] = false;
  }
  const Buckets<StateId> members(components.count, [&](const auto& put) {
    for (StateId state = 0; state < graph.state_count(); ++state) {
      if (is_terminal[component_[state]]) put(component_[state], state);
    }
  });

  const auto last_action = static_cast<ActionId>(graph.network().actions->size());
  std::vector<StateId> seen_in(last_action + 1, no_state);
  boost::unordered_flat_set<Alphabet> known;
  const auto add_set_entered_at = [&](StateId entry) {
    const StateId component = component_[entry];
    if (!is_terminal[component] || members[component].front() != entry) return;
    std::vector<ActionId> actions;
    for (const StateId state : members[component]) {
      for (const Edge& edge : graph.edges(state)) {
        StateId& seen = seen_in[std::min(edge.action, last_action)];
        if (seen != component) actions.push_back(edge.action);
        seen = component;
      }
    }
    if (const auto [set, is_new] = known.insert(make_alphabet(actions)); is_new) sets_.push_back({entry, *set});
  };
  for (StateId state = StateGraph::initial; state < graph.state_count(); ++state) {
    add_set_entered_at(state);
    if (state == error_rank) add_set_entered_at(StateGraph::error);
  }
}

std::optional<Lasso> TerminalSets::starvation(const ProgressProperty& property, Budget& budget) const {
  for (const Set& set : sets_) {
    budget.charge(1 + property.actions.size());
    const std::size_t recurring = intersect(property.actions, set.recurring).size();
    if (property.needs_all ? recurring == property.actions.size() : recurring != 0) continue;
    if (property.condition && intersect(*property.condition, set.recurring).empty()) continue;

    std::vector<Edge> prefix;
    if (set.entry != StateGraph::initial) {
      prefix = shortest_path(
          graph_, StateGraph::initial, [](Edge) { return true; }, [&](Edge edge) { return edge.target == set.entry; },
          budget);
    }
    bool lacks_condition = property.condition.has_value();
    const auto is_condition = [&](Edge edge) {
      return property.condition && contains(*property.condition, edge.action);
    };
    const std::vector<Edge> cycle = cycle_through(
        graph_, component_, set.entry, [&] { return lacks_condition; }, is_condition,
        [&](Edge edge) { lacks_condition &= !is_condition(edge); }, budget);
    Lasso lasso{graph_.trace_of(StateGraph::initial, prefix), graph_.trace_of(set.entry, cycle),
                subtract(property.actions, set.recurring)};
    confirm_lasso(graph_.network(), lasso, lasso.cycle.empty());
    return lasso;
  }
  return std::nullopt;
}

}  // namespace proviso::lts
