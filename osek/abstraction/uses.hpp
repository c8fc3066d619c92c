#pragma once
#include "osek/abstraction/summaries.hpp"
#include "osek/kernel/sections.hpp"

namespace proviso::osek {

/// Who uses each variable, the kernel's included, and each service. Statements that no run comes to are left out.
struct Uses {
  explicit Uses(const System& system);

  /// By variable. `accesses` are those that can race.
  std::vector<std::vector<Line>> writes, accesses;
  std::vector<std::set<ThreadId>> readers, writers;
  /// By thread: its calls and assumes; the calls that can start or release it; and its critical sections.
  std::vector<std::vector<StatementId>> calls, assumes;
  std::vector<std::vector<Line>> rousers;
  std::vector<Sections> sections;
  Summaries summaries;
};

/// The variables of alarms, counters and errors on which the outcome of a call depends. Those of events are left out,
/// since a slice has all the calls that write them.
[[nodiscard]] std::vector<VariableId> kernel_variables_of(const System& system, ThreadId thread, const Statement& call);

}  // namespace proviso::osek
