// The services: what each may be called by, when it fails, and what it does.
#include <algorithm>

#include "osek/kernel/kernel.hpp"

namespace proviso::osek {
namespace {

bool is_one_of(Service service, std::initializer_list<Service> services) {
  return std::ranges::count(services, service) != 0;
}

bool masks_or_unmasks(Service service) {
  return service >= Service::EnableAllInterrupts && service <= Service::SuspendOSInterrupts;
}

/// Section 12.2.2 of the standard.
bool may_call(const System& system, ThreadId caller, Service service) {
  using enum Service;
  if (service >= ErrorService) return true;
  const auto [kind, object] = system.roles[caller];
  const bool suspends_all = is_one_of(service, {SuspendAllInterrupts, ResumeAllInterrupts});
  switch (kind) {
    case Role::Kind::Task:
      return service != StartOS;
    case Role::Kind::Isr:
      if (system.configuration.isrs[object].category == 1) return masks_or_unmasks(service);
      return !is_one_of(service, {StartOS, TerminateTask, ChainTask, Schedule, WaitEvent, ClearEvent});
    case Role::Kind::Main:
      return service == StartOS || masks_or_unmasks(service);
    case Role::Kind::Hook: {
      const auto hook = static_cast<Hook>(object);
      if (service == ShutdownOS) return hook == Hook::Startup || hook == Hook::Error;
      if (hook == Hook::Startup || hook == Hook::Shutdown) return service == GetActiveApplicationMode;
      return suspends_all ||
             is_one_of(service, {GetTaskID, GetTaskState, GetEvent, GetAlarmBase, GetAlarm, GetActiveApplicationMode});
    }
    default:
      return suspends_all;
  }
}

bool has_status(Service service) {
  using enum Service;
  return service == Expire || (service < ErrorService && !masks_or_unmasks(service) &&
                               !is_one_of(service, {GetActiveApplicationMode, StartOS, ShutdownOS}));
}

}  // namespace

/// Works out the outcomes of one call. `guard_` is what is left once the cases so far are dealt with.
class ServiceCall {
 public:
  ServiceCall(const Kernel& kernel, const KernelState& state, ThreadId caller, const Statement& call,
              std::span<const Expr> arguments)
      : kernel_(kernel),
        system_(kernel.system_),
        state_(state),
        caller_(caller),
        call_(call),
        service_(service_of(call)),
        arguments_(arguments) {}

  std::vector<Outcome> outcomes() && {
    const Subject subject = subject_of(service_);
    if (!may_call(system_, caller_, service_)) {
      fail(Status::CallLevel, "may not be called from here");
    } else if (is_inside_mask()) {
      fail(Status::CallLevel, "may not be called while interrupts are masked");
    } else if (subject == Subject::Nothing) {
      serve();
    } else {
      const Expr id = argument(0);
      const Integer count = system_.count(subject), last = std::min(id.range().high + 1, count);
      for (Integer object = id.range().low; object < last; ++object) {
        object_ = object;
        guard_ = equal(id, number(object));
        serve();
      }
      object_ = none;
      guard_ = at_most(number(count), id);
      fail(Status::Id, "names no such object");
    }
    return std::move(outcomes_);
  }

 private:
  using Op = lts::guarded::Op;
  using Leaving = KernelState::Leaving;
  using Change = std::function<void(Outcome&)>;
  static constexpr program::Type word{32};
  /// Kernels count the nesting of masks in a byte.
  static constexpr std::size_t deepest_mask = 255;

  static Expr number(Integer value, program::Type type = word) { return Expr::constant(type, value); }
  static Expr is_zero(const Expr& value) { return equal(value, number(0, value.type())); }

  [[nodiscard]] Expr argument(std::size_t place, program::Type type = word) const {
    return place < arguments_.size() ? cast(type, arguments_[place]) : number(0, type);
  }
  [[nodiscard]] bool holds(Service opener) const {
    return std::ranges::any_of(state_.holds,
                               [&](const auto& hold) { return hold.holder == caller_ && hold.opener == opener; });
  }
  [[nodiscard]] bool is_inside_mask() const {
    using enum Service;
    if (service_ >= ErrorService || service_ == StartOS) return false;
    if (holds(DisableAllInterrupts)) return service_ != EnableAllInterrupts;
    const bool nests = masks_or_unmasks(service_) && !is_one_of(service_, {DisableAllInterrupts, EnableAllInterrupts});
    return !nests && (holds(SuspendAllInterrupts) || holds(SuspendOSInterrupts));
  }

