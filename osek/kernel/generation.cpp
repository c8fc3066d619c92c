#include "osek/kernel/generation.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace proviso::osek {
namespace {

using lts::guarded::Op;

constexpr program::Type tick_type{32};

Expr ticks(Integer count) { return Expr::constant(tick_type, count); }
Expr unless_zero(const Expr& count, const Expr& value) {
  return Expr::make(Op::IfThenElse, {equal(count, ticks(0)), ticks(0), value});
}
Expr one_less(const Expr& count) { return unless_zero(count, Expr::make(Op::Subtract, {count, ticks(1)})); }

/// Writes a thread of the kernel's, one statement after another.
class Routine {
 public:
  void add(Statement statement) {
    statement.source = at_;
    statement.target = at_ = ++last_;
    statements_.push_back(std::move(statement));
  }
  void assign(VariableId variable, Expr value) {
    add({.kind = Statement::Kind::Assign, .variable = variable, .value = std::move(value)});
  }
  void call(Service service, Expr argument) {
    add({.kind = Statement::Kind::Call,
         .primitive = static_cast<std::uint32_t>(service),
         .arguments = {std::move(argument)}});
  }
  void choose(const Expr& condition, const std::function<void()>& then, const std::function<void()>& otherwise) {
    const LocationId fork = at_;
    add({.condition = condition});
    then();
    const LocationId join = std::exchange(at_, fork);
    add({.condition = !condition});
    otherwise();
    add({});
    at_ = statements_.back().target = join;
  }
  program::Thread finish(std::string name) { return {std::move(name), std::move(statements_), 0, at_}; }

 private:
  LocationId at_ = 0, last_ = 0;
  std::vector<Statement> statements_;
};

class Generator {
 public:
  explicit Generator(System& system) : system_(system), objects_(system.configuration) {}

  void generate(const Timing& timing) {
    system_.is_clock.resize(system_.first_kernel_variable);
    find_threads();
    if (system_.main == none) add_main();
    system_.program.threads[system_.main] = system_.code(system_.main).after(system_.program.setup);
    for (ObjectId counter = 0; counter < objects_.counters.size(); ++counter) {
      system_.counters[counter].tick = system_.thread_count();
      system_.roles.push_back({Role::Kind::Tick, counter});
    }
    rank_tasks();
    find_ceilings();
    add_variables();
    for (const Timing::Spacing& spacing : timing.spacings) add_spacing(spacing);
    for (const Timing::Deadline& deadline : timing.deadlines) add_deadline(deadline);
    for (ObjectId counter = 0; counter < objects_.counters.size(); ++counter) add_tick(counter);
  }

 private:
  void find_threads() {
    system_.tasks.resize(objects_.tasks.size());
    system_.isrs.resize(objects_.isrs.size());
    system_.resources.resize(objects_.resources.size());
    system_.counters.resize(objects_.counters.size());
    system_.alarms.resize(objects_.alarms.size());
    for (ThreadId thread = 0; thread < system_.thread_count(); ++thread) {
      const auto [kind, object] = system_.roles[thread];
      if (kind == Role::Kind::Task) system_.tasks[object].thread = thread;
      if (kind == Role::Kind::Isr) system_.sources.push_back(system_.isrs[object].thread = thread);
      if (kind == Role::Kind::Hook) system_.hooks.at(object) = thread;
      if (kind == Role::Kind::Main) system_.main = thread;
      for (ObjectId alarm = 0; kind == Role::Kind::Callback && alarm < objects_.alarms.size(); ++alarm) {
        if (objects_.alarms[alarm].callback == objects_.alarms[object].callback)
          system_.alarms[alarm].callback = thread;
      }
      for (const Statement& statement : system_.code(thread).statements()) note_use_of_counters(thread, statement);
    }
  }

  void note_use_of_counters(ThreadId thread, const Statement& statement) {
    reads_counters_ = reads_counters_ || is_call(statement, Service::GetCounterValue);
    const bool may_tick = is_call(statement, Service::IncrementCounter) || is_call(statement, Service::AwaitAlarm);
    if (!may_tick || statement.arguments.empty()) return;
    const Expr& named = statement.arguments.front();
    const bool is_certain = is_call(statement, Service::IncrementCounter) && named.is_constant();
    for (ObjectId counter = 0; counter < objects_.counters.size(); ++counter) {
      if (is_certain && named.value() != counter) continue;
      std::vector<ThreadId>& signallers = system_.counters[counter].signallers;
      if (signallers.empty() || signallers.back() != thread) signallers.push_back(thread);
      if (is_certain) driven_by_code_.insert(counter);
    }
  }

  void add_main() {
    const Range modes{0, static_cast<Integer>(objects_.modes.size()) - 1};
    system_.main = system_.thread_count();
    system_.roles.push_back({Role::Kind::Main});
    Routine main;
    Expr mode = ticks(0);
    if (modes.size() > 1) {
      mode = system_.read(add_variable("", modes.high, {}));
      system_.program.variables.back().storage = program::Storage::Local;
      main.add({.kind = Statement::Kind::Choose, .variable = mode.id(), .range = modes, .text = "the mode"});
    }
    main.call(Service::StartOS, mode);
    system_.program.threads.push_back(main.finish("main"));
  }

