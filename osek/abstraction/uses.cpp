#include "osek/abstraction/uses.hpp"

#include <algorithm>

namespace proviso::osek {
namespace {

/// The threads that a call can start or release.
std::vector<ThreadId> threads_roused_by(const System& system, ThreadId thread, const Statement& call) {
  using enum Service;
  const Service service = service_of(call);
  std::vector<ThreadId> roused;
  if (service == ShutdownOS) roused.push_back(system.hook(Hook::Shutdown));
  for (const ObjectId object : system.objects(thread, call)) {
    if (service == ActivateTask || service == ChainTask || service == SetEvent) {
      roused.push_back(system.tasks[object].thread);
    } else if (service == IncrementCounter || service == AwaitAlarm) {
      roused.push_back(
          system.counters[service == AwaitAlarm ? system.configuration.alarms[object].counter : object].tick);
    } else if (service == Raise) {
      roused.push_back(system.isrs[object].thread);
    } else if (service == Expire) {
      const Alarm& alarm = system.configuration.alarms[object];
      roused.push_back(alarm.action == Alarm::Action::Callback ? system.alarms[object].callback
                                                               : system.tasks[alarm.task].thread);
    }
  }
  std::erase(roused, none);
  return roused;
}

}  // namespace

Uses::Uses(const System& system)
    : writes(system.program.variables.size()),
      accesses(writes.size()),
      readers(writes.size()),
      writers(writes.size()),
      calls(system.thread_count()),
      assumes(calls.size()),
      rousers(calls.size()) {
  const Kernel kernel(system, std::vector(system.thread_count(), true));
  sections.reserve(system.thread_count());
  for (ThreadId thread = 0; thread < system.thread_count(); ++thread) {
    sections.emplace_back(system, kernel, thread);
    const auto write = [&](VariableId variable, StatementId id) {
      writes[variable].push_back({thread, id});
      writers[variable].insert(thread);
    };
    for (const Statement& statement : system.code(thread).statements()) {
      if (!system.fact(thread, statement).is_alive) continue;
      const StatementId id = system.code(thread).id_of(statement);
      for (const VariableId variable : system.flows[thread].reads(id)) readers[variable].insert(thread);
      for (const VariableId variable : statement.writes()) write(variable, id);
      if (const auto access = system.access(thread, statement)) accesses[access->variable].push_back({thread, id});
      if (statement.kind == Statement::Kind::Assume) assumes[thread].push_back(id);
      if (statement.kind != Statement::Kind::Call) continue;
      calls[thread].push_back(id);
      for (const ThreadId roused : threads_roused_by(system, thread, statement))
        rousers[roused].push_back({thread, id});
      using enum Service;
      if (!is_one_of(service_of(statement), {SetRelAlarm, SetAbsAlarm, CancelAlarm})) continue;
      for (const ObjectId object : system.objects(thread, statement)) {
        const System::AlarmFacts& alarm = system.alarms[object];
        for (const VariableId variable : {alarm.armed, alarm.rest, alarm.cycle}) write(variable, id);
      }
    }
  }
  summaries = Summaries(system, *this, kernel);
}

std::vector<VariableId> kernel_variables_of(const System& system, ThreadId thread, const Statement& call) {
  using enum Service;
  const Service service = service_of(call);
  std::vector<VariableId> variables;
  if (service == ErrorService || service == ErrorArgument) return {system.last_error.begin(), system.last_error.end()};
  for (const ObjectId object : system.objects(thread, call)) {
    if (service == GetCounterValue) variables.push_back(system.counters[object].value);
    if (subject_of(service) != Subject::Alarm || service == GetAlarmBase) continue;
    const System::AlarmFacts& alarm = system.alarms[object];
    variables.push_back(service == Expire ? alarm.cycle : alarm.armed);
    if (service == GetAlarm || service == AwaitAlarm) variables.push_back(alarm.rest);
    if (service == SetAbsAlarm) variables.push_back(system.counters[system.configuration.alarms[object].counter].value);
  }
  return variables;
}

}  // namespace proviso::osek
