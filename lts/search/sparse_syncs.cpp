#include "lts/search/sparse_syncs.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace proviso::lts {
namespace {

/// Calls `visit(state, rank)` once for each action that each state offers. Tau has the rank 0.
template <class Visit>
void for_each_offer(const Lts& lts, const Visit& visit) {
  const AlphabetIndex rank(lts.alphabet());
  for (StateId state = 0; state < lts.state_count(); ++state) {
    for (ActionId previous = no_state; const Edge& edge : lts.edges(state)) {
      if (std::exchange(previous, edge.action) != edge.action) visit(state, rank[edge.action]);
    }
  }
}

}  // namespace

std::optional<SparseSyncs> SparseSyncs::if_cheaper(std::span<const Lts* const> parts, const SyncTables& tables) {
  // In the time that one word of a row takes.
  constexpr double cost_of_start = 32, cost_of_part = 2, cost_of_offer = 8;
  double cost = cost_of_start + cost_of_part * parts.size();
  if (cost >= tables.words) return std::nullopt;

  struct Leader {
    std::uint32_t part = 0;
    double share_of_states = std::numeric_limits<double>::infinity();
  };
  std::vector<Leader> leaders(tables.syncs.size());
  const auto for_each_role = [&](std::uint32_t part, const auto& visit) {
    const std::vector<std::uint32_t>& syncs = tables.syncs_of_part[part];
    for (std::size_t rank = 0; rank < syncs.size(); ++rank) {
      if (syncs[rank] != no_state) visit(rank, syncs[rank]);
    }
  };
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    std::vector<double> offers(tables.syncs_of_part[part].size());
    for_each_offer(*parts[part], [&](StateId, std::size_t rank) { ++offers[rank]; });
    for_each_role(part, [&](std::size_t rank, std::uint32_t sync) {
      const double share = offers[rank] / parts[part]->state_count();
      if (share < leaders[sync].share_of_states) leaders[sync] = {part, share};
    });
  }
  for (const Leader& leader : leaders) cost += cost_of_offer * leader.share_of_states;
  if (cost >= tables.words) return std::nullopt;

  SparseSyncs sparse;
  sparse.led_.reserve(parts.size());
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    sparse.led_.emplace_back(parts[part]->state_count(), [&](const auto& put) {
      for_each_offer(*parts[part], [&](StateId state, std::size_t rank) {
        const std::uint32_t sync = tables.syncs_of_part[part][rank];
        if (leaders[sync].part == part) put(state, sync);
      });
    });
  }
  sparse.followers_ = {leaders.size(), [&](const auto& put) {
                         for (std::uint32_t part = 0; part < parts.size(); ++part) {
                           for_each_role(part, [&](std::size_t, std::uint32_t sync) {
                             if (leaders[sync].part != part) put(sync, part);
                           });
                         }
                       }};
  return sparse;
}

void SparseSyncs::find_enabled(std::span<const Lts* const> parts, const SyncTables& tables, const Chunk* state,
                               std::vector<Chunk>& enabled) const {
  enabled.clear();
  for (std::uint32_t leader = 0; leader < parts.size(); ++leader) {
    for (const std::uint32_t sync : led_[leader][tables.fields[leader].read(state)]) {
      const auto agrees = [&](std::uint32_t part) {
        return std::ranges::binary_search(parts[part]->edges(tables.fields[part].read(state)),
                                          tables.syncs[sync].action, {}, &Edge::action);
      };
      if (std::ranges::all_of(followers_[sync], agrees)) enabled.push_back(sync);
    }
  }
}

}  // namespace proviso::lts
