#include "lts/reduce/determinise.hpp"

#include <algorithm>

#include "lts/base/buckets.hpp"
#include "lts/reduce/bisimulation.hpp"
#include "lts/reduce/closure.hpp"

namespace proviso::lts {
namespace {

class Determiniser {
 public:
  Determiniser(const Lts& lts, bool keep_end, Budget& budget)
      : lts_(lts),
        keep_end_(keep_end),
        budget_(budget),
        position_(lts.alphabet()),
        of_single_(lts.state_count(), no_state) {}

  Lts run() {
    StateSet start{0};
    if (subset_of(start) == error_state) return failing_lts(lts_.alphabet());
    std::vector<StateSet> targets(lts_.alphabet().size() + 1);
    std::vector<ActionId> enabled;
    Lts::Rows rows;
    StateId end = no_state;
    for (StateId subset = 0; subset < subsets_.size(); ++subset) {
      if (keep_end_ && subsets_[subset] == StateSet{lts_.end()}) end = subset;
      Work work = 16;
      for (const StateId state : subsets_[subset]) {
        work += lts_.edges(state).size();
        for (const Edge& edge : lts_.edges(state)) {
          if (edge.action == tau) continue;
          StateSet& set = targets[position_[edge.action]];
          if (set.empty()) enabled.push_back(edge.action);
          if (set.empty() || set.back() != edge.target) set.push_back(edge.target);
        }
      }
      budget_.charge(work + enabled.size());
      if (!std::ranges::is_sorted(enabled)) std::ranges::sort(enabled);
      for (const ActionId action : enabled) {
        rows.add(action, subset_of(targets[position_[action]]));
        targets[position_[action]].clear();
      }
      enabled.clear();
      rows.close_state();
    }
    return rows.finish(lts_.alphabet(), end);
  }

 private:
  StateId subset_of(StateSet& states) {
    if (std::ranges::contains(states, error_state)) return error_state;
    const StateId single = states.size() == 1 ? states.front() : no_state;
    if (single != no_state && of_single_[single] != no_state) return of_single_[single];
    closure_.close(states, lts_);
    budget_.charge(8 + 2 * states.size());
    // A state with only silent steps adds nothing to a closed set, and leaving it out makes more sets equal.
    const auto is_passing = [&](StateId state) {
      return !keep_end_ && (lts_.edges(state).empty() || lts_.edges(state).back().action == tau);
    };
    StateId subset = error_state;
    if (states.back() != error_state) {
      std::erase_if(states, is_passing);
      subset = subsets_.number(states);
    }
    if (single != no_state) of_single_[single] = subset;
    return subset;
  }

  const Lts& lts_;
  bool keep_end_;
  Budget& budget_;
  AlphabetIndex position_;
  std::vector<StateId> of_single_;
  Closure closure_;
  SetNumbers subsets_;
};

std::vector<bool> states_that_can_fail(const Lts& lts) {
  const StateId error = lts.state_count();
  const Buckets<StateId> sources(error + 1, [&](const auto& put) {
    for (StateId state = 0; state < error; ++state) {
      for (const Edge& edge : lts.edges(state)) put(std::min(edge.target, error), state);
    }
  });
  std::vector<bool> can_fail(error);
  for (std::vector<StateId> open{error}; !open.empty();) {
    const std::span<const StateId> before = sources[open.back()];
    open.pop_back();
    for (const StateId state : before) {
      if (!can_fail[state]) open.push_back(state);
      can_fail[state] = true;
    }
  }
  return can_fail;
}

/// Sends what a deterministic LTS refuses to a state that allows everything, and likewise what can no longer fail.
Lts complete_with_sink(const Lts& lts, Budget& budget) {
  const StateId sink = lts.state_count();
  const std::vector<bool> can_fail = states_that_can_fail(lts);
  budget.charge(std::count(can_fail.begin(), can_fail.end(), true) * lts.alphabet().size());
  const auto kept = [&](StateId state) { return state == error_state || can_fail[state] ? state : sink; };
  return reachable_lts(sink + 1, kept(0), no_state, lts.alphabet(), [&](StateId state, const auto& emit) {
    std::span<const Edge> edges = state == sink ? std::span<const Edge>() : lts.edges(state);
    for (const ActionId action : lts.alphabet()) {
      const bool known = !edges.empty() && edges.front().action == action;
      emit(action, known ? kept(edges.front().target) : sink);
      if (known) edges = edges.subspan(1);
    }
  });
}

}  // namespace

Lts determinise(const Lts& lts, Budget& budget) { return Determiniser(lts, true, budget).run(); }

Lts minimal_traces(const Lts& lts, Budget& budget) { return minimise(Determiniser(lts, false, budget).run(), budget); }

Lts minimal_errors(const Lts& lts, Budget& budget) {
  Lts deterministic = Determiniser(lts, false, budget).run();
  if (deterministic.has_tau()) return deterministic;
  return minimise(complete_with_sink(deterministic, budget), budget);
}

}  // namespace proviso::lts
