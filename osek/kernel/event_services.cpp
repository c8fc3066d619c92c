// The services on events.
#include <algorithm>

#include "osek/kernel/service_call.hpp"

namespace proviso::osek {

void ServiceCall::for_each_share(const System::TaskFacts& task, const Expr& mask,
                                 const std::function<void(const Expr&, const Expr&)>& visit) const {
  for (const auto& [variable, shift, all] : task.events) {
    const Expr& held = system_.read(variable);
    const Expr shifted = Expr::make(Op::ShiftRight, {mask, number(shift, mask.type())});
    const Expr share = cast(held.type(), Expr::make(Op::BitAnd, {shifted, number(all, mask.type())}));
    if (mask.range().high >> shift != 0 && !share.is_false()) visit(held, share);
  }
}

void ServiceCall::use_events_of(ObjectId id, const Expr& wide_mask) {
  const System::TaskFacts& task = system_.tasks[id];
  if (task.events.empty()) return fail(Status::Access, "names a basic task, which has no events");
  if (state_.activations(id) == 0) {
    fail(Status::State, "finds the task suspended", {}, kernel_.has(task.thread) ? none : task.thread);
    if (kernel_.has(task.thread)) return;
    return guess({task.thread});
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
  const Expr wakes =
      state_.is_waiting(id) ? !is_zero(Expr::make(Op::BitAnd, {system_.read(task.awaited), mask})) : Expr::truth(false);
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

void ServiceCall::use_own_events() {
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
    blocks = blocks &&
             is_zero(share.is_constant() && share.value() == held.range().high ? held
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

}  // namespace proviso::osek