  /// Without a value, the result may be anything.
  void give(Outcome& outcome, std::size_t place, const std::optional<Expr>& value) const {
    if (place >= call_.results.size() || !kernel_.has(caller_)) return;
    const VariableId result = call_.results[place];
    if (value) {
      outcome.effect.set(result, cast(system_.read(result).type(), *value));
    } else {
      outcome.effect.chosen.push_back(result);
    }
  }

  void add(const Expr& condition, Status status, const Change& change) {
    Outcome outcome{.effect = {.guard = guard_ && condition}, .object = object_, .status = status};
    if (outcome.effect.guard.is_false()) return;
    outcome.state = state_;
    if (has_status(service_)) give(outcome, 0, number(static_cast<Integer>(status)));
    if (change) change(outcome);
    kernel_.settle(outcome);
    outcomes_.push_back(std::move(outcome));
  }
  void succeed(const Change& change = {}, const Expr& condition = {}) { add(condition, Status::Ok, change); }

  void fail(Status status, std::string_view why, const Expr& condition = {}, ThreadId guessed = none) {
    if (!kernel_.has(caller_)) return;
    add(condition, has_status(service_) ? status : Status::Ok, [&](Outcome& outcome) {
      outcome.fault = why;
      if (guessed != none) outcome.guessed = {guessed};
      for (std::size_t place = has_status(service_) ? 1 : 0; place < call_.results.size(); ++place) {
        give(outcome, place, std::nullopt);
      }
      if (has_status(service_)) call_error_hook(outcome);
    });
  }

  void call_error_hook(Outcome& outcome) const {
    const ThreadId hook = system_.hook(Hook::Error);
    if (!kernel_.has(hook) || std::ranges::count(state_.frames, hook) != 0 || caller_ == system_.main) return;
    std::array details{number(call_.primitive), argument(0), argument(1), argument(2)};
    if (service_ == Service::Expire) {
      const Alarm& alarm = system_.configuration.alarms[object_];
      const bool sets = alarm.action == Alarm::Action::SetEvent;
      details = {number(static_cast<Integer>(sets ? Service::SetEvent : Service::ActivateTask)), number(alarm.task),
                 number(sets ? system_.configuration.events[alarm.event].mask : 0), number(0)};
    }
    for (std::size_t i = 0; i < details.size(); ++i) outcome.effect.set(system_.last_error[i], details[i]);
    kernel_.enter(outcome, hook, number(static_cast<Integer>(outcome.status)));
  }

  void answer(const Expr& value) {
    succeed([&](Outcome& outcome) { give(outcome, has_status(service_) ? 1 : 0, value); });
  }
  void guess(std::vector<ThreadId> threads) {
    succeed([&](Outcome& outcome) {
      give(outcome, 1, std::nullopt);
      outcome.guessed = threads;
    });
  }

  void serve() {
    using enum Service;
    switch (service_) {
      case ActivateTask:
        return activate(object_);
      case TerminateTask:
      case ChainTask:
      case Schedule:
        return give_up_processor();
      case GetTaskID:
      case GetTaskState:
        return tell_of_task();
      case DisableAllInterrupts:
      case SuspendAllInterrupts:
      case SuspendOSInterrupts:
        if (state_.holds.size() >= deepest_mask) return fail(Status::Limit, "is nested too deeply");
        return succeed([&](Outcome& outcome) { outcome.state.holds.push_back({caller_, service_, 0}); });
      case EnableAllInterrupts:
      case ResumeAllInterrupts:
      case ResumeOSInterrupts:
        return unmask();
      case GetResource:
      case ReleaseResource:
        return use_resource();
      case SetEvent:
      case GetEvent:
        return use_events_of(object_, argument(1, {64}));
      case ClearEvent:
      case WaitEvent:
        return use_own_events();
      case GetActiveApplicationMode:
        return answer(number(state_.mode));
      case StartOS:
      case ShutdownOS:
        return start_or_stop();
      case IncrementCounter:
        return tick(object_, Outcome::Then::GoesOn, {});
      case GetCounterValue:
        return answer(system_.read(system_.counters[object_].value));
      case ErrorService:
        return answer(system_.read(system_.last_error[0]));
      case ErrorArgument:
        return answer(system_.read(system_.last_error[1 + std::min<Integer>(argument(0).value(), 2)]));
      case Raise:
        return succeed([&](Outcome& outcome) {
          auto& pending = outcome.state.pending;
          if (!kernel_.has(system_.isrs[object_].thread) || std::ranges::binary_search(pending, object_)) return;
          pending.insert(std::ranges::lower_bound(pending, object_), object_);
        });
      case Note:
        return succeed();
      case Expire:
        return expire();
      default:
        return use_alarm();
    }
  }

