#pragma once
#include <algorithm>
#include <vector>

#include "lts/base/budget.hpp"
#include "lts/lts.hpp"

namespace proviso::lts {

/// Goes down and up the sorted `states`, and drops each that `settles`, which may depend on those dropped before.
/// A sweep reads a breadth-first graph in order, so many sweeps cost less than one depth-first search; but nothing
/// bounds their number, so this gives up once they have visited each state a few times on average.
template <class Settles>
void sweep(std::vector<StateId>& states, const Settles& settles, Budget& budget) {
  const std::size_t most_visits = 8 * states.size();
  for (std::size_t visits = 0, before = 0; states.size() != before && visits < most_visits; visits += before) {
    before = states.size();
    budget.charge(before);
    std::ranges::reverse(states);
    std::size_t kept = 0;
    for (const StateId state : states) {
      if (!settles(state)) states[kept++] = state;
    }
    states.resize(kept);
  }
}

}  // namespace proviso::lts
