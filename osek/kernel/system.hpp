#pragma once
#include <array>

#include "osek/verify.hpp"
#include "program/analysis/effect.hpp"
#include "program/analysis/ranges.hpp"

namespace proviso::osek {

using program::Effect;
using program::Expr;
using program::Integer;
using program::LocationId;
using program::Range;
using program::Statement;
using program::StatementId;
using program::ThreadId;
using program::VariableId;

inline constexpr std::uint32_t none = 0xFFFFFFFF;

/// The priorities of the tasks, numbered densely from 1.
using Rank = std::uint32_t;

[[nodiscard]] inline Service service_of(const Statement& call) { return static_cast<Service>(call.primitive); }
[[nodiscard]] inline bool is_call(const Statement& statement, Service service) {
  return statement.kind == Statement::Kind::Call && service_of(statement) == service;
}

/// As the user calls it.
[[nodiscard]] inline std::string_view name_of(Service service) {
  return service == Service::GetAlarmBase ? "GetAlarmBase" : service_names[static_cast<std::size_t>(service)];
}

/// What the first argument of a service names.
enum class Subject : std::uint8_t { Nothing, Task, Resource, Alarm, Counter, Isr, Mode };
[[nodiscard]] Subject subject_of(Service service);

/// An application, ready to run. The kernel's data (events, alarms, counters, stated timing) have become variables of
/// the program, and each counter's tick a thread, so that they are sliced and abstracted like the application's own.
struct System {
  /// Throws InputError for a Timing that does not fit.
  System(Application application, const Timing& timing, lts::Budget& budget);
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  /// A task's events are kept bit by bit, so that an abstraction can follow some and not the others.
  struct EventBits {
    /// It holds `(events >> shift) & mask`.
    VariableId variable;
    unsigned shift;
    std::uint64_t mask;
  };
  struct TaskFacts {
    ThreadId thread = none;
    /// What it has when it is activated; and once it runs, with its internal resource or if it is not preemptive.
    Rank base = 0, floor = 0;
    /// Of an extended task: each bit that an event has, and then all the others together.
    std::vector<EventBits> events;
    VariableId awaited = none;
    /// With a deadline: the ticks that are left of it, or 0 while it does not run.
    VariableId due = none;
    std::uint32_t deadline = 0;
    ObjectId counter = 0;
  };
  struct IsrFacts {
    ThreadId thread = none;
    /// With a spacing: the ticks until it may come again.
    VariableId gap = none;
    std::uint32_t spacing = 0;
    ObjectId counter = 0;
  };
  struct ResourceFacts {
    Rank ceiling = 0;
    /// By ISR: it certainly cannot come while the resource is held. Only those may take it.
    std::vector<bool> defers;
  };
  struct CounterFacts {
    ThreadId tick = none;
    VariableId value = none;
    bool has_timer = false;
    /// The threads whose code may advance it.
    std::vector<ThreadId> signallers;
  };
  struct AlarmFacts {
    /// `rest` counts the ticks before the one at which it expires.
    VariableId armed = none, rest = none, cycle = none;
    ThreadId callback = none;
  };

  Configuration configuration;
  program::Program program;
  std::vector<Role> roles;
  std::vector<TaskFacts> tasks;
  std::vector<IsrFacts> isrs;
  std::vector<ResourceFacts> resources;
  std::vector<CounterFacts> counters;
  std::vector<AlarmFacts> alarms;
  /// By Hook.
  std::array<ThreadId, 5> hooks{none, none, none, none, none};
  ThreadId main = none;
  /// The threads that can come at any time: ISRs, and the ticks of timers.
  std::vector<ThreadId> sources;
  /// What ErrorHook can ask about: the service, and its arguments.
  std::array<VariableId, 4> last_error{};
  bool on_request, overrun_is_error;

  VariableId first_kernel_variable;
  /// By kernel variable, from the first: the threads without which its value means nothing.
  std::vector<std::vector<ThreadId>> keepers;
  /// By variable: it counts ticks.
  std::vector<bool> is_clock;

  std::vector<program::Flow> flows;
  program::Ranges ranges;

  [[nodiscard]] ThreadId thread_count() const { return roles.size(); }
  [[nodiscard]] const program::Thread& code(ThreadId thread) const { return program.threads[thread]; }
  [[nodiscard]] const Statement& statement(ThreadId thread, StatementId id) const {
    return code(thread).statements()[id];
  }
  [[nodiscard]] const program::Ranges::Fact& fact(ThreadId thread, const Statement& statement) const {
    return ranges.facts[thread][code(thread).id_of(statement)];
  }
  [[nodiscard]] const Expr& read(VariableId variable) const { return program.variables[variable].read; }
  [[nodiscard]] ThreadId hook(Hook which) const { return hooks[static_cast<std::size_t>(which)]; }
  [[nodiscard]] bool is(ThreadId thread, Role::Kind kind) const { return roles[thread].kind == kind; }
  [[nodiscard]] const TaskFacts& task_of(ThreadId thread) const { return tasks[roles[thread].object]; }
  [[nodiscard]] const std::string& name(ThreadId thread) const;

  [[nodiscard]] ObjectId count(Subject subject) const;
  [[nodiscard]] const std::string& name(Subject subject, ObjectId object) const;
  /// Those of a call, with what is known of their ranges.
  [[nodiscard]] std::vector<Expr> arguments(ThreadId thread, const Statement& call) const;
  /// The objects that the first argument of a call can name.
  [[nodiscard]] std::vector<ObjectId> objects(ThreadId thread, const Statement& call) const;
  /// Whether `high` can ever take a step between two of `low` without a call by `low` in between that lets it.
  [[nodiscard]] bool may_preempt(ThreadId high, ThreadId low) const;

  /// The expression with what is known of the ranges of its variables.
  [[nodiscard]] Expr narrowed(const Expr& expression) const;
  [[nodiscard]] Effect narrowed(Effect effect) const;

  /// A statement's use of a variable that other threads have too.
  struct Access {
    VariableId variable;
    bool is_write;
    /// Of an array, if only one cell is used.
    std::optional<Expr> index;
  };
  /// Only of the application's variables, and only what can race.
  [[nodiscard]] std::optional<Access> access(ThreadId thread, const Statement& statement) const;
};

}  // namespace proviso::osek