  /// Adds the failure, if there may be one. Returns whether there may be room.
  bool has_room_for(ObjectId task, const Expr& is_error = {}) {
    const ThreadId thread = system_.tasks[task].thread;
    const bool is_full = state_.activations(task) >= system_.configuration.tasks[task].activations;
    if (is_full || !kernel_.has(thread)) {
      const ThreadId guessed = is_full ? none : thread;
      fail(Status::Limit, "finds the task at its limit of activations", is_error, guessed);
      fail(Status::Limit, {}, !is_error, guessed);
    }
    return !is_full;
  }

  void activate(ObjectId task, const Expr& is_error = {}) {
    if (has_room_for(task, is_error)) succeed([&](Outcome& outcome) { kernel_.activate(outcome, task); });
  }

  void give_up_processor() {
    if (!kernel_.has(caller_)) return service_ == Service::ChainTask ? activate(object_) : void();
    if (holds(Service::GetResource)) return fail(Status::Resource, "is called while a resource is held");
    if (service_ == Service::Schedule) {
      const Rank rival = std::max(state_.ready.empty() ? 0 : state_.ready.front().priority, kernel_.outside_rank_);
      if (rival <= system_.task_of(caller_).base) return succeed();
      return succeed([&](Outcome& outcome) { kernel_.leave(outcome, Leaving::Yields); });
    }
    if (object_ != none && object_ != state_.running && !has_room_for(object_)) return;
    succeed([&](Outcome& outcome) {
      outcome.then = Outcome::Then::Restarts;
      outcome.state.successor = object_;
      kernel_.leave(outcome, object_ == none ? Leaving::Ends : Leaving::Chains);
    });
  }

  void tell_of_task() {
    // Beneath an ISR, the running task may be one that the cone lacks.
    if (!system_.is(caller_, Role::Kind::Task) && !kernel_.outside_tasks_.empty()) return guess(kernel_.outside_tasks_);
    if (service_ == Service::GetTaskID) return answer(number(state_.running == none ? invalid_object : state_.running));
    if (!kernel_.has(system_.tasks[object_].thread)) return guess({system_.tasks[object_].thread});
    const TaskState found = state_.running == object_         ? TaskState::Running
                            : state_.is_waiting(object_)      ? TaskState::Waiting
                            : state_.activations(object_) > 0 ? TaskState::Ready
                                                              : TaskState::Suspended;
    answer(number(static_cast<Integer>(found)));
  }

  /// The place among the holds of the caller's latest by `opener`.
  [[nodiscard]] std::optional<std::size_t> latest(Service opener) const {
    for (std::size_t place = state_.holds.size(); place-- > 0;) {
      if (state_.holds[place].holder == caller_ && state_.holds[place].opener == opener) return place;
    }
    return std::nullopt;
  }
  void release(std::size_t place) {
    succeed([&](Outcome& outcome) { outcome.state.holds.erase(outcome.state.holds.begin() + place); });
  }

  void unmask() {
    const auto place = latest(static_cast<Service>(call_.primitive + 1));  // Each opener follows its closer.
    return place ? release(*place) : fail(Status::NoFunction, "closes a pair that was not opened");
  }

  void use_resource() {
    const System::ResourceFacts& resource = system_.resources[object_];
    if (system_.configuration.resources[object_].kind == Resource::Kind::Internal) {
      return fail(Status::Id, "names an internal resource");
    }
    const auto [kind, object] = system_.roles[caller_];
    if (kind == Role::Kind::Task ? system_.tasks[object].base > resource.ceiling : !resource.defers[object]) {
      return fail(Status::Access, "is called from above the resource's ceiling");
    }
    const KernelState::Hold hold{caller_, Service::GetResource, object_};
    const bool is_held = std::ranges::count(state_.holds, hold) != 0;
    if (service_ == Service::GetResource) {
      if (is_held) return fail(Status::Access, "takes a resource that it holds");
      return succeed([&](Outcome& outcome) { outcome.state.holds.push_back(hold); });
    }
    if (!is_held) return fail(Status::NoFunction, "releases a resource that it does not hold");
    const std::size_t place = *latest(Service::GetResource);
    return state_.holds[place] == hold ? release(place) : fail(Status::NoFunction, "releases resources out of order");
  }