  void rank_tasks() {
    std::set<std::uint64_t> priorities;
    for (const Task& task : objects_.tasks) priorities.insert(task.priority);
    top_ = priorities.size();
    for (ObjectId task = 0; task < objects_.tasks.size(); ++task) {
      system_.tasks[task].base =
          std::distance(priorities.begin(), priorities.upper_bound(objects_.tasks[task].priority));
    }
  }

  void find_ceilings() {
    for (ObjectId resource = 0; resource < objects_.resources.size(); ++resource) {
      System::ResourceFacts& facts = system_.resources[resource];
      const auto is_user = [&](const auto& object) { return objects_.lists(object.resources, resource); };
      for (ObjectId task = 0; task < objects_.tasks.size(); ++task) {
        if (is_user(objects_.tasks[task])) facts.ceiling = std::max(facts.ceiling, system_.tasks[task].base);
      }
      if (objects_.resources[objects_.root_of(resource)].kind == Resource::Kind::Scheduler) facts.ceiling = top_;
      facts.defers.resize(objects_.isrs.size());
      for (const System::IsrFacts& user : system_.isrs) {
        if (!is_user(objects_.isrs[system_.roles[user.thread].object])) continue;
        facts.ceiling = top_;
        for (ObjectId isr = 0; isr < objects_.isrs.size(); ++isr) {
          if (!system_.may_preempt(system_.isrs[isr].thread, user.thread)) facts.defers[isr] = true;
        }
      }
    }
    for (ObjectId task = 0; task < objects_.tasks.size(); ++task) {
      System::TaskFacts& facts = system_.tasks[task];
      facts.floor = objects_.tasks[task].is_preemptive ? facts.base : top_;
      for (const ObjectId resource : objects_.tasks[task].resources) {
        if (objects_.resources[resource].kind != Resource::Kind::Internal) continue;
        facts.floor = std::max(facts.floor, system_.resources[resource].ceiling);
      }
    }
  }

  VariableId add_variable(std::string name, Integer highest, std::vector<ThreadId> keepers, bool is_clock = false) {
    const VariableId id = system_.program.variables.size();
    const program::Type type = highest > tick_type.range().high ? program::Type{64} : tick_type;
    system_.program.variables.push_back(
        {std::move(name), Expr::variable(id, type, {0, highest}), Expr::constant(type, 0), program::Storage::Shared});
    system_.keepers.push_back(std::move(keepers));
    system_.is_clock.push_back(is_clock);
    return id;
  }

  void add_variables() {
    std::uint64_t declared = 0;
    for (const Event& event : objects_.events) declared |= event.mask;
    const Integer all_events = (declared > tick_type.range().high ? program::Type{64} : tick_type).range().high;
    for (ObjectId task = 0; task < objects_.tasks.size(); ++task) {
      if (!objects_.tasks[task].is_extended) continue;
      System::TaskFacts& facts = system_.tasks[task];
      const auto add_bits = [&](unsigned shift, std::uint64_t mask) {
        facts.events.push_back(
            {add_variable(objects_.tasks[task].name + ".events", mask, {facts.thread}), shift, mask});
      };
      for (unsigned bit = 0; bit < 64; ++bit) {
        if (((declared >> bit) & 1U) != 0) add_bits(bit, 1);
      }
      add_bits(0, all_events ^ declared);
      facts.awaited = add_variable(objects_.tasks[task].name + ".awaited", all_events, {facts.thread});
    }
    for (ObjectId counter = 0; counter < objects_.counters.size(); ++counter) {
      System::CounterFacts& facts = system_.counters[counter];
      const Counter& object = objects_.counters[counter];
      facts.value = add_variable(object.name, object.max_value, {facts.tick}, true);
      facts.has_timer = object.is_hardware || !driven_by_code_.contains(counter);
    }
    for (ObjectId alarm = 0; alarm < objects_.alarms.size(); ++alarm) {
      const Alarm& object = objects_.alarms[alarm];
      const ThreadId tick = system_.counters[object.counter].tick;
      const Integer most = std::max({objects_.counters[object.counter].max_value, object.time, object.cycle});
      System::AlarmFacts& facts = system_.alarms[alarm];
      facts.armed = add_variable(object.name + ".armed", 1, {tick});
      facts.rest = add_variable(object.name + ".rest", most, {tick}, true);
      facts.cycle = add_variable(object.name + ".cycle", most, {tick});
    }
    std::vector<ThreadId> keepers;
    if (system_.hook(Hook::Error) != none) keepers.push_back(system_.hook(Hook::Error));
    for (VariableId& id : system_.last_error) id = add_variable("error", tick_type.range().high, keepers);
  }

