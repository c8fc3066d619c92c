#include "osek/refinement/guide.hpp"

#include <algorithm>

namespace proviso::osek {
namespace {

// In units of effort. A plain statement takes one, so that a delay loop can be sat out; a step of the kernel, or a
// round of a loop that gets nowhere, takes many.
constexpr std::size_t longest_detour = 2'000'000, longest_rest = 200'000, longest_run = 200'000'000;
constexpr std::size_t kernel_effort = 500, idle_round_effort = 50'000;
constexpr std::size_t remembered_inputs = 8;
constexpr int most_times_set = 4;

}  // namespace

Guide::Guide(const Subjects& subjects, const Space& space, const Precision& precision, const Habits& habits,
             lts::Budget& budget)
    : system_(subjects.system),
      slice_(space.slice()),
      precision_(precision),
      habits_(habits),
      budget_(budget),
      run_(system_, subjects.monitors) {}

bool Guide::follow(const Counterexample& path, const std::map<std::size_t, Expr>& inputs, Timing timing) {
  timing_ = timing;
  for (std::size_t i = 0; i < path.strides.size(); ++i) {
    const auto input = inputs.find(i);
    std::optional<Expr> value = input == inputs.end() ? std::nullopt : std::optional(input->second);
    if (path.strides[i].move->form == Move::Form::Sample && std::ranges::binary_search(path.starts, i)) {
      value = path.effects[i].updates.front().value;
    }
    if (take(path.strides[i], path.effects[i], value)) continue;
    for (const System::TaskFacts& task : system_.tasks) {
      const bool holds_up_ticks = task.due != none && run_.memory().value(system_.read(task.due)) == 1;
      if (holds_up_ticks) meddlers_.insert(task.thread);
    }
    return false;
  }
  // The last step may have called a hook that the cone lacks.
  const auto has_no_hook = [this] { return run_.state().frames.empty() || precision_.cone[run_.current()]; };
  return run_until(has_no_hook, longest_detour);
}

bool Guide::take(const Counterexample::Stride& stride, const Effect& effect, const std::optional<Expr>& input) {
  const ThreadId thread = stride.move->thread;
  const Move::Form form = stride.move->form;
  const Statement* statement = stride.statement == none ? nullptr : &system_.statement(thread, stride.statement);
  const auto is_next = [&] { return run_.current() == thread && run_.next() == statement; };
  if (form == Move::Form::Dispatch) {
    return run_until([&] { return run_.state().running == system_.roles[thread].object; }, longest_detour);
  }
  if ((form == Move::Form::Interrupt || form == Move::Form::StandIn) && !come_to_rest(stride)) return false;
  if (system_.is(thread, Role::Kind::Tick) && timing_ != Timing::Exact) {
    if (statement == nullptr || !is_call(*statement, Service::Expire)) return true;
    const System::AlarmFacts& alarm = system_.alarms[statement->arguments.front().value()];
    // It never expires if it is not armed, or is set anew again and again, as a watchdog is.
    const auto is_hopeless = [&, last_rest = Integer{none}, times_set = 0]() mutable {
      const Integer rest = run_.memory().value(system_.read(alarm.rest));
      times_set += rest > std::exchange(last_rest, rest) ? 1 : 0;
      return times_set > most_times_set ||
             (run_.memory().value(system_.read(alarm.armed)) == 0 && (resting_ != none || is_at_rest()));
    };
    if (!tick_until(system_.roles[thread].object, is_next, is_hopeless)) return false;
  } else if (form == Move::Form::Interrupt) {
    if (run_.interrupt(thread)) return true;
    if (timing_ == Timing::Exact || system_.isrs[system_.roles[thread].object].gap == none) return false;
    const auto has_come = [&] { return run_.state().frames.size() <= depth_ && run_.interrupt(thread); };
    return tick_until(system_.isrs[system_.roles[thread].object].counter, has_come, [] { return false; });
  } else if (!come_to(thread, statement != nullptr ? statement->source : system_.code(thread).exit()) || !is_next()) {
    return false;
  }
  is_faithful_ = is_faithful_ && (!effect.chosen.empty() || run_.memory().holds(effect.guard));
  run_.step(input);
  return true;
}

bool Guide::step_freely() {
  if (!run_.can_step() || effort_ > longest_run) return false;
  const ThreadId thread = run_.current();
  const Statement* statement = run_.next();
  const bool is_plain = statement != nullptr && statement->kind != Statement::Kind::Call;
  effort_ += is_plain ? 1 : kernel_effort;
  budget_.charge(is_plain ? 4 : 60);
  has_changed_ = has_changed_ || !is_plain;
  if (thread != none && !precision_.cone[thread]) strangers_.insert(thread);
  if (statement == nullptr) {
    is_faithful_ = is_faithful_ && (thread == none || !precision_.cone[thread]);
    run_.step();
    return true;
  }
  const Line line{thread, system_.code(thread).id_of(*statement)};
  if (precision_.cone[thread]) {
    is_faithful_ = is_faithful_ && !slice_.has(thread, statement->source);
  } else if (std::ranges::any_of(statement->writes(), [this](VariableId id) { return slice_.is_relevant(id); })) {
    meddlers_.insert(thread);
  }
  if (slice_.stand_ins().contains(line)) {
    is_faithful_ = false;
    if (!system_.is(thread, Role::Kind::Tick)) meddlers_.insert(thread);
  }
  if (statement->target <= statement->source) {
    if (last_loop_ == line && !has_changed_) effort_ += idle_round_effort;
    if (system_.flows[thread].is_endless(statement->target)) effort_ += kernel_effort;
    last_loop_ = line;
    has_changed_ = false;
  }
  if (statement->kind == Statement::Kind::Choose) {
    std::vector<const Statement*>& recent = free_inputs_[thread];
    std::erase(recent, statement);
    if (recent.size() == remembered_inputs) recent.erase(recent.begin());
    recent.push_back(statement);
  }
  const auto habit = habits_.find(statement);
  const Expr* written = is_plain && !statement->writes().empty() ? &system_.read(statement->variable) : nullptr;
  const bool is_scalar = written != nullptr && written->type().is_integer();
  const Integer before = is_scalar ? run_.memory().value(*written) : 0;
  run_.step(habit == habits_.end() ? std::nullopt : std::optional(habit->second));
  has_changed_ = has_changed_ || (is_scalar ? run_.memory().value(*written) != before : written != nullptr);
  if (run_.is_over()) obstacle_ = line;
  return true;
}

bool Guide::run_until(const std::function<bool()>& is_there, std::size_t most_effort) {
  for (const std::size_t limit = effort_ + most_effort; !is_there();) {
    if (effort_ > limit) obstacle_ = last_loop_;
    if (effort_ > limit || !step_freely()) return false;
  }
  return !run_.is_over();
}

bool Guide::come_to(ThreadId thread, LocationId location) {
  return run_until([&] { return run_.current() == thread && run_.location(thread) == location; }, longest_detour);
}

bool Guide::is_at_rest() const {
  const ThreadId thread = run_.current();
  if (resting_ != none) return thread == resting_ && run_.location(thread) == resting_at_;
  const KernelState& state = run_.state();
  if (thread == none) return state.ready.empty() || precision_.cone[system_.tasks[state.ready.front().task].thread];
  // A task that never ends, and never waits, is as much at rest as it will be.
  const program::Flow& flow = system_.flows[thread];
  const auto in_same_loop_waits = [&](const Statement& statement) {
    return flow.loop_of(statement.source) == flow.loop_of(run_.location(thread)) &&
           is_call(statement, Service::WaitEvent);
  };
  return state.frames.empty() && !precision_.cone[thread] && flow.is_endless(run_.location(thread)) &&
         std::ranges::none_of(system_.code(thread).statements(), in_same_loop_waits);
}

bool Guide::come_to_rest(const Counterexample::Stride& stride) {
  resting_ = stride.current;
  resting_at_ = stride.location;
  const bool has_come = run_until([this] { return is_at_rest(); }, resting_ == none ? longest_rest : longest_detour);
  depth_ = run_.state().frames.size();
  if (has_come || resting_ != none || run_.is_over()) return has_come;
  obstacle_.reset();  // The interrupt can come all the same.
  return true;
}

bool Guide::tick_until(ObjectId counter, const std::function<bool()>& is_there,
                       const std::function<bool()>& is_hopeless) {
  const System::CounterFacts& facts = system_.counters[counter];
  const auto isr =
      std::ranges::find_if(facts.signallers, [this](ThreadId id) { return system_.is(id, Role::Kind::Isr); });
  const ThreadId driver = facts.has_timer ? facts.tick : isr != facts.signallers.end() ? *isr : none;
  for (std::size_t at_tick = effort_; !is_there();) {
    const std::size_t since_tick = effort_ - at_tick;
    const bool is_due = run_.state().frames.size() <= depth_ &&
                        (timing_ == Timing::Hurried || is_at_rest() || !run_.can_step() || since_tick > longest_rest);
    if (is_due && (is_hopeless() || effort_ > longest_run)) return false;
    if (is_due && driver != none && run_.interrupt(driver)) {
      at_tick = effort_;
    } else if (since_tick > longest_detour || !step_freely()) {
      return false;
    }
  }
  return !run_.is_over();
}

}  // namespace proviso::osek
