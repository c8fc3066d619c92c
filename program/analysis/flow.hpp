#pragma once
#include "lts/base/buckets.hpp"
#include "program/program.hpp"

namespace proviso::program {

/// Each pair is a variable, and the one of which it is a copy.
using Copies = std::vector<std::pair<VariableId, VariableId>>;

/// What the shape of one thread shows: live variables, loops, and which branches decide whether a location is passed.
class Flow {
 public:
  /// The thread must outlive this.
  Flow(const Thread& thread, std::span<const Variable> variables);

  [[nodiscard]] std::span<const StatementId> into(LocationId location) const { return into_[location]; }
  /// As Statement::reads(), computed once.
  [[nodiscard]] const std::vector<VariableId>& reads(StatementId statement) const { return reads_[statement]; }
  /// The Locals that may still be read. Sorted.
  [[nodiscard]] const std::vector<VariableId>& live(LocationId location) const { return live_[location]; }

  /// The copies of integers that were made just before on the only way here, with no Call since, and with neither
  /// variable written by this thread since.
  [[nodiscard]] Copies fresh_copies(LocationId location) const;

  [[nodiscard]] bool is_loop_head(LocationId location) const { return is_loop_head_[location]; }
  /// A dead end, or the first location of a loop that has no way out. For joins it counts as a branch to the exit.
  [[nodiscard]] bool is_endless(LocationId location) const { return is_endless_[location]; }
  /// The same for locations that lie on a common cycle, and different for all others.
  [[nodiscard]] std::uint32_t loop_of(LocationId location) const { return loops_[location]; }

  /// The first location that all ways on have in common: the immediate post-dominator.
  [[nodiscard]] LocationId join(LocationId location) const { return joins_[location]; }
  /// The branches on which it depends directly whether a run comes here.
  [[nodiscard]] std::span<const LocationId> controllers(LocationId location) const { return controllers_[location]; }
  /// The statements between a location and its join.
  [[nodiscard]] std::vector<StatementId> region(LocationId location) const;

 private:
  void find_live_variables(std::span<const Variable> variables);
  void find_loops();
  void find_joins();

  const Thread* thread_;
  lts::Buckets<StatementId> into_;
  std::vector<std::vector<VariableId>> reads_, live_;
  std::vector<bool> is_loop_head_, is_endless_;
  std::vector<std::uint32_t> loops_;
  std::vector<LocationId> joins_;
  lts::Buckets<LocationId> controllers_;
};

}  // namespace proviso::program
