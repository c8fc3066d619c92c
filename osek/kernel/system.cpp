#include "osek/kernel/system.hpp"

#include <algorithm>

#include "osek/kernel/generation.hpp"
#include "program/analysis/tables.hpp"

namespace proviso::osek {

using lts::guarded::Op;

Subject subject_of(Service service) {
  using enum Service;
  switch (service) {
    case ActivateTask:
    case ChainTask:
    case GetTaskState:
    case SetEvent:
    case GetEvent:
      return Subject::Task;
    case GetResource:
    case ReleaseResource:
      return Subject::Resource;
    case GetAlarmBase:
    case GetAlarm:
    case SetRelAlarm:
    case SetAbsAlarm:
    case CancelAlarm:
    case AwaitAlarm:
    case Expire:
      return Subject::Alarm;
    case IncrementCounter:
    case GetCounterValue:
      return Subject::Counter;
    case Raise:
      return Subject::Isr;
    case StartOS:
      return Subject::Mode;
    default:
      return Subject::Nothing;
  }
}

System::System(Application application, const Timing& timing, lts::Budget& budget)
    : configuration(std::move(application.configuration)),
      program(std::move(application.program)),
      roles(std::move(application.roles)),
      on_request(timing.on_request),
      overrun_is_error(timing.overrun_is_error),
      first_kernel_variable(program.variables.size()) {
  program::spell_out_tables(program);
  generate_kernel(*this, timing);
  flows.reserve(thread_count());
  for (const program::Thread& thread : program.threads) flows.emplace_back(thread, program.variables);
  const auto may_restart = [](const Statement& call) {
    return is_call(call, Service::TerminateTask) || is_call(call, Service::ChainTask);
  };
  ranges = program::find_ranges(program, flows, {first_kernel_variable, may_restart}, budget);
  // Such a deadline would stop the clock in every run, and so make all that comes later hold.
  for (const TaskFacts& task : tasks) {
    const auto ends = [&](const Statement& statement) {
      return fact(task.thread, statement).is_alive &&
             (may_restart(statement) || statement.target == code(task.thread).exit());
    };
    if (task.due != none && std::ranges::none_of(code(task.thread).statements(), ends)) {
      throw lts::InputError(name(task.thread) + " never ends, so it cannot keep a deadline");
    }
  }
}

const std::string& System::name(ThreadId thread) const {
  const auto [kind, object] = roles[thread];
  if (kind == Role::Kind::Task) return name(Subject::Task, object);
  if (kind == Role::Kind::Callback) return configuration.alarms[object].callback;
  return kind == Role::Kind::Isr ? name(Subject::Isr, object) : code(thread).name;
}

ObjectId System::count(Subject subject) const {
  const std::array sizes{std::size_t{0},  tasks.size(), resources.size(),          alarms.size(),
                         counters.size(), isrs.size(),  configuration.modes.size()};
  return sizes[static_cast<std::size_t>(subject)];
}

const std::string& System::name(Subject subject, ObjectId object) const {
  switch (subject) {
    case Subject::Task:
      return configuration.tasks[object].name;
    case Subject::Resource:
      return configuration.resources[object].name;
    case Subject::Alarm:
      return configuration.alarms[object].name;
    case Subject::Counter:
      return configuration.counters[object].name;
    case Subject::Isr:
      return configuration.isrs[object].name;
    default:
      return configuration.modes[object];
  }
}

std::vector<Expr> System::arguments(ThreadId thread, const Statement& call) const {
  const std::vector<Range>& known = fact(thread, call).arguments;
  std::vector<Expr> values;
  values.reserve(known.size());
  for (std::size_t i = 0; i < known.size(); ++i) {
    const Expr& argument = call.arguments[i];
    values.push_back(known[i].size() == 1 ? Expr::constant(argument.type(), known[i].low) : narrowed(argument));
  }
  return values;
}

std::vector<ObjectId> System::objects(ThreadId thread, const Statement& call) const {
  std::vector<ObjectId> named;
  const std::vector<Range>& arguments = fact(thread, call).arguments;
  if (arguments.empty()) return named;
  const Integer last = std::min<Integer>(arguments.front().high + 1, count(subject_of(service_of(call))));
  for (Integer id = std::max<Integer>(arguments.front().low, 0); id < last; ++id) named.push_back(id);
  return named;
}

bool System::may_preempt(ThreadId high, ThreadId low) const {
  using enum Role::Kind;
  if (high == low || is(high, Main) || is(low, Main) || is(low, Tick) || high == hook(Hook::Startup)) return false;
  if (is(high, Task)) return is(low, Task) && task_of(high).base > task_of(low).floor;
  if (!is(high, Isr) || is(low, Task)) return true;
  const osek::Isr& coming = configuration.isrs[roles[high].object];
  if (!is(low, Isr)) return coming.category == 1;
  const osek::Isr& running = configuration.isrs[roles[low].object];
  if (coming.category != running.category) return coming.category == 1;
  return !coming.priority || !running.priority || *coming.priority > *running.priority;
}

Expr System::narrowed(const Expr& expression) const {
  return substitute(expression, [this](const Expr& variable) {
    const Range& range = ranges.values[variable.id()];
    if (variable.type().is_array() || range == variable.range()) return variable;
    return range.size() == 1 ? Expr::constant(variable.type(), range.low)
                             : Expr::variable(variable.id(), variable.type(), range);
  });
}

Effect System::narrowed(Effect effect) const {
  effect.guard = narrowed(effect.guard);
  for (program::Update& update : effect.updates) update.value = narrowed(update.value);
  return effect;
}

std::optional<System::Access> System::access(ThreadId thread, const Statement& statement) const {
  const auto can_race = [this](VariableId id) {
    const program::Variable& variable = program.variables[id];
    return id < first_kernel_variable && variable.storage == program::Storage::Shared && !variable.is_atomic;
  };
  const bool is_assignment = statement.kind == Statement::Kind::Assign;
  const bool is_choice = statement.kind == Statement::Kind::Choose && statement.choice != program::Choice::Clobber;
  const bool is_write = (is_assignment || is_choice) && can_race(statement.variable);
  const std::vector<VariableId>& reads = flows[thread].reads(code(thread).id_of(statement));
  const auto read = std::ranges::find_if(reads, can_race);
  if (!is_write && read == reads.end()) return std::nullopt;
  Access access{is_write ? statement.variable : *read, is_write};
  const Expr& value = statement.value;
  if (is_assignment && value.op() == (is_write ? Op::Store : Op::Select) && value[0].op() == Op::Variable &&
      value[0].id() == access.variable) {
    access.index = value[1];
  }
  return access;
}

}  // namespace proviso::osek
