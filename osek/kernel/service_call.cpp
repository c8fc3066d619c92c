// What all services have in common: who may call them, and how they succeed and fail.
#include "osek/kernel/service_call.hpp"

#include <algorithm>

namespace proviso::osek {
namespace {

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

std::vector<Outcome> ServiceCall::outcomes() && {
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

Expr ServiceCall::argument(std::size_t place, program::Type type) const {
  return place < arguments_.size() ? cast(type, arguments_[place]) : number(0, type);
}

bool ServiceCall::holds(Service opener) const {
  return std::ranges::any_of(state_.holds,
                             [&](const auto& hold) { return hold.holder == caller_ && hold.opener == opener; });
}

bool ServiceCall::is_inside_mask() const {
  using enum Service;
  if (service_ >= ErrorService || service_ == StartOS) return false;
  if (holds(DisableAllInterrupts)) return service_ != EnableAllInterrupts;
  const bool nests = masks_or_unmasks(service_) && !is_one_of(service_, {DisableAllInterrupts, EnableAllInterrupts});
  return !nests && (holds(SuspendAllInterrupts) || holds(SuspendOSInterrupts));
}

void ServiceCall::give(Outcome& outcome, std::size_t place, const std::optional<Expr>& value) const {
  if (place >= call_.results.size() || !kernel_.has(caller_)) return;
  const VariableId result = call_.results[place];
  if (value) {
    outcome.effect.set(result, cast(system_.read(result).type(), *value));
  } else {
    outcome.effect.chosen.push_back(result);
  }
}

void ServiceCall::add(const Expr& condition, Status status, const Change& change) {
  Outcome outcome{.effect = {.guard = guard_ && condition}, .object = object_, .status = status};
  if (outcome.effect.guard.is_false()) return;
  outcome.state = state_;
  if (has_status(service_)) give(outcome, 0, number(static_cast<Integer>(status)));
  if (change) change(outcome);
  kernel_.settle(outcome);
  outcomes_.push_back(std::move(outcome));
}

void ServiceCall::fail(Status status, std::string_view why, const Expr& condition, ThreadId guessed) {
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

void ServiceCall::call_error_hook(Outcome& outcome) const {
  const ThreadId hook = system_.hook(Hook::Error);
  if (!kernel_.has(hook) || std::ranges::contains(state_.frames, hook) || caller_ == system_.main) return;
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

void ServiceCall::answer(const Expr& value) {
  succeed([&](Outcome& outcome) { give(outcome, has_status(service_) ? 1 : 0, value); });
}

void ServiceCall::guess(std::vector<ThreadId> threads) {
  succeed([&](Outcome& outcome) {
    give(outcome, 1, std::nullopt);
    outcome.guessed = threads;
  });
}

void ServiceCall::serve() {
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

std::vector<Outcome> Kernel::call(const KernelState& state, ThreadId caller, const Statement& call,
                                  std::span<const Expr> arguments) const {
  return ServiceCall(*this, state, caller, call, arguments).outcomes();
}

}  // namespace proviso::osek