  ObjectId named(Subject subject, std::string_view kind, const std::string& name) const {
    std::vector<std::string> names;
    names.reserve(system_.count(subject));
    for (ObjectId object = 0; object < system_.count(subject); ++object) names.push_back(system_.name(subject, object));
    if (name.empty() && names.size() == 1) return 0;
    if (const auto found = std::ranges::find(names, name); found != names.end()) return found - names.begin();
    if (!name.empty())
      throw lts::InputError(fmt::format("there is no {} '{}'{}", kind, name, lts::did_you_mean(name, names)));
    throw lts::InputError(names.empty() ? "a statement about ticks needs a counter, and the OIL file has none"
                                        : "there are several counters, so a statement about ticks must name one");
  }

  void add_spacing(const Timing::Spacing& spacing) {
    System::IsrFacts& facts = system_.isrs[named(Subject::Isr, "ISR", spacing.isr)];
    if (facts.gap != none) throw lts::InputError(fmt::format("the spacing of {} is stated twice", spacing.isr));
    facts.counter = named(Subject::Counter, "counter", spacing.counter);
    facts.spacing = spacing.ticks;
    facts.gap =
        add_variable(spacing.isr + ".gap", spacing.ticks, {facts.thread, system_.counters[facts.counter].tick}, true);
  }

  void add_deadline(const Timing::Deadline& deadline) {
    const ObjectId task = named(Subject::Task, "task", deadline.task);
    System::TaskFacts& facts = system_.tasks[task];
    if (facts.due != none) throw lts::InputError(fmt::format("the deadline of {} is stated twice", deadline.task));
    if (deadline.ticks) {
      facts.counter = named(Subject::Counter, "counter", deadline.counter);
      facts.deadline = *deadline.ticks;
      if (facts.deadline == 0) throw lts::InputError(fmt::format("the deadline of {} is 0 ticks", deadline.task));
    } else {
      find_period(task);
    }
    facts.due = add_variable(deadline.task + ".due", facts.deadline,
                             {facts.thread, system_.counters[facts.counter].tick}, true);
  }

  /// The one cycle with which alarms activate the task, in the OIL file or in the code.
  void find_period(ObjectId task) {
    std::set<std::pair<ObjectId, Integer>> periods;
    for (ObjectId id = 0; id < objects_.alarms.size(); ++id) {
      const Alarm& alarm = objects_.alarms[id];
      if (alarm.action != Alarm::Action::ActivateTask || alarm.task != task) continue;
      if (!alarm.autostart.empty()) periods.emplace(alarm.counter, alarm.cycle);
      for (const program::Thread& thread : system_.program.threads) {
        for (const Statement& call : thread.statements()) {
          const bool sets = is_call(call, Service::SetRelAlarm) || is_call(call, Service::SetAbsAlarm);
          if (!sets || call.arguments.size() != 3 || !call.arguments[0].range().holds({id, id})) continue;
          periods.emplace(alarm.counter, call.arguments[2].is_constant() ? call.arguments[2].value() : 0);
        }
      }
    }
    if (periods.size() != 1 || periods.begin()->second == 0) {
      throw lts::InputError(fmt::format("{} has no one period that an alarm gives it; state its deadline in ticks",
                                        objects_.tasks[task].name));
    }
    std::tie(system_.tasks[task].counter, system_.tasks[task].deadline) = *periods.begin();
  }

  void add_tick(ObjectId counter) {
    const System::CounterFacts& facts = system_.counters[counter];
    const Expr& value = system_.read(facts.value);
    Routine tick;
    tick.assign(facts.value, Expr::make(Op::IfThenElse, {equal(value, ticks(value.range().high)), ticks(0),
                                                         Expr::make(Op::Add, {value, ticks(1)})}));
    const auto count_down = [&](VariableId clock) { tick.assign(clock, one_less(system_.read(clock))); };
    for (const System::IsrFacts& isr : system_.isrs) {
      if (isr.gap != none && isr.counter == counter) count_down(isr.gap);
    }
    for (const System::TaskFacts& task : system_.tasks) {
      if (task.due != none && task.counter == counter) count_down(task.due);
    }
    for (ObjectId id = 0; id < objects_.alarms.size(); ++id) {
      if (objects_.alarms[id].counter != counter) continue;
      const System::AlarmFacts& alarm = system_.alarms[id];
      const auto expire = [&] {
        tick.assign(alarm.rest, one_less(system_.read(alarm.cycle)));
        tick.assign(alarm.armed, unless_zero(system_.read(alarm.cycle), ticks(1)));
        tick.call(Service::Expire, ticks(id));
      };
      const auto run = [&] {
        tick.choose(equal(system_.read(alarm.rest), ticks(0)), expire, [&] { count_down(alarm.rest); });
      };
      tick.choose(equal(system_.read(alarm.armed), ticks(1)), run, [] {});
    }
    system_.program.threads.push_back(tick.finish(objects_.counters[counter].name));
    const bool is_noticed = system_.code(facts.tick).statements().size() > 1 || reads_counters_;
    if (facts.has_timer && is_noticed) system_.sources.push_back(facts.tick);
  }

  System& system_;
  const Configuration& objects_;
  Rank top_ = 0;
  std::set<ObjectId> driven_by_code_;
  bool reads_counters_ = false;
};

}  // namespace

void generate_kernel(System& system, const Timing& timing) { Generator(system).generate(timing); }

}  // namespace proviso::osek
