// Scheduling: who runs when. ServiceCall has the services.
#include "osek/kernel/kernel.hpp"

#include <algorithm>

#include <boost/container_hash/hash.hpp>

namespace proviso::osek {

using Leaving = KernelState::Leaving;
using Phase = KernelState::Phase;
using Readiness = KernelState::Readiness;

std::size_t KernelState::activations(ObjectId task) const {
  return std::ranges::count(ready, task, &Request::task) + (running == task || is_waiting(task) ? 1 : 0);
}

std::size_t hash_value(const KernelState& state) {
  std::size_t hash = boost::hash_range(state.frames.begin(), state.frames.end()) + state.running;
  boost::hash_range(hash, state.waiting.begin(), state.waiting.end());
  for (const auto& [task, priority, readiness] : state.ready) {
    boost::hash_combine(hash, (task * 64 + priority) * 4 + static_cast<unsigned>(readiness));
  }
  for (const auto& [holder, opener, resource] : state.holds) {
    boost::hash_combine(hash, (holder * 64 + resource) * 16 + static_cast<unsigned>(opener));
  }
  return hash;
}

Kernel::Kernel(const System& system, std::vector<bool> cone) : system_(system), cone_(std::move(cone)) {
  for (const System::TaskFacts& task : system.tasks) {
    if (has(task.thread)) continue;
    outside_tasks_.push_back(task.thread);
    outside_rank_ = std::max(outside_rank_, task.base);
  }
}

ThreadId Kernel::current(const KernelState& state) const {
  if (!state.frames.empty()) return state.frames.back();
  return state.running == none || state.phase != Phase::Running ? none : system_.tasks[state.running].thread;
}

Rank Kernel::priority(const KernelState& state) const {
  const System::TaskFacts& task = system_.tasks[state.running];
  Rank rank = task.floor;
  for (const KernelState::Hold& hold : state.holds) {
    if (hold.holder == task.thread && hold.opener == Service::GetResource) {
      rank = std::max(rank, system_.resources[hold.resource].ceiling);
    }
  }
  return rank;
}

bool Kernel::accepts(const KernelState& state, ThreadId source) const {
  if (state.phase != Phase::Running) return false;
  const bool is_isr = system_.is(source, Role::Kind::Isr);
  const ObjectId isr = system_.roles[source].object;
  const bool is_category_1 = is_isr && system_.configuration.isrs[isr].category == 1;
  const auto keeps_out = [&](const KernelState::Hold& hold) {
    if (hold.opener == Service::GetResource) return is_isr && system_.resources[hold.resource].defers[isr];
    return hold.opener != Service::SuspendOSInterrupts || !is_category_1;
  };
  // A timer may rank above every ISR of category 2.
  const auto gives_way = [&](ThreadId frame) {
    if (system_.is(frame, Role::Kind::Tick)) return is_category_1 && frame != state.frames.back();
    if (is_isr) return system_.may_preempt(source, frame);
    return system_.is(frame, Role::Kind::Isr) && system_.configuration.isrs[system_.roles[frame].object].category == 2;
  };
  return std::ranges::none_of(state.holds, keeps_out) && std::ranges::all_of(state.frames, gives_way);
}

bool Kernel::can_interrupt(const KernelState& state, ThreadId source) const {
  return (!system_.on_request || (system_.is(source, Role::Kind::Tick) && state.is_idle())) && accepts(state, source);
}

bool Kernel::may_act(const KernelState& state, ThreadId outsider) const {
  const auto [kind, object] = system_.roles[outsider];
  if (kind == Role::Kind::Hook) return state.phase != Phase::Booting && outsider != system_.hook(Hook::Shutdown);
  if (kind == Role::Kind::Isr) return accepts(state, outsider);
  if (state.phase != Phase::Running) return false;
  if (kind != Role::Kind::Task) {
    const auto may_signal = [&](ThreadId thread) {
      if (!system_.is(thread, Role::Kind::Task) && !system_.is(thread, Role::Kind::Isr)) return true;
      return has(thread) ? thread == current(state) : may_act(state, thread);
    };
    const auto ticks_now = [&](const System::CounterFacts& counter) {
      return (counter.has_timer && accepts(state, counter.tick)) || std::ranges::any_of(counter.signallers, may_signal);
    };
    if (kind == Role::Kind::Tick) return ticks_now(system_.counters[object]);
    // A callback runs within a tick, which may be one that the cone has.
    return (!state.frames.empty() && system_.is(state.frames.back(), Role::Kind::Tick)) ||
           std::ranges::any_of(system_.counters, ticks_now);
  }
  const auto is_mask = [](const KernelState::Hold& hold) { return hold.opener != Service::GetResource; };
  if (!state.frames.empty() || std::ranges::any_of(state.holds, is_mask)) return false;
  // It must have begun after the task that was last preempted. Tasks that are only ready may be waiting for it.
  const auto preempted = std::ranges::find(state.ready, Readiness::Preempted, &KernelState::Request::readiness);
  const Rank beneath = state.running != none            ? priority(state)
                       : preempted != state.ready.end() ? preempted->priority
                                                        : 0;
  return system_.tasks[object].base > beneath;
}

std::vector<Outcome> Kernel::hooks_for_outsiders(const KernelState& state) const {
  std::vector<Outcome> outcomes;
  for (const Hook which : {Hook::Error, Hook::PreTask, Hook::PostTask}) {
    const ThreadId hook = system_.hook(which);
    if (!has(hook) || std::ranges::contains(state.frames, hook)) continue;
    Outcome outcome{state};
    for (ThreadId thread = 0; thread < cone_.size(); ++thread) {
      const bool may_call = which == Hook::Error || system_.is(thread, Role::Kind::Task);
      if (!has(thread) && may_call && may_act(state, thread)) outcome.guessed.push_back(thread);
    }
    if (outcome.guessed.empty()) continue;
    outcome.effect.chosen = system_.code(hook).parameters;
    if (which == Hook::Error) std::ranges::copy(system_.last_error, std::back_inserter(outcome.effect.chosen));
    enter(outcome, hook);
    outcomes.push_back(std::move(outcome));
  }
  return outcomes;
}

Expr Kernel::may_tick(ObjectId counter) const {
  Expr guard;
  for (const System::TaskFacts& task : system_.tasks) {
    if (task.due == none || task.counter != counter || !has(task.thread)) continue;
    guard = guard && !equal(system_.read(task.due), Expr::constant(system_.read(task.due).type(), 1));
  }
  return guard;
}

std::vector<Outcome> Kernel::interrupt(const KernelState& state, ThreadId source) const {
  const auto [kind, object] = system_.roles[source];
  std::vector<Outcome> outcomes{{state}};
  Outcome& taken = outcomes.front();
  if (kind == Role::Kind::Tick) {
    taken.effect.guard = may_tick(object);
  } else if (const System::IsrFacts& isr = system_.isrs[object]; isr.gap != none) {
    taken.effect.guard = equal(system_.read(isr.gap), system_.program.variables[isr.gap].initial);
  }
  enter(taken, source);
  if (const Expr refused = !taken.effect.guard; !refused.is_false()) {
    outcomes.push_back({.state = state, .effect = {.guard = refused}, .then = Outcome::Then::Void});
  }
  return outcomes;
}

Outcome Kernel::dispatch(const KernelState& state) const {
  Outcome outcome{state};
  const KernelState::Request next = state.ready.front();
  outcome.state.ready.erase(outcome.state.ready.begin());
  outcome.state.running = next.task;
  outcome.notices.push_back({next.readiness == Readiness::New ? Happening::Type::Start : Happening::Type::Resume,
                             system_.tasks[next.task].thread});
  enter(outcome, system_.hook(Hook::PreTask));
  return outcome;
}

Outcome Kernel::finish(const KernelState& state) const {
  const ThreadId thread = current(state);
  Outcome outcome{.state = state, .then = Outcome::Then::Restarts};
  auto& holds = outcome.state.holds;
  if (const auto held = std::ranges::find(holds, thread, &KernelState::Hold::holder); held != holds.end()) {
    outcome.fault = held->opener == Service::GetResource ? "returns while it holds a resource"
                                                         : "returns while it has interrupts masked";
  }
  holds.erase(std::remove_if(holds.begin(), holds.end(), [&](const auto& hold) { return hold.holder == thread; }),
              holds.end());
  if (state.frames.empty()) {
    outcome.fault = "comes to its end without TerminateTask or ChainTask";
    leave(outcome, Leaving::Ends);
  } else {
    outcome.state.frames.pop_back();
    outcome.notices.push_back({Happening::Type::Leave, thread});
    // Ticks can come within an ISR, so a spacing that began with it would bound nothing.
    if (const auto [kind, isr] = system_.roles[thread]; kind == Role::Kind::Isr)
      set(outcome, system_.isrs[isr].gap, system_.isrs[isr].spacing);
  }
  if (thread == system_.main) {
    outcome.fault = "returns without StartOS, so no task ever runs";
    outcome.state.phase = Phase::Stopping;
  }
  settle(outcome);
  return outcome;
}

void Kernel::set(Outcome& outcome, VariableId variable, Integer value) const {
  if (variable != none) outcome.effect.set(variable, Expr::constant(system_.read(variable).type(), value));
}

void Kernel::enter(Outcome& outcome, ThreadId thread, std::optional<Expr> argument) const {
  if (!has(thread)) return;
  outcome.state.frames.push_back(thread);
  outcome.notices.push_back({Happening::Type::Enter, thread});
  if (const auto& parameters = system_.code(thread).parameters; argument && !parameters.empty()) {
    outcome.effect.set(parameters.front(), cast(system_.read(parameters.front()).type(), *argument));
  }
}

void Kernel::activate(Outcome& outcome, ObjectId id) const {
  const System::TaskFacts& task = system_.tasks[id];
  if (!has(task.thread)) return;
  if (outcome.state.activations(id) == 0) set(outcome, task.due, task.deadline);
  enqueue(outcome, {id, task.base, Readiness::New});
}

void Kernel::enqueue(Outcome& outcome, KernelState::Request request) const {
  const bool goes_first = request.readiness == Readiness::Preempted;
  const auto place = std::ranges::find_if(outcome.state.ready, [&](const KernelState::Request& other) {
    return other.priority < request.priority || (goes_first && other.priority == request.priority);
  });
  outcome.state.ready.insert(place, request);
  constexpr std::array types{Happening::Type::Activate, Happening::Type::Release, Happening::Type::Preempt};
  outcome.notices.push_back({types[static_cast<std::size_t>(request.readiness)], system_.tasks[request.task].thread});
}

void Kernel::leave(Outcome& outcome, Leaving how) const {
  outcome.state.leaving = how;
  enter(outcome, system_.hook(Hook::PostTask));
}

void Kernel::settle(Outcome& outcome) const {
  KernelState& state = outcome.state;
  if (state.frames.empty()) {
    if (state.phase == Phase::Stopping) state = {Phase::Off};
    if (state.phase == Phase::Starting) autostart(outcome);
    if (state.leaving != Leaving::No) switch_out(outcome);
  }
  if (take_pending(outcome) || !state.frames.empty() || state.running == none) return;
  if (state.ready.empty() || state.ready.front().priority <= priority(state)) return;
  leave(outcome, Leaving::Preempted);
  settle(outcome);
}

bool Kernel::take_pending(Outcome& outcome) const {
  KernelState& state = outcome.state;
  ThreadId chosen = none;
  // Where priorities leave the order open, one that was asked for waits, and the first in the OIL file goes first.
  const auto outranks = [this](ThreadId a, ThreadId b) {
    return system_.may_preempt(a, b) && !system_.may_preempt(b, a);
  };
  for (const ObjectId isr : state.pending) {
    const ThreadId thread = system_.isrs[isr].thread;
    const bool must_wait = std::ranges::any_of(
        state.frames, [&](ThreadId frame) { return system_.is(frame, Role::Kind::Isr) && !outranks(thread, frame); });
    if (accepts(state, thread) && !must_wait && (chosen == none || outranks(thread, chosen))) chosen = thread;
  }
  if (chosen == none) return false;
  state.pending.erase(std::ranges::find(state.pending, system_.roles[chosen].object));
  enter(outcome, chosen);
  return true;
}

void Kernel::autostart(Outcome& outcome) const {
  const Configuration& objects = system_.configuration;
  const auto starts = [&](const auto& object) { return std::ranges::contains(object.autostart, outcome.state.mode); };
  outcome.state.phase = Phase::Running;
  for (ObjectId task = 0; task < objects.tasks.size(); ++task) {
    if (starts(objects.tasks[task])) activate(outcome, task);
  }
  for (ObjectId id = 0; id < objects.alarms.size(); ++id) {
    const Alarm& alarm = objects.alarms[id];
    if (!starts(alarm)) continue;
    set(outcome, system_.alarms[id].armed, 1);
    set(outcome, system_.alarms[id].rest, alarm.time == 0 ? objects.counters[alarm.counter].max_value : alarm.time - 1);
    set(outcome, system_.alarms[id].cycle, alarm.cycle);
  }
}

void Kernel::switch_out(Outcome& outcome) const {
  KernelState& state = outcome.state;
  const Rank rank = priority(state);
  const Leaving how = std::exchange(state.leaving, Leaving::No);
  const ObjectId id = std::exchange(state.running, none);
  const System::TaskFacts& task = system_.tasks[id];
  if (how == Leaving::Preempted || how == Leaving::Yields) {
    enqueue(outcome, {id, how == Leaving::Yields ? task.base : rank, Readiness::Preempted});
  } else if (how == Leaving::Waits) {
    state.waiting.insert(std::ranges::lower_bound(state.waiting, id), id);
    outcome.notices.push_back({Happening::Type::Wait, task.thread});
  } else {
    outcome.notices.push_back({Happening::Type::Terminate, task.thread});
    set(outcome, task.due, 0);
    // The standard wipes them at the next activation, but nothing can set or read them in between.
    for (const System::EventBits& bits : task.events) set(outcome, bits.variable, 0);
    if (how == Leaving::Chains) activate(outcome, std::exchange(state.successor, none));
  }
}

}  // namespace proviso::osek
