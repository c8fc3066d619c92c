#pragma once
#include <concepts>
#include <cstdint>
#include <vector>

#include "lts/actions.hpp"

namespace proviso::lts {

/// States are packed into a fixed number of these.
using Chunk = std::uint64_t;

/// A step into ERROR, and the part of the state space that took it.
struct Fault {
  ActionId action;
  std::uint32_t part;
};

/// The buffer into which a state space writes successors. The arrays are longer than `count`.
struct Successors {
  explicit Successors(std::size_t state_width) : width(state_width) {}

  std::size_t width;
  std::size_t count = 0;
  std::vector<Chunk> states;
  std::vector<ActionId> actions;
  std::vector<Fault> faults;
  /// Only for a CommutingSpace: the number of the step to each successor, that of the step into the state being
  /// expanded, and the number of successors that were left out because they are found elsewhere.
  std::vector<std::uint32_t> steps;
  std::uint32_t arrival = 0;
  std::size_t left_out = 0;
  std::vector<Chunk> scratch;

  [[nodiscard]] Chunk* state(std::size_t index) { return states.data() + index * width; }

  void make_room(std::size_t more) {
    if (count + more > actions.size()) grow(2 * (count + more));
  }

  [[gnu::noinline]] void grow(std::size_t size) {
    states.resize(size * width);
    steps.resize(size);
    actions.resize(size);
  }

  /// Adds a successor, and returns where to write it.
  [[nodiscard]] Chunk* add(ActionId action) {
    make_room(1);
    actions[count] = action;
    return state(count++);
  }

  /// Drops the successors from `first` on for which `keep(index)` is false. Entries before `count` are those kept.
  template <class Keep>
  void filter(std::size_t first, const Keep& keep) {
    const std::size_t last = count;
    count = first;
    for (std::size_t index = first; index < last; ++index) {
      if (!keep(index)) continue;
      for (std::size_t i = 0; i < width; ++i) state(count)[i] = state(index)[i];
      actions[count++] = actions[index];
    }
  }

  void clear() {
    count = left_out = 0;
    faults.clear();
  }
};

/// What the search explores. `expand` appends to the buffer, and is called from several threads at once.
/// `is_end` is asked only of states with no way on, and tells termination from deadlock.
template <class Space>
concept StateSpace = requires(const Space space, const Chunk* state, Successors& successors) {
  { space.initial() } -> std::same_as<std::vector<Chunk>>;
  space.expand(state, successors);
  { space.is_end(state) } -> std::same_as<bool>;
};

/// A space that, if `commutes()`, numbers its steps and heeds Successors::arrival.
///
/// Say that a state was first reached by step a, and that b commutes with a. Then b was possible before a too, and
/// leads to a state, no deeper than this one, from which a gives the same successor. So b's successor need not be
/// looked up here, as long as the deferring ends somewhere: it does if it only goes to steps with higher numbers.
/// Every state is still found, at its true depth, and every transition is counted. If b leads to ERROR,
/// it did so one level earlier too.
template <class Space>
concept CommutingSpace = StateSpace<Space> && requires(const Space space) {
  { space.commutes() } -> std::same_as<bool>;
};

}  // namespace proviso::lts
