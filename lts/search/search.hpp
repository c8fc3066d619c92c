#pragma once
#include <atomic>
#include <functional>
#include <optional>
#include <vector>

#include "lts/base/budget.hpp"
#include "lts/lts.hpp"
#include "lts/search/state_table.hpp"

namespace proviso::lts {

/// A run of a state space: `actions[i]` leads from `states[i]` to `states[i + 1]`.
struct Path {
  std::vector<std::vector<Chunk>> states;
  std::vector<ActionId> actions;
};

struct SearchGoals {
  bool error = false;
  bool deadlock = false;
  /// Keep every transition, for take_transitions().
  bool graph = false;
};

/// Breadth-first search, level by level, so what it finds is as near to the initial state as can be.
/// It advances in slices, and can be set aside between them.
class Search {
 public:
  struct FoundError {
    std::size_t source;
    Fault fault;
  };

  /// The space must outlive the search.
  template <StateSpace Space>
  Search(const Space& space, SearchGoals goals)
      : Search(
            space.initial(), [&space](const Chunk* state, Successors& out) { space.expand(state, out); },
            [&space](const Chunk* state) { return space.is_end(state); }, goals) {
    if constexpr (CommutingSpace<Space>) commutes_ = space.commutes() && !goals.graph;
  }

  /// Explores one slice, which ends early at the first error and at the first deadlock. Returns the work done.
  Work advance(unsigned threads);

  /// Advances until the space is exhausted or a goal is met.
  void run(Budget& budget);

  [[nodiscard]] bool is_exhausted() const { return exhausted_; }
  [[nodiscard]] const std::optional<FoundError>& error() const { return error_; }
  [[nodiscard]] const std::optional<std::size_t>& deadlock() const { return deadlock_; }
  [[nodiscard]] Progress progress() const;
  [[nodiscard]] const Chunk* state(std::size_t number) const { return table_[number]; }

  /// A shortest path to a state. No parent is stored: each is found again by expanding the level before.
  [[nodiscard]] Path path_to(std::size_t number) const;

  [[nodiscard]] std::vector<Transition> take_transitions();

 private:
  using Expand = std::function<void(const Chunk*, Successors&)>;
  using IsEnd = std::function<bool(const Chunk*)>;

  struct alignas(64) Worker {
    explicit Worker(std::size_t width) : batch(width) {}
    Successors batch;
    StateTable::Inserter inserter;
    std::size_t next = 0, last = 0;  // The states that it has taken and not yet expanded.
    std::uint64_t transitions = 0;
    Work work = 0;
    std::vector<StateId> sources;  // Of each successor in the batch, if the graph is kept.
    std::vector<Transition> graph;
    std::optional<FoundError> error;
    std::optional<std::size_t> deadlock;
    [[nodiscard]] bool is_busy() const { return next < last || batch.count != 0; }
  };

  Search(const std::vector<Chunk>& initial, Expand expand, IsEnd is_end, SearchGoals goals);
  void explore(Worker& worker, Work allowance);
  void fill_batch(Worker& worker);
  void note_unusual(Worker& worker, std::size_t number, bool has_successors);
  [[nodiscard]] bool flush(Worker& worker);
  [[nodiscard]] bool collect_findings();
  void next_level();
  [[nodiscard]] Chunk& arrival(std::size_t number) const;

  Expand expand_;
  IsEnd is_end_;
  SearchGoals goals_;
  std::size_t width_;
  StateTable table_;
  std::vector<Worker> workers_;
  /// Level d holds the states from levels_[d] up to levels_[d + 1]. The last level is being expanded.
  std::vector<std::size_t> levels_{0, 1};
  /// The step that found each state, from the level being expanded on.
  ChunkArray arrivals_;
  bool commutes_ = false;
  std::optional<FoundError> error_;
  std::optional<std::size_t> deadlock_;
  Work work_ = 0;
  bool exhausted_ = false;
  alignas(64) std::atomic<std::size_t> cursor_ = 0;
  alignas(64) std::atomic<bool> paused_ = false;
};

}  // namespace proviso::lts
