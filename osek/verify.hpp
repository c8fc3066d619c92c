#pragma once
#include <set>

#include "osek/report.hpp"
#include "solver/queries/queries.hpp"

namespace proviso::osek {

/// What the user knows of time. Objects go by their names; a wrong one is an InputError.
struct Timing {
  /// At least `ticks` ticks of `counter` lie between the end of the ISR and its next interrupt. The counter may be left
  /// out if there is only one.
  struct Spacing {
    std::string isr;
    std::uint32_t ticks = 0;
    std::string counter;
  };
  /// A task ends before `ticks` ticks of `counter` have followed its activation. Without `ticks`, it ends before the
  /// alarm that activates it expires again.
  struct Deadline {
    std::string task;
    std::optional<std::uint32_t> ticks;
    std::string counter;
  };
  std::vector<Spacing> spacings;
  std::vector<Deadline> deadlines;
  /// An activation that a cyclic alarm loses is a service error, and not a listed assumption.
  bool overrun_is_error = false;
  /// Interrupts come only from ProvisoRaise, and ticks only from ProvisoAwaitAlarm, the code, or when nothing runs.
  bool on_request = false;
};

struct VerifyOptions {
  /// Empty for all.
  std::set<Kind> only;
  Timing timing;
  /// FSP files. Each `property` in them is a check.
  std::vector<std::shared_ptr<const lts::Source>> properties;
  /// Prove each abstract network with the compositional engine, which learns what a task assumes of the rest.
  bool compositional = false;
  /// Random runs come before the proofs. Without them, the abstractions must find even the shallowest failure.
  bool simulates_first = true;
  /// Fill Report::fsp.
  bool export_fsp = false;
};

/// When a limit is reached, the checks that are still open are unknown, with the reason. Throws lts::InputError.
[[nodiscard]] Report verify(const Application& application, const VerifyOptions& options, solver::Queries& queries,
                            const lts::Limits& limits);

}  // namespace proviso::osek