  /// Visits each variable of a task's events in which the mask may have bits, with those bits.
  void for_each_share(const System::TaskFacts& task, const Expr& mask,
                      const std::function<void(const Expr&, const Expr&)>& visit) const {
    for (const auto& [variable, shift, all] : task.events) {
      const Expr& held = system_.read(variable);
      const Expr shifted = Expr::make(Op::ShiftRight, {mask, number(shift, mask.type())});
      const Expr share = cast(held.type(), Expr::make(Op::BitAnd, {shifted, number(all, mask.type())}));
      if (mask.range().high >> shift != 0 && !share.is_false()) visit(held, share);
    }
  }

  void use_events_of(ObjectId id, const Expr& wide_mask) {
    const System::TaskFacts& task = system_.tasks[id];
    if (task.events.empty()) return fail(Status::Access, "names a basic task, which has no events");
    if (state_.activations(id) == 0) {
      fail(Status::State, "finds the task suspended", {}, kernel_.has(task.thread) ? none : task.thread);
      if (kernel_.has(task.thread)) return;
      return service_ == Service::GetEvent ? guess({task.thread}) : succeed();
    }
    const program::Type type = system_.read(task.awaited).type();
    if (service_ == Service::GetEvent) {
      Expr events = number(0, type);
      for (const auto& [variable, shift, all] : task.events) {
        const Expr bits =
            Expr::make(Op::Multiply, {cast(type, system_.read(variable)), number(Integer{1} << shift, type)});
        events = Expr::make(Op::Add, {bits, events});
      }
      return answer(events);
    }
    const Expr mask = cast(type, wide_mask);
    const Expr wakes = state_.is_waiting(id) ? !is_zero(Expr::make(Op::BitAnd, {system_.read(task.awaited), mask}))
                                             : Expr::truth(false);
    const auto set = [&](Outcome& outcome) {
      for_each_share(task, mask, [&](const Expr& held, const Expr& share) {
        outcome.effect.set(held.id(), Expr::make(Op::BitOr, {held, share}));
      });
    };
    succeed(set, !wakes);
    succeed(
        [&](Outcome& outcome) {
          set(outcome);
          kernel_.set(outcome, task.awaited, 0);
          outcome.state.waiting.erase(std::ranges::find(outcome.state.waiting, id));
          kernel_.enqueue(outcome, {id, task.base, KernelState::Readiness::Released});
        },
        wakes);
  }

  void use_own_events() {
    const System::TaskFacts& task = system_.task_of(caller_);
    if (task.events.empty()) return fail(Status::Access, "is called by a basic task, which has no events");
    const Expr mask = argument(0, system_.read(task.awaited).type());
    if (service_ == Service::ClearEvent) {
      return succeed([&](Outcome& outcome) {
        for_each_share(task, mask, [&](const Expr& held, const Expr& share) {
          const Expr others = Expr::make(Op::Subtract, {number(held.range().high, held.type()), share});
          outcome.effect.set(held.id(), Expr::make(Op::BitAnd, {held, others}));
        });
      });
    }
    if (holds(Service::GetResource)) return fail(Status::Resource, "is called while a resource is held");
    Expr blocks;
    for_each_share(task, mask, [&](const Expr& held, const Expr& share) {
      blocks = blocks && is_zero(share.is_constant() && share.value() == held.range().high
                                     ? held
                                     : Expr::make(Op::BitAnd, {held, share}));
    });
    succeed({}, !blocks);
    succeed(
        [&](Outcome& outcome) {
          outcome.effect.set(task.awaited, mask);
          kernel_.leave(outcome, Leaving::Waits);
        },
        blocks);
  }

  void start_or_stop() {
    succeed([&](Outcome& outcome) {
      const bool starts = service_ == Service::StartOS;
      outcome.then = Outcome::Then::Restarts;
      outcome.state = {.phase = starts ? KernelState::Phase::Starting : KernelState::Phase::Stopping,
                       .mode = starts ? object_ : state_.mode};
      if (starts) outcome.notices.push_back({Happening::Type::Leave, caller_});
      kernel_.enter(outcome, system_.hook(starts ? Hook::Startup : Hook::Shutdown), argument(0));
    });
  }

