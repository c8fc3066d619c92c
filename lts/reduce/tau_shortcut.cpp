#include "lts/reduce/tau_shortcut.hpp"

#include <algorithm>

namespace proviso::lts {

Lts shortcut_tau(Lts lts, Budget& budget) {
  for (StateId before = no_state; lts.has_tau() && lts.state_count() != before;) {
    before = lts.state_count();
    budget.charge(4 * lts.edge_count());
    const auto for_each_edge = [&](StateId state, const auto& visit) {
      for (const Edge& edge : lts.edges(state)) {
        if (edge != Edge{tau, state}) visit(edge.action, edge.target);
      }
    };
    const auto is_passed = [&](StateId state) {
      if (state == 0 || state == error_state || lts.edges(state).empty()) return false;
      const auto edges = lts.edges(state);
      return edges.back().action == tau && (edges.size() > 1 || edges.front().target != state);
    };
    lts = reachable_lts(before, 0, lts.end(), lts.alphabet(), [&](StateId state, const auto& emit) {
      for_each_edge(state, [&](ActionId action, StateId target) {
        if (is_passed(state) || !is_passed(target)) return emit(action, target);
        for_each_edge(target, [&](ActionId, StateId beyond) { emit(action, beyond); });
      });
    });
  }
  return lts;
}

}  // namespace proviso::lts
