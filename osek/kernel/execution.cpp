#include "osek/kernel/execution.hpp"

#include <algorithm>
#include <stdexcept>

namespace proviso::osek {
namespace {

Outcome& possible(std::vector<Outcome>& outcomes, const program::Memory& memory) {
  const auto found = std::ranges::find_if(outcomes, [&](const Outcome& way) { return memory.holds(way.effect.guard); });
  if (found == outcomes.end()) throw std::logic_error("a step of the kernel has no outcome");
  return *found;
}

}  // namespace

Execution::Execution(const System& system, std::span<const Monitor> monitors)
    : system_(system),
      monitors_(monitors),
      kernel_(system, std::vector(system.thread_count(), true)),
      state_(kernel_.initial()),
      memory_(system.program.variables),
      threads_(system.thread_count()),
      watched_(monitors.size()),
      doubts_(system.program.variables.size()) {}

const Statement* Execution::next() const {
  const ThreadId thread = current();
  if (thread == none) return nullptr;
  const std::span<const Statement> ways = system_.code(thread).from(location(thread));
  if (ways.empty()) return nullptr;
  return &*std::find_if(ways.begin(), ways.end() - 1,
                        [this](const Statement& way) { return memory_.holds(way.condition); });
}

void Execution::step(const std::optional<Expr>& input) {
  if (input) script_.decisions.push_back({script_.steps, none, *input});
  ++script_.steps;
  const ThreadId thread = current();
  if (thread != none) threads_[thread].is_cut = false;
  if (const Statement* statement = next()) return take(thread, *statement, input);
  if (thread != none && location(thread) != system_.code(thread).exit()) {
    is_stuck_ = true;
    return;
  }
  Outcome outcome = thread == none ? kernel_.dispatch(state_) : kernel_.finish(state_);
  if (!outcome.fault.empty()) fail({Site::Form::Return, thread});
  apply(thread, nullptr, outcome);
}

bool Execution::interrupt(ThreadId source) {
  if (is_over() || !kernel_.can_interrupt(state_, source)) return false;
  std::vector<Outcome> outcomes = kernel_.interrupt(state_, source);
  Outcome& outcome = possible(outcomes, memory_);
  if (outcome.then == Outcome::Then::Void) return false;
  script_.decisions.push_back({script_.steps++, source});
  if (current() != none) threads_[current()].is_cut = true;
  apply(none, nullptr, outcome);
  return true;
}

void Execution::follow(const Script& script) {
  auto decision = script.decisions.begin();
  while (script_.steps < script.steps) {
    const bool is_decided = decision != script.decisions.end() && decision->step == script_.steps;
    const bool is_interrupt = is_decided && decision->source != none;
    if (!(is_interrupt ? interrupt(decision->source) : can_step())) throw std::logic_error("a run does not replay");
    if (!is_interrupt) step(is_decided ? std::optional(decision->value) : std::nullopt);
    if (is_decided) ++decision;
  }
}

void Execution::take(ThreadId thread, const Statement& statement, const std::optional<Expr>& input) {
  const StatementId id = system_.code(thread).id_of(statement);
  const Statement* doubt = nullptr;
  for (const VariableId read : system_.flows[thread].reads(id)) doubt = doubt != nullptr ? doubt : doubts_[read];
  look_for_races(thread, statement);
  spread_doubt(thread, statement, doubt);
  switch (statement.kind) {
    case Statement::Kind::Call:
      return call(thread, statement, input);
    case Statement::Kind::Assign:
      memory_.assign(statement.variable, statement.value);
      break;
    case Statement::Kind::Choose: {
      const Expr& variable = system_.read(statement.variable);
      const Range range = variable.type().is_array() ? variable.range() : statement.range;
      const bool fits = input && (variable.type().is_array() || range.holds(input->range()));
      const bool may_stay =
          statement.choice == program::Choice::Clobber &&
          (variable.type().is_array() || range.holds({memory_.value(variable), memory_.value(variable)}));
      if (fits || !may_stay) {
        memory_.assign(variable.id(),
                       fits ? *input : Expr::constant(variable.type(), std::clamp<Integer>(0, range.low, range.high)));
      }
      break;
    }
    case Statement::Kind::Check:
      if (statement.hazard == program::Hazard::Assert) fail({Site::Form::Reach, thread, id});
      is_stuck_ = !memory_.holds(statement.condition);
      if (is_stuck_) fail({Site::Form::Check, thread, id}, doubt);
      break;
    case Statement::Kind::Unsupported:
      is_stuck_ = true;
      fail({Site::Form::Reach, thread, id});
      break;
    default:
      is_stuck_ = !memory_.holds(statement.condition);
  }
  if (on_step) on_step({thread, &statement});
  if (!is_stuck_) move(thread, statement.target);
}

void Execution::call(ThreadId thread, const Statement& statement, const std::optional<Expr>& input) {
  std::vector<Expr> arguments;
  arguments.reserve(statement.arguments.size());
  for (const Expr& argument : statement.arguments) {
    arguments.push_back(Expr::constant(argument.type(), memory_.value(argument)));
  }
  std::vector<Outcome> outcomes = kernel_.call(state_, thread, statement, arguments);
  Outcome& outcome = possible(outcomes, memory_);
  for (const VariableId result : outcome.effect.chosen) {
    outcome.effect.set(result, Expr::constant(system_.read(result).type(), input ? input->value() : 0));
  }
  if (!outcome.fault.empty()) fail({Site::Form::Call, thread, system_.code(thread).id_of(statement)});
  apply(thread, &statement, outcome, arguments);
}

void Execution::apply(ThreadId thread, const Statement* call, Outcome& outcome, std::span<const Expr> arguments) {
  is_stuck_ = outcome.then == Outcome::Then::Void;
  if (is_stuck_) return;
  boost::container::small_vector<Integer, 8> values;
  for (const program::Update& update : outcome.effect.updates) values.push_back(memory_.value(update.value));
  for (std::size_t i = 0; i < values.size(); ++i) memory_.set(outcome.effect.updates[i].variable, values[i]);
  for (std::uint32_t i = 0; i < monitors_.size(); ++i) {
    watched_[i] = monitors_[i].after(watched_[i], monitors_[i].letters(thread, call, outcome));
    if (watched_[i] == lts::error_state) fail({Site::Form::Property, none, i});
  }
  if (on_step) on_step({thread, call, &outcome, arguments});
  state_ = std::move(outcome.state);
  if (outcome.then == Outcome::Then::Restarts) threads_[thread] = {};
  if (outcome.then == Outcome::Then::GoesOn && call != nullptr) move(thread, call->target);
}

void Execution::move(ThreadId thread, LocationId target) {
  Progress& progress = threads_[thread];
  progress.location = target;
  if (target == progress.join) progress.doubt = nullptr;
}

void Execution::look_for_races(ThreadId thread, const Statement& statement) {
  const auto mine = system_.access(thread, statement);
  for (ThreadId cut = 0; mine && cut < threads_.size(); ++cut) {
    if (!threads_[cut].is_cut) continue;
    const std::span<const Statement> ways = system_.code(cut).from(location(cut));
    const auto theirs = ways.empty() ? std::nullopt : system_.access(cut, ways.front());
    if (!theirs || theirs->variable != mine->variable || !(mine->is_write || theirs->is_write)) continue;
    const Statement* doubt = approximation(thread);
    if (mine->index && theirs->index) {
      if (memory_.value(*mine->index) != memory_.value(*theirs->index)) continue;
      for (const VariableId id : variables_of(equal(*mine->index, *theirs->index)))
        doubt = doubt != nullptr ? doubt : doubts_[id];
    }
    fail({Site::Form::Race, cut, mine->variable, thread}, doubt);
  }
}

void Execution::spread_doubt(ThreadId thread, const Statement& statement, const Statement* doubt) {
  Progress& progress = threads_[thread];
  const auto spoils_run = [](const Statement& other) {
    return other.kind == Statement::Kind::Assume ||
           (other.kind == Statement::Kind::Call && !is_call(other, Service::Note));
  };
  if (statement.kind == Statement::Kind::Choose && statement.choice == program::Choice::Approximation)
    doubt = &statement;
  for (const VariableId written : statement.writes()) doubts_[written] = doubt != nullptr ? doubt : progress.doubt;
  if (doubt == nullptr || progress.doubt != nullptr) return;
  if (spoils_run(statement)) kernel_doubt_ = doubt;
  if (statement.kind != Statement::Kind::Branch) return;
  // The way not taken might have written its variables, and made its calls.
  progress.doubt = doubt;
  progress.join = system_.flows[thread].join(statement.source);
  for (const StatementId id : system_.flows[thread].region(statement.source)) {
    const Statement& inner = system_.statement(thread, id);
    for (const VariableId written : inner.writes()) doubts_[written] = doubt;
    if (spoils_run(inner)) kernel_doubt_ = doubt;
  }
}

const Statement* Execution::approximation(ThreadId thread) const {
  return kernel_doubt_ != nullptr || thread == none ? kernel_doubt_ : threads_[thread].doubt;
}

void Execution::fail(Site site, const Statement* doubt) {
  if (!failed_.insert(site).second) return;
  failures_.push_back({site, script_.steps, doubt != nullptr ? doubt : approximation(site.thread)});
}

}  // namespace proviso::osek
