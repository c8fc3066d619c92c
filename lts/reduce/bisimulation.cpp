#include "lts/reduce/bisimulation.hpp"

#include "lts/base/buckets.hpp"
#include "lts/reduce/closure.hpp"
#include "lts/reduce/components.hpp"
#include "lts/reduce/partition.hpp"
#include "lts/reduce/weak_rounds.hpp"

namespace proviso::lts {
namespace {

/// One state for each block, numbered as the blocks are, without tau loops. Nothing here depends on the initial
/// state, so the partitions of such graphs can be chained. END becomes a loop on an action of its own.
Lts collapse(const Lts& lts, const Partition& partition) {
  constexpr ActionId ended = no_state;
  const Buckets<StateId> members(partition.count, [&](const auto& put) {
    for (StateId state = 0; state < lts.state_count(); ++state) put(partition.block[state], state);
  });
  Lts::Rows rows;
  for (StateId block = 0; block < partition.count; ++block) {
    for (const StateId state : members[block]) {
      for (const Edge& edge : lts.edges(state)) {
        const StateId target = edge.target == error_state ? error_state : partition.block[edge.target];
        if (edge.action != tau || target != block) rows.add(edge.action, target);
      }
      if (state == lts.end()) rows.add(ended, block);
    }
    rows.close_state();
  }
  return rows.finish({});
}

/// Weak steps as single edges, so that strong bisimulation of the result is weak bisimulation of the original.
/// Only the `wanted` states get edges.
Lts saturate(const Lts& lts, const std::vector<bool>& wanted, Budget& budget) {
  Closure closure;
  Lts::Rows rows;
  std::vector<Edge> visible;
  StateSet silent, targets;
  for (StateId state = 0; state < lts.state_count(); ++state) {
    silent.assign(wanted[state] ? 1 : 0, state);
    closure.close(silent, lts);
    budget.charge(silent.size());
    visible.clear();
    for (const StateId via : silent) {
      rows.add(tau, via);
      if (via == error_state) continue;
      std::ranges::copy_if(lts.edges(via), std::back_inserter(visible), [](Edge edge) { return edge.action != tau; });
    }
    std::ranges::sort(visible);
    for (auto edge = visible.begin(); edge != visible.end();) {
      const ActionId action = edge->action;
      for (targets.clear(); edge != visible.end() && edge->action == action; ++edge) targets.push_back(edge->target);
      closure.close(targets, lts);
      budget.charge(4 * targets.size());
      for (const StateId target : targets) rows.add(action, target);
    }
    rows.close_state();
  }
  return rows.finish({});
}

void merge_blocks(Partition& partition, const Partition& of_blocks) {
  for (StateId& block : partition.block) block = of_blocks.block[block];
  partition.count = of_blocks.count;
}

/// Refines `start` to the end, in a graph without tau cycles. Saturation can square the number of edges, so it comes
/// last: branching bisimulation is finer than weak bisimulation, needs no saturation, and nearly always removes as
/// much.
Partition finish_by_saturation(const Lts& graph, const Partition& start, Budget& budget) {
  Partition partition = branching_partition(graph, budget, start);
  const Lts smaller = collapse(graph, partition);
  if (!smaller.has_tau()) return partition;
  Partition coarse{std::vector<StateId>(partition.count), start.count};
  for (StateId state = 0; state < graph.state_count(); ++state)
    coarse.block[partition.block[state]] = start.block[state];
  const Lts saturated = saturate(smaller, shares_block(coarse), budget);
  merge_blocks(partition, strong_partition(saturated, budget, std::move(coarse)));
  return partition;
}

Partition weak_partition(const Lts& lts, Budget& budget) {
  if (lts.is_deterministic() && lts.end() == no_state) return strong_partition(lts, budget);
  StrongComponents cycles = strong_components(lts.state_count(), [&](StateId state) { return lts.edges(state, tau); });
  Partition partition{std::move(cycles.of), cycles.count};
  const Lts graph = collapse(lts, partition);
  const WeakRounds rounds = refine_in_weak_rounds(graph, budget);
  merge_blocks(partition, rounds.is_final ? rounds.partition : finish_by_saturation(graph, rounds.partition, budget));
  return partition;
}

bool has_tau_loop(const Lts& lts) {
  for (StateId state = 0; lts.has_tau() && state < lts.state_count(); ++state) {
    if (std::ranges::binary_search(lts.edges(state), Edge{tau, state})) return true;
  }
  return false;
}

}  // namespace

Lts minimise(const Lts& lts, Budget& budget) {
  const Partition partition = weak_partition(lts, budget);
  if (partition.count == lts.state_count() && !has_tau_loop(lts)) return lts;
  const Lts graph = collapse(lts, partition);
  const StateId end = lts.end() == no_state ? no_state : partition.block[lts.end()];
  return reachable_lts(partition.count, partition.block[0], end, lts.alphabet(), [&](StateId block, const auto& emit) {
    if (block == end) return;
    for (const Edge& edge : graph.edges(block)) emit(edge.action, edge.target);
  });
}

}  // namespace proviso::lts
