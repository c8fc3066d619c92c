#pragma once
#include <optional>
#include <string>
#include <vector>

#include "cli/output.hpp"
#include "lts/simulator.hpp"

namespace proviso::cli {

/// A run that `simulate --save` or `check --json` wrote. docs/reports.md gives the format.
struct SavedTrace {
  std::string file, target;
  /// Of the check that it violates, if any.
  std::string kind, name;
  /// The trace, and then one round of the cycle.
  std::vector<std::string> actions;
  std::size_t cycle_start = 0;
  /// If given, for each step: its action before hiding, and the new state of each component that moves.
  std::vector<std::string> unhidden;
  std::vector<std::vector<std::pair<std::int64_t, std::int64_t>>> moves;
};

/// From a report, takes the first violated check that has the name or kind `check`, or just the first if that is
/// empty. Throws lts::InputError.
[[nodiscard]] SavedTrace read_trace(const lts::Source& source, const std::string& check);

/// The run so far, exactly.
void write_saved_form(std::ostream& out, const lts::Simulator& simulator);
/// The same on stdout, with how the run has ended and what can come next.
void print_saved_form(const lts::Simulator& simulator, std::string_view outcome);

/// Takes the steps, so that they end as the check says. Throws lts::InputError if the model has no such run.
void replay(const SavedTrace& saved, lts::Simulator& simulator, lts::Budget& budget);

/// Whether a user may call an action by this name.
[[nodiscard]] bool is_called(const lts::Network& network, lts::ActionId action, std::string_view name);

}  // namespace proviso::cli
