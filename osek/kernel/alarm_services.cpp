// The services on counters and alarms.
#include <algorithm>

#include "osek/kernel/service_call.hpp"

namespace proviso::osek {

void ServiceCall::tick(ObjectId counter, Outcome::Then then, const Expr& condition) {
  const ThreadId routine = system_.counters[counter].tick;
  if (std::ranges::contains(state_.frames, routine))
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

void ServiceCall::expire() {
  const Alarm& alarm = system_.configuration.alarms[object_];
  if (alarm.action == Alarm::Action::SetEvent) {
    return use_events_of(alarm.task, number(system_.configuration.events[alarm.event].mask, {64}));
  }
  if (alarm.action == Alarm::Action::Callback) {
    const ThreadId callback = system_.alarms[object_].callback;
    if (std::ranges::contains(state_.frames, callback)) return;  // Only a tick outside the cone can try this.
    return succeed([&](Outcome& outcome) { kernel_.enter(outcome, callback); });
  }
  activate(alarm.task, system_.overrun_is_error ? Expr() : is_zero(system_.read(system_.alarms[object_].cycle)));
}

void ServiceCall::use_alarm() {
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

void ServiceCall::set_alarm(const Counter& counter, const Expr& now, const Expr& is_free) {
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

}  // namespace proviso::osek
