#pragma once
#include <span>
#include <vector>

#include "lts/liveness/formula.hpp"
#include "lts/search/product.hpp"

namespace proviso::lts {

/// A network's states and transitions, numbered breadth-first and kept, so that every question about infinite runs
/// is answered from one exploration. Where a run ends, in a deadlock, END or ERROR, it loops on `idle`.
/// So a state has no edges only while it is not expanded, and what is found in a part of the graph is in the whole.
class StateGraph {
 public:
  static constexpr StateId error = 0;
  static constexpr StateId initial = 1;

  /// The network must outlive the graph.
  explicit StateGraph(const Network& network);

  /// Expands some more states, and returns the work done.
  Work advance();

  [[nodiscard]] const Network& network() const { return network_; }
  [[nodiscard]] bool is_complete() const { return expanded() == state_count(); }
  [[nodiscard]] bool reaches_error() const { return reaches_error_; }
  [[nodiscard]] StateId state_count() const { return table_.size() + 1; }
  [[nodiscard]] std::size_t edge_count() const { return first_.back(); }
  [[nodiscard]] std::span<const Edge> edges(StateId state) const {
    if (state >= expanded()) return {};
    return {all_edges() + first_[state], all_edges() + first_[state + 1]};
  }

  /// The steps behind a path, without the idle ones.
  [[nodiscard]] Trace trace_of(StateId source, std::span<const Edge> path) const;

 private:
  [[nodiscard]] StateId expanded() const { return first_.size() - 1; }
  [[nodiscard]] Edge* all_edges() const { return reinterpret_cast<Edge*>(edges_.data()); }
  void make_room(std::size_t edge_count);
  void expand_batch();

  const Network& network_;
  Product product_;
  /// State n of the graph is state n - 1 of the table.
  StateTable table_;
  StateTable::Inserter inserter_;
  Successors batch_;
  std::vector<std::uint32_t> first_{0, 1};
  ChunkArray edges_;
  bool reaches_error_ = false;
};

}  // namespace proviso::lts
