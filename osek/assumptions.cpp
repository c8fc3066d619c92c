#include "osek/assumptions.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace proviso::osek {
namespace {

void for_each_call(const Subjects& subjects, const std::function<void(ThreadId, const Statement&)>& visit) {
  for (ThreadId thread = 0; thread < subjects.system.thread_count(); ++thread) {
    for (const StatementId id : subjects.uses.calls[thread]) visit(thread, subjects.system.statement(thread, id));
  }
}

void add_stated_timing(const System& system, std::vector<std::string>& list) {
  if (system.on_request)
    list.emplace_back("interrupts come only when the code asks, and ticks only then or when nothing runs");
  for (const System::IsrFacts& isr : system.isrs) {
    if (isr.gap == none) continue;
    list.push_back(fmt::format("at least {} ticks of {} lie between the end of {} and its next interrupt", isr.spacing,
                               system.name(Subject::Counter, isr.counter), system.name(isr.thread)));
  }
  for (const System::TaskFacts& task : system.tasks) {
    if (task.due == none) continue;
    list.push_back(fmt::format("task {} ends before {} ticks of {} have followed its activation",
                               system.name(task.thread), task.deadline, system.name(Subject::Counter, task.counter)));
  }
}

void add_alarms(const Subjects& subjects, std::vector<std::string>& list) {
  const System& system = subjects.system;
  std::set<ObjectId> cyclic, at_zero;
  for (ObjectId id = 0; id < system.alarms.size(); ++id) {
    const Alarm& alarm = system.configuration.alarms[id];
    if (!alarm.autostart.empty() && alarm.cycle != 0) cyclic.insert(id);
    if (!alarm.autostart.empty() && alarm.time == 0) at_zero.insert(id);
  }
  for_each_call(subjects, [&](ThreadId thread, const Statement& call) {
    const std::vector<Range>& arguments = system.fact(thread, call).arguments;
    if (!is_call(call, Service::SetRelAlarm) && !is_call(call, Service::SetAbsAlarm)) return;
    for (const ObjectId id : arguments.size() == 3 ? system.objects(thread, call) : std::vector<ObjectId>()) {
      if (arguments[2] != Range()) cyclic.insert(id);
      if (is_call(call, Service::SetRelAlarm) && arguments[1].meets({0, 0})) at_zero.insert(id);
    }
  });
  std::set<std::string> overrun;
  for (const ObjectId id : cyclic) {
    const Alarm& alarm = system.configuration.alarms[id];
    if (alarm.action == Alarm::Action::ActivateTask) overrun.insert(system.name(Subject::Task, alarm.task));
  }
  if (!overrun.empty() && !system.overrun_is_error) {
    list.push_back(
        fmt::format("a cyclic alarm may expire before its task has ended ({}); that activation is lost, "
                    "and is not counted as an error",
                    fmt::join(overrun, ", ")));
  }
  for (const ObjectId id : at_zero) {
    list.push_back(fmt::format("alarm {}, when set to expire in 0 ticks, does so after a whole turn of its counter",
                               system.name(Subject::Alarm, id)));
  }
}

void add_orders(const System& system, std::vector<std::string>& list) {
  const Configuration& objects = system.configuration;
  std::set<std::uint64_t> priorities;
  std::set<ObjectId> counters;
  if (std::ranges::any_of(objects.tasks, [&](const Task& task) {
        return !task.autostart.empty() && !priorities.insert(task.priority).second;
      })) {
    list.emplace_back("tasks of one priority that start by themselves do so in the order of the OIL file");
  }
  if (std::ranges::any_of(objects.alarms, [&](const Alarm& alarm) { return !counters.insert(alarm.counter).second; })) {
    list.emplace_back("alarms that are due at one tick expire in the order of the OIL file");
  }
  if (std::ranges::contains(objects.isrs, 1, &Isr::category))
    list.emplace_back("no interrupt comes before the kernel has started");
}

}  // namespace

std::vector<std::string> kernel_assumptions(const Subjects& subjects, bool checks_waiting) {
  const System& system = subjects.system;
  std::vector<std::string> list;
  add_stated_timing(system, list);
  add_alarms(subjects, list);
  add_orders(system, list);
  std::set<std::string> choices;
  for_each_call(subjects, [&](ThreadId thread, const Statement& call) {
    if (is_call(call, Service::GetTaskID) && system.is(thread, Role::Kind::Isr)) {
      choices.insert("in an ISR, GetTaskID names the task that was interrupted");
    }
    if (is_call(call, Service::ChainTask) && system.is(thread, Role::Kind::Task) &&
        system.task_of(thread).awaited != none &&
        std::ranges::contains(system.objects(thread, call), system.roles[thread].object)) {
      choices.insert("a task that chains itself loses its events");
    }
  });
  list.append_range(choices);
  if (checks_waiting) {
    list.emplace_back(
        "for waiting tasks, a loop ends if each round changes a variable of its own and tests it on a way "
        "out");
  }
  for (std::string& sentence : list) {
    sentence.front() = static_cast<char>(std::toupper(sentence.front()));
    sentence += '.';
  }
  return list;
}

std::vector<lts::Diagnostic> unlisted_resources(const Subjects& subjects) {
  const System& system = subjects.system;
  const Configuration& objects = system.configuration;
  std::vector<lts::Diagnostic> warnings;
  std::set<std::pair<ThreadId, ObjectId>> warned;
  for_each_call(subjects, [&](ThreadId thread, const Statement& call) {
    if (!is_call(call, Service::GetResource) || !system.is(thread, Role::Kind::Task)) return;
    const std::vector<ObjectId> named = system.objects(thread, call);
    if (named.size() != 1 || objects.resources[named.front()].kind != Resource::Kind::Standard) return;
    if (objects.lists(objects.tasks[system.roles[thread].object].resources, named.front()) ||
        !warned.emplace(thread, named.front()).second) {
      return;
    }
    warnings.push_back(
        {fmt::format("{} takes {}, which the OIL file does not list for it, so the ceiling does not count it",
                     system.name(thread), objects.resources[named.front()].name),
         system.program.files[call.place.file]->name, call.place.line, call.place.column});
  });
  return warnings;
}

}  // namespace proviso::osek
