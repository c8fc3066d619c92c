#include "lts/deadlock/failures.hpp"

#include "lts/reduce/closure.hpp"
#include "lts/reduce/partition.hpp"

namespace proviso::lts {
namespace {

class Normaliser {
 public:
  Normaliser(const Lts& lts, Budget& budget) : lts_(lts), budget_(budget), of_single_(lts.state_count(), no_state) {}

  Lts run() {
    StateSet start{0};
    std::ignore = state_of(start);
    for (StateId subset = 0; subset < subsets_.size(); ++subset) {
      const StateId state = state_of_subset_[subset];
      const std::vector<Alphabet> least = least_offers(subsets_[subset]);
      const std::vector<Edge> edges = edges_of(subset);
      for (const Edge& edge : edges) transitions_.push_back({state, edge.action, edge.target});
      if (least.empty()) transitions_.push_back({state, tau, state});
      for (const Alphabet& offered : least) {
        if (offered.size() == edges.size()) continue;
        const StateId settled = count_++;
        transitions_.push_back({state, tau, settled});
        for (const Edge& edge : edges) {
          if (contains(offered, edge.action)) transitions_.push_back({settled, edge.action, edge.target});
        }
        budget_.charge(4 * edges.size());
      }
    }
    return lts_from(std::move(transitions_), count_, 0, no_state, lts_.alphabet());
  }

 private:
  StateId state_of(StateSet& states) {
    const StateId single = states.size() == 1 ? states.front() : no_state;
    if (single != no_state && of_single_[single] != no_state) return of_single_[single];
    closure_.close(states, lts_);
    budget_.charge(8 + 4 * states.size());
    // A state with only silent steps adds no trace and no refusal, and leaving it out makes more sets equal.
    std::erase_if(states,
                  [&](StateId state) { return !is_stable(lts_, state) && lts_.edges(state).back().action == tau; });
    const StateId subset = subsets_.number(states);
    if (subset == state_of_subset_.size()) state_of_subset_.push_back(count_++);
    if (single != no_state) of_single_[single] = state_of_subset_[subset];
    return state_of_subset_[subset];
  }

  std::vector<Edge> edges_of(StateId subset) {
    std::vector<Edge> visible, merged;
    for (const StateId state : subsets_[subset]) {
      std::ranges::copy_if(lts_.edges(state), std::back_inserter(visible),
                           [](Edge edge) { return edge.action != tau; });
    }
    budget_.charge(16 + 3 * visible.size());
    std::ranges::sort(visible);
    StateSet targets;
    for (auto edge = visible.begin(); edge != visible.end();) {
      const ActionId action = edge->action;
      for (targets.clear(); edge != visible.end() && edge->action == action; ++edge) {
        if (targets.empty() || targets.back() != edge->target) targets.push_back(edge->target);
      }
      merged.push_back({action, state_of(targets)});
    }
    return merged;
  }

  std::vector<Alphabet> least_offers(const StateSet& states) {
    std::vector<Alphabet> least;
    for (const StateId state : states) {
      if (!is_stable(lts_, state)) continue;
      budget_.charge(4 + least.size());
      Alphabet offered = offers(lts_, state);
      if (std::ranges::any_of(least, [&](const Alphabet& known) { return std::ranges::includes(offered, known); }))
        continue;
      std::erase_if(least, [&](const Alphabet& known) { return std::ranges::includes(known, offered); });
      least.push_back(std::move(offered));
    }
    return least;
  }

  const Lts& lts_;
  Budget& budget_;
  Closure closure_;
  SetNumbers subsets_;
  std::vector<StateId> of_single_, state_of_subset_;
  StateId count_ = 0;
  std::vector<Transition> transitions_;
};

}  // namespace

Alphabet offers(const Lts& lts, StateId state) {
  std::vector<ActionId> actions;
  actions.reserve(lts.edges(state).size());
  for (const Edge& edge : lts.edges(state)) actions.push_back(edge.action);
  return make_alphabet(std::move(actions));
}

Lts minimal_failures(const Lts& lts, Budget& budget) {
  const Lts normal = Normaliser(lts, budget).run();
  const Partition partition = strong_partition(normal, budget);
  std::vector<StateId> member(partition.count);
  for (StateId state = 0; state < normal.state_count(); ++state) member[partition.block[state]] = state;
  return reachable_lts(partition.count, partition.block[0], no_state, lts.alphabet(),
                       [&](StateId block, const auto& emit) {
                         for (const Edge& edge : normal.edges(member[block]))
                           emit(edge.action, partition.block[edge.target]);
                       });
}

}  // namespace proviso::lts
