#pragma once
#include <array>

#include "lts/result.hpp"
#include "osek/application.hpp"
#include "osek/services.hpp"

namespace proviso::osek {

enum class Kind : std::uint8_t { Assert, Service, Termination, Wait, Race, Bounds, Division, Property };
inline constexpr std::array<std::string_view, 8> kind_names{"assert", "service", "termination", "wait",
                                                            "race",   "bounds",  "division",    "property"};

/// One line of a trace.
struct Happening {
  enum class Type : std::uint8_t {
    /// A task becomes ready: from outside, or after waiting.
    Activate,
    Release,
    /// A task gets the processor: at its beginning, or again.
    Start,
    Resume,
    /// A task loses the processor.
    Preempt,
    Wait,
    Terminate,
    /// An ISR, a hook, a callback or main begins or ends. They nest.
    Enter,
    Leave,
    /// `values[0]` ticks of the counter `actor`, of which only the last may let an alarm expire.
    Tick,
    /// A service call, with its arguments in `values`.
    Call,
    /// ProvisoNote, with its arguments in `values`.
    Note,
    Input,
    /// Of a named variable. Reads are shown only of shared ones.
    Read,
    Write,
    Branch,
    /// The last of a trace.
    Failure,
  };
  Type type;
  /// The name of the task, ISR, hook or counter, and what it is.
  std::string actor;
  Role::Kind role = Role::Kind::Task;
  program::Place place;
  /// Such as `ActivateTask(Logger) = E_OS_LIMIT`, `read_sensor() = 7`, `total = 10` or `preempted by Bonus`.
  std::string text;
  std::vector<program::Integer> values;
};

/// One question, and its answer. Each assertion, waiting task and property has its own. So has each other place, or
/// variable for a race, that is violated or unknown; all the rest of its kind are one Check that holds.
struct Check {
  Kind kind;
  /// Such as `app.c:19`, `total`, `Handler`, or `all` and `others`.
  std::string name;
  lts::Verdict verdict = lts::Verdict::Unknown;
  std::string engine;
  /// What goes wrong, why there is no verdict, or what a verdict of `holds` covers.
  std::string message;
  program::Place place;
  /// A run of the whole application, on concrete values.
  std::vector<Happening> trace;
  /// Of an assertion that holds: whether some run gets to it. Nothing if that is not known.
  std::optional<bool> is_reached;
  /// With the compositional engine: the proof, and the network that it speaks of.
  std::optional<lts::Proof> proof;
  std::shared_ptr<const lts::Network> network;
};

struct Report {
  std::vector<Check> checks;
  /// All that the verdicts take on trust, those of the program included.
  std::vector<std::string> assumptions;
  std::vector<lts::Diagnostic> warnings;
  lts::Statistics statistics;
  std::uint64_t refinements = 0;
  /// If it was asked for: the abstract networks, as FSP.
  std::string fsp;

  /// Violated if any check is, else unknown if any is.
  [[nodiscard]] lts::Verdict verdict() const;
};

}  // namespace proviso::osek
