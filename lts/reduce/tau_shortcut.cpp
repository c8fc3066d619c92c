#include "lts/reduce/tau_shortcut.hpp"

#include <algorithm>
#include <utility>

#include "lts/reduce/components.hpp"

namespace proviso::lts {

namespace {

bool is_passed(const Lts& lts, StateId state) {
  if (state == 0 || state == error_state || lts.edges(state).empty()) return false;
  const auto edges = lts.edges(state);
  return edges.back().action == tau && (edges.size() > 1 || edges.front().target != state);
}

/// A round takes only the first state off a chain. Unless passed states form a cycle, the rounds go on until none is
/// left, so then whole chains can go at once.
Lts without_chains(Lts lts) {
  const StrongComponents order = strong_components(lts.state_count(), [&](StateId state) {
    return is_passed(lts, state) ? lts.edges(state) : std::span<const Edge>();
  });
  if (order.count != lts.state_count()) return lts;
  std::vector<StateId> last_first(order.count), exit(order.count);
  for (StateId state = 0; state < order.count; ++state) last_first[order.of[state]] = state;
  const auto exit_of = [&](StateId state) { return state == error_state ? state : exit[state]; };
  for (const StateId state : last_first) {
    const bool is_link = is_passed(lts, state) && lts.edges(state).size() == 1;
    exit[state] = is_link ? exit_of(lts.edges(state).front().target) : state;
  }
  return reachable_lts(order.count, 0, lts.end(), lts.alphabet(), [&](StateId state, const auto& emit) {
    for (const Edge& edge : lts.edges(state)) emit(edge.action, exit_of(edge.target));
  });
}

}  // namespace

Lts shortcut_tau(Lts lts, Budget& budget) {
  if (lts.has_tau()) lts = without_chains(std::move(lts));
  for (StateId before = no_state; lts.has_tau() && lts.state_count() != before;) {
    before = lts.state_count();
    budget.charge(4 * lts.edge_count());
    const auto for_each_edge = [&](StateId state, const auto& visit) {
      for (const Edge& edge : lts.edges(state)) {
        if (edge != Edge{tau, state}) visit(edge.action, edge.target);
      }
    };
    lts = reachable_lts(before, 0, lts.end(), lts.alphabet(), [&](StateId state, const auto& emit) {
      for_each_edge(state, [&](ActionId action, StateId target) {
        if (is_passed(lts, state) || !is_passed(lts, target)) return emit(action, target);
        for_each_edge(target, [&](ActionId, StateId beyond) { emit(action, beyond); });
      });
    });
  }
  return lts;
}

}  // namespace proviso::lts
