#pragma once
#include <algorithm>
#include <stdexcept>
#include <vector>

#include "lts/base/budget.hpp"
#include "lts/trace.hpp"

namespace proviso::lts {

/// A run that breaks a progress property or an assertion.
struct Lasso {
  Trace trace;
  /// Repeats for ever. Empty if the run ends after `trace`, or if `trace` alone breaks the assertion.
  Trace cycle;
  Alphabet starved;
};

/// Throws std::logic_error unless the trace replays, and the cycle comes back to where it starts. A run that is said
/// to end must have no way on.
void confirm_lasso(const Network& network, const Lasso& lasso, bool ends);

/// A shortest path from `source` whose last edge `is_wanted`, by edges that `is_allowed`. There must be one.
template <class Graph, class Allowed, class Wanted>
[[nodiscard]] std::vector<Edge> shortest_path(const Graph& graph, StateId source, const Allowed& is_allowed,
                                              const Wanted& is_wanted, Budget& budget) {
  struct Visit {
    Edge edge;
    StateId parent;
  };
  std::vector<bool> seen(graph.state_count());
  seen[source] = true;
  std::vector<Visit> visits{{{tau, source}, no_state}};
  for (StateId next = 0; next < visits.size(); ++next) {
    const auto edges = graph.edges(visits[next].edge.target);
    budget.charge(1 + edges.size());
    for (const Edge& edge : edges) {
      if (!is_allowed(edge)) continue;
      if (is_wanted(edge)) {
        std::vector<Edge> path{edge};
        for (StateId at = next; at != 0; at = visits[at].parent) path.push_back(visits[at].edge);
        std::ranges::reverse(path);
        return path;
      }
      if (!seen[edge.target]) visits.push_back({edge, next});
      seen[edge.target] = true;
    }
  }
  throw std::logic_error("a path that must exist was not found");
}

/// A cycle through `source` within its strongly connected component. While `is_open()`, it goes on to the nearest
/// edge that `is_wanted`; `passed` is told of every edge that it takes.
template <class Graph, class Open, class Wanted, class Passed>
[[nodiscard]] std::vector<Edge> cycle_through(const Graph& graph, const std::vector<StateId>& component, StateId source,
                                              const Open& is_open, const Wanted& is_wanted, const Passed& passed,
                                              Budget& budget) {
  std::vector<Edge> cycle;
  const auto go_to = [&](const auto& goal) {
    const auto stays = [&](Edge edge) { return component[edge.target] == component[source]; };
    for (const Edge& edge : shortest_path(graph, cycle.empty() ? source : cycle.back().target, stays, goal, budget)) {
      passed(cycle.emplace_back(edge));
    }
  };
  while (is_open()) go_to(is_wanted);
  if (cycle.empty() || cycle.back().target != source) go_to([&](Edge edge) { return edge.target == source; });
  return cycle;
}

}  // namespace proviso::lts
