#include "agreason/sync_graph.hpp"

#include <algorithm>

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

namespace proviso::agreason {

SyncGraph::SyncGraph(const Lemmas& lemmas, std::span<const LemmaId> members) : lemmas_(lemmas) {
  for (const LemmaId member : members) add(member);
}

void SyncGraph::add(LemmaId member) {
  for (const ActionId action : lemmas_.lts(member).alphabet()) knowing_[action].push_back(member);
  ++size_;
}

void SyncGraph::remove(LemmaId member) {
  for (const ActionId action : lemmas_.lts(member).alphabet()) {
    auto& members = knowing_[action];
    members.erase(std::find(members.begin(), members.end(), member));
  }
  --size_;
}

std::span<const LemmaId> SyncGraph::knowing(ActionId action) const {
  const auto found = knowing_.find(action);
  if (found == knowing_.end()) return {};
  return {found->second.data(), found->second.size()};
}

void SyncGraph::spread(std::span<const LemmaId> start, const std::function<bool(LemmaId)>& closed,
                       const std::function<bool(LemmaId)>& visit) const {
  std::vector<LemmaId> queue(start.begin(), start.end());
  boost::unordered_flat_set<LemmaId> seen(start.begin(), start.end());
  boost::unordered_flat_set<ActionId> crossed;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const ActionId action : lemmas_.lts(queue[next]).alphabet()) {
      if (!crossed.insert(action).second) continue;
      for (const LemmaId member : knowing(action)) {
        if (closed(member) || !seen.insert(member).second) continue;
        if (!visit(member)) return;
        queue.push_back(member);
      }
    }
  }
}

void order_by_structure(const Lemmas& lemmas, std::vector<LemmaId>& goal_first) {
  constexpr int refinements = 4;
  const auto mix = [](std::size_t a, std::size_t b) { return boost::hash_value(std::pair(a, b)); };
  const SyncGraph graph(lemmas, goal_first);
  boost::unordered_flat_map<LemmaId, std::pair<std::size_t, std::size_t>> place;  // Distance and colour.
  for (const LemmaId id : goal_first) place[id] = {goal_first.size(), 0};
  place[goal_first.front()].first = 0;
  boost::unordered_flat_map<ActionId, std::size_t> colours;
  for (std::vector<LemmaId> queue{goal_first.front()}; !queue.empty();) {
    for (const LemmaId id : std::exchange(queue, {})) {
      for (const ActionId action : lemmas.lts(id).alphabet()) {
        if (!colours.emplace(action, 0).second) continue;
        for (const LemmaId other : graph.knowing(action)) {
          if (place[other].first != goal_first.size()) continue;
          place[other].first = place[id].first + 1;
          queue.push_back(other);
        }
      }
    }
  }
  // The first steps of a component tell it from one that is the same but for where it starts.
  for (const LemmaId id : goal_first) {
    const Lts& lts = lemmas.lts(id);
    place[id].second = mix(mix(place[id].first, lts.state_count()), lts.edge_count());
    for (const lts::Edge& edge : lts.edges(0))
      colours[edge.action] += mix(place[id].second, edge.target == lts::error_state ? 1 : 0);
  }
  for (int round = 0; round < refinements; ++round) {
    for (const LemmaId id : goal_first) {
      for (const ActionId action : lemmas.lts(id).alphabet()) colours[action] += mix(place[id].second, round);
    }
    for (const LemmaId id : goal_first) {
      for (const ActionId action : lemmas.lts(id).alphabet()) place[id].second += mix(colours[action], round);
    }
  }
  std::ranges::stable_sort(goal_first, {}, [&](LemmaId id) { return place.find(id)->second; });
}

}  // namespace proviso::agreason