  void tick(ObjectId counter, Outcome::Then then, const Expr& condition) {
    const ThreadId routine = system_.counters[counter].tick;
    if (std::ranges::count(state_.frames, routine) != 0)
      return fail(Status::CallLevel, "is called within a tick", condition);
    const Expr allowed = kernel_.may_tick(counter);
    succeed([&](Outcome& outcome) { outcome.then = Outcome::Then::Void; }, condition && !allowed);
    succeed(
        [&](Outcome& outcome) {
          outcome.then = then;
          kernel_.enter(outcome, routine);
        },
        condition && allowed);
  }

  void expire() {
    const Alarm& alarm = system_.configuration.alarms[object_];
    if (alarm.action == Alarm::Action::SetEvent) {
      return use_events_of(alarm.task, number(system_.configuration.events[alarm.event].mask, {64}));
    }
    if (alarm.action == Alarm::Action::Callback) {
      const ThreadId callback = system_.alarms[object_].callback;
      if (std::ranges::count(state_.frames, callback) != 0) return;  // Only a tick outside the cone can try this.
      return succeed([&](Outcome& outcome) { kernel_.enter(outcome, callback); });
    }
    activate(alarm.task, system_.overrun_is_error ? Expr() : is_zero(system_.read(system_.alarms[object_].cycle)));
  }

  void use_alarm() {
    const System::AlarmFacts& alarm = system_.alarms[object_];
    const ObjectId counter_id = system_.configuration.alarms[object_].counter;
    const Counter& counter = system_.configuration.counters[counter_id];
    const Expr is_free = is_zero(system_.read(alarm.armed)), &rest = system_.read(alarm.rest);
    if (service_ == Service::GetAlarmBase) {
      return succeed([&](Outcome& outcome) {
        const std::array base{counter.max_value, counter.ticks_per_base, counter.min_cycle};
        for (std::size_t i = 0; i < base.size(); ++i) give(outcome, i + 1, number(base[i]));
      });
    }
    if (service_ == Service::AwaitAlarm) {
      succeed({}, is_free);
      tick(counter_id, Outcome::Then::Repeats, !is_free && !is_zero(rest));
      return tick(counter_id, Outcome::Then::GoesOn, !is_free && is_zero(rest));
    }
    if (service_ == Service::SetRelAlarm || service_ == Service::SetAbsAlarm) {
      return set_alarm(counter, system_.read(system_.counters[counter_id].value), is_free);
    }
    fail(Status::NoFunction, "finds the alarm not armed", is_free);
    guard_ = guard_ && !is_free;
    if (service_ == Service::GetAlarm) return answer(Expr::make(Op::Add, {rest, number(1)}));
    succeed([&](Outcome& outcome) {
      for (const VariableId variable : {alarm.armed, alarm.rest, alarm.cycle}) kernel_.set(outcome, variable, 0);
    });
  }

  void set_alarm(const Counter& counter, const Expr& now, const Expr& is_free) {
    const Expr time = argument(1), cycle = argument(2), highest = number(counter.max_value);
    const Expr fits = at_most(time, highest) &&
                      (is_zero(cycle) || (at_most(number(counter.min_cycle), cycle) && at_most(cycle, highest)));
    fail(Status::Value, "is given a time or cycle that the counter does not allow", !fits);
    fail(Status::State, "finds the alarm armed", fits && !is_free);
    // A time that the counter has reached comes after the wrap.
    const Expr from = service_ == Service::SetAbsAlarm ? now : number(0);
    const auto minus = [](const Expr& a, const Expr& b) { return Expr::make(Op::Subtract, {a, b}); };
    const Expr rest = Expr::make(
        Op::IfThenElse, {at_most(time, from), minus(highest, minus(from, time)), minus(minus(time, from), number(1))});
    succeed(
        [&](Outcome& outcome) {
          const System::AlarmFacts& alarm = system_.alarms[object_];
          kernel_.set(outcome, alarm.armed, 1);
          outcome.effect.set(alarm.rest, rest);
          outcome.effect.set(alarm.cycle, cycle);
        },
        fits && is_free);
  }

  const Kernel& kernel_;
  const System& system_;
  const KernelState& state_;
  ThreadId caller_;
  const Statement& call_;
  Service service_;
  std::span<const Expr> arguments_;
  ObjectId object_ = none;
  Expr guard_;
  std::vector<Outcome> outcomes_;
};

std::vector<Outcome> Kernel::call(const KernelState& state, ThreadId caller, const Statement& call,
                                  std::span<const Expr> arguments) const {
  return ServiceCall(*this, state, caller, call, arguments).outcomes();
}

}  // namespace proviso::osek
