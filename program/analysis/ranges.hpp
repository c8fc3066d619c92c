#pragma once
#include "lts/base/budget.hpp"
#include "program/analysis/flow.hpp"

namespace proviso::program {

/// What holds in every run of a program, in whatever order its threads take their steps, and however often they start.
struct Ranges {
  struct Fact {
    /// Some run may come to the statement, and for a Branch take it.
    bool is_alive = false;
    /// Of a Check.
    bool may_fail = false;
    /// Of a Call.
    std::vector<Range> arguments;
  };
  /// By variable: all the values that it ever has.
  std::vector<Range> values;
  /// By thread and statement.
  std::vector<std::vector<Fact>> facts;
};

/// What the caller knows of the primitives.
struct Primitives {
  /// The variables from this one on are the caller's, and may change at any time.
  VariableId first_own_variable;
  /// Whether the thread may start again from the top after this Call.
  std::function<bool(const Statement&)> may_restart;
};

/// Miné's thread-modular interval analysis: each thread is analysed alone, and a read of a shared variable may give
/// anything that another thread writes to it.
[[nodiscard]] Ranges find_ranges(const Program& program, std::span<const Flow> flows, const Primitives& primitives,
                                 lts::Budget& budget);

}  // namespace proviso::program
