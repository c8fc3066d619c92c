#pragma once
#include <algorithm>
#include <vector>

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "lts/base/budget.hpp"
#include "lts/lts.hpp"

namespace proviso::lts {

/// Sorted states. ERROR, if present, is last.
using StateSet = std::vector<StateId>;

/// Closes sets of states under silent steps, with no allocation once it is warm.
class Closure {
 public:
  /// Adds to `states` all that `silent(state, emit)` leads to from them, and sorts them.
  template <class Silent>
  void close(StateSet& states, const Silent& silent) {
    ++round_;
    std::erase_if(states, [&](StateId state) { return !visit(state); });
    for (std::size_t next = 0; next < states.size(); ++next) {
      if (states[next] == error_state) continue;
      silent(states[next], [&](StateId target) {
        if (visit(target)) states.push_back(target);
      });
    }
    std::sort(states.begin(), states.end());
  }

  void close(StateSet& states, const Lts& lts) {
    close(states, [&](StateId state, const auto& emit) {
      for (const Edge& edge : lts.edges(state)) {
        if (edge.action != tau) break;
        emit(edge.target);
      }
    });
  }

 private:
  bool visit(StateId state) {
    const StateId slot = state + 1;  // ERROR wraps to 0.
    if (slot >= visited_.size()) visited_.resize(2 * std::size_t{slot} + 1);
    return std::exchange(visited_[slot], round_) != round_;
  }

  std::vector<std::uint64_t> visited_;
  std::uint64_t round_ = 0;
};

/// Numbers distinct sets of states in the order of their arrival.
class SetNumbers {
 public:
  StateId number(const StateSet& set) {
    const auto [entry, is_new] = numbers_.try_emplace(set, sets_.size());
    if (is_new) sets_.emplace_back(set.begin(), set.end());
    return entry->second;
  }
  [[nodiscard]] const StateSet& operator[](StateId number) const { return sets_[number]; }
  [[nodiscard]] std::size_t size() const { return sets_.size(); }

 private:
  boost::unordered_flat_map<StateSet, StateId> numbers_;
  std::vector<StateSet> sets_;
};

}  // namespace proviso::lts
