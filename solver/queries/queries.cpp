#include "solver/queries/queries.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include <fmt/format.h>

#include "solver/queries/inference.hpp"
#include "solver/queries/trial.hpp"

namespace proviso::solver {

using lts::StateId;
using lts::guarded::Automaton;
using lts::guarded::Expr;

namespace {

Translation translation_for(const ControlFlow& flow, z3::context& context) {
  Translation translation(context);
  for (const lts::guarded::Variable& variable : flow.automaton().variables) translation.prepare_for(variable.read);
  for (const StateId location : flow.order()) {
    flow.for_each_command(location, [&](const lts::guarded::Command& command, std::uint32_t) {
      translation.prepare_for(command.guard);
      for (const lts::guarded::Update& update : command.updates) {
        if (std::ranges::binary_search(flow.live(command.target), update.variable))
          translation.prepare_for(update.value);
      }
    });
  }
  return translation;
}

Decision decide_with(const Unrolling& unrolling, const z3::expr& goal, Dispatcher& dispatcher, Purpose purpose,
                     Effort effort = Effort::Full) {
  if (goal.is_false()) return {Answer::Unsat};
  z3::expr_vector assertions(dispatcher.context());
  for (const z3::expr& constraint : unrolling.constraints()) assertions.push_back(constraint);
  assertions.push_back(goal);
  return dispatcher.decide(assertions, purpose, effort);
}

/// One formula: from the initial state, or from a cut point where its invariant holds, a run comes to ERROR or to a
/// cut point where that one's does not.
std::optional<bool> is_proof(const Automaton& automaton, const Invariants& invariants, Dispatcher& dispatcher,
                             Purpose purpose) {
  const ControlFlow flow(automaton, invariants);
  if (flow.order().empty()) return true;
  Translation translation = translation_for(flow, dispatcher.context());
  for (const auto& [location, invariant] : invariants) translation.prepare_for(invariant);
  const auto holds = [&](const Unrolling::Visit& visit) {
    const auto invariant = invariants.find(visit.location);
    return translation.term(invariant == invariants.end() ? Expr() : invariant->second, visit.values);
  };
  Unrolling blocks(flow, translation, Unrolling::RoundsEnd::AtCutPoints);
  blocks.start();
  z3::expr_vector assumed(dispatcher.context()), breaches(dispatcher.context());
  for (const StateId location : flow.order()) {
    if (!flow.is_cut(location)) continue;
    const Unrolling::Visit start = blocks.start_anywhere_at(location);
    assumed.push_back(z3::implies(start.reached, holds(start)));
  }
  for (const Unrolling::Visit& end : blocks.round()) breaches.push_back(end.reached && !holds(end));
  breaches.push_back(blocks.take_failure());
  assumed.push_back(z3::mk_or(breaches));
  const std::optional<bool> is_broken = is_sat(decide_with(blocks, z3::mk_and(assumed), dispatcher, purpose).answer);
  return is_broken ? std::optional(!*is_broken) : std::nullopt;
}

/// Takes turns between looking for a run and looking for invariants, with more effort each time.
class ReachabilitySearch {
 public:
  ReachabilitySearch(const ControlFlow& flow, Dispatcher& dispatcher, Purpose purpose)
      : flow_(flow),
        dispatcher_(dispatcher),
        purpose_(purpose),
        translation_(translation_for(flow, dispatcher.context())),
        runs_(flow, translation_, Unrolling::RoundsEnd::AtClosedLoops) {}

  Reachability run(Effort effort) {
    runs_.start();
    // Without loops the first formula decides, and once Spacer knows of a run, finding it does. Both get full effort.
    if (finds_run(1, flow_.has_cuts() ? effort : Effort::Full)) return result_;
    if (!flow_.has_cuts()) return result_.reason.empty() ? Reachability{.invariants = Invariants()} : result_;
    if (finds_run(2, effort)) return result_;
    const Invariants inferred = infer_from_guards(flow_, translation_, dispatcher_, purpose_, effort);
    if (is_proved_by(inferred)) return result_;
    bool is_unsafe = false, is_spacer_done = false;
    for (const auto& [firings, rounds, work] :
         std::span(schedule).first(effort == Effort::Brief ? 1 : schedule.size())) {
      Reachability tried = try_values(flow_, firings, dispatcher_.limits());
      if (tried.run) return tried;
      if ((tried.invariants && is_proved_by(*tried.invariants)) || finds_run(rounds, effort)) return result_;
      if (is_spacer_done) continue;
      const HornResult horn = infer_with_spacer(flow_, translation_, inferred, work, dispatcher_, purpose_);
      if (horn.invariants && is_proved_by(*horn.invariants)) return result_;
      is_unsafe = horn.is_unsafe;
      is_spacer_done = is_unsafe || horn.invariants;
    }
    if (is_unsafe && finds_run(effort == Effort::Brief ? schedule.back().rounds : max_rounds)) return result_;
    result_.reason =
        fmt::format("no invariant was found that proves it, and no run of up to {} loop iterations refutes it",
                    std::max<std::size_t>(cleared_, 1) - 1);
    return result_;
  }

 private:
  /// What trial, unrolling and Spacer each get.
  struct Turn {
    std::size_t firings, rounds;
    std::uint32_t work;
  };
  static constexpr std::array<Turn, 3> schedule{
      {{5'000, 4, 500'000}, {100'000, 32, 3'000'000}, {1'000'000, 128, 10'000'000}}};
  static constexpr std::size_t max_rounds = 4096, max_unrolled = 50'000;

  bool is_proved_by(const Invariants& invariants) {
    if (is_proof(flow_.automaton(), invariants, dispatcher_, purpose_).value_or(false)) result_.invariants = invariants;
    return result_.invariants.has_value();
  }

  /// Doubles the rounds from one formula to the next, which keeps both the traces and the series short.
  bool finds_run(std::size_t rounds, Effort effort = Effort::Full) {
    while (rounds_ < rounds && result_.reason.empty() && (rounds_ == 0 || runs_.size() < max_unrolled)) {
      for (std::size_t more = std::max<std::size_t>(rounds_, 1); more > 0; --more, ++rounds_) {
        runs_.resume();
        std::ignore = runs_.round();
      }
      const Decision decision = decide_with(runs_, runs_.take_failure(), dispatcher_, purpose_, effort);
      if (decision.answer == Answer::Unknown) result_.reason = decision.reason;
      if (decision.answer == Answer::Unsat) cleared_ = rounds_;
      if (decision.answer != Answer::Sat) continue;
      result_.run = runs_.run_of(*decision.model);
      lts::guarded::Machine machine(flow_.automaton());
      const auto is_taken = [&](const lts::guarded::Firing& firing) { return machine.take(firing) != nullptr; };
      if (std::ranges::all_of(*result_.run, is_taken) && machine.location() == lts::error_state) return true;
      throw std::logic_error("the run that Z3 found does not replay");
    }
    return false;
  }

  const ControlFlow& flow_;
  Dispatcher& dispatcher_;
  Purpose purpose_;
  Translation translation_;
  Unrolling runs_;
  std::size_t rounds_ = 0, cleared_ = 0;
  Reachability result_;
};

/// Allows the prefixes of a word. With `fails_at_end`, it enters ERROR silently after the whole word.
lts::Lts word_lts(std::span<const lts::ActionId> word, const lts::Alphabet& alphabet, bool fails_at_end) {
  lts::Lts::Rows rows;
  for (const lts::ActionId action : word) {
    rows.add(action, rows.closed() + 1);
    rows.close_state();
  }
  if (fails_at_end) rows.add(lts::tau, lts::error_state);
  rows.close_state();
  return rows.finish(alphabet);
}

}  // namespace

Queries::Queries(lts::Limits limits, QueryOptions options) : limits_(std::move(limits)), options_(std::move(options)) {}

Queries::~Queries() = default;

std::optional<std::string> Queries::with_z3(const std::function<void(Dispatcher&)>& job) {
  std::optional<std::string> failure;
  // After a throw the incremental solver may still hold a formula, which would make later ones seem unsatisfiable.
  try {
    if (!dispatcher_) dispatcher_ = std::make_unique<Dispatcher>(limits_, options_, counts_);
    job(*dispatcher_);
  } catch (const z3::exception& error) {
    dispatcher_.reset();
    failure = gave_up(error.msg());
  } catch (const std::bad_alloc&) {
    dispatcher_.reset();
    throw;
  }
  if (const char* stop = limits_.stop_reason()) throw lts::Stopped(stop);
  return failure;
}

void Queries::charge(lts::Budget& budget) {
  constexpr lts::Work for_each_call = 10'000, for_each_unit = 25;
  const std::uint64_t calls = counts_.solver_calls() - std::exchange(calls_charged_, counts_.solver_calls());
  if (calls != 0 && dispatcher_) budget.charge(for_each_call * calls + for_each_unit * dispatcher_->take_work());
}

Reachability Queries::reach(const Automaton& automaton, Effort effort, Purpose purpose) {
  const ControlFlow flow(automaton);
  if (flow.order().empty()) return {.invariants = Invariants()};
  Reachability result;
  const auto failure =
      with_z3([&](Dispatcher& dispatcher) { result = ReachabilitySearch(flow, dispatcher, purpose).run(effort); });
  return failure ? Reachability{.reason = *failure} : result;
}

std::optional<bool> Queries::proves(const Automaton& automaton, const Invariants& invariants) {
  std::optional<bool> answer;
  with_z3([&](Dispatcher& dispatcher) { answer = is_proof(automaton, invariants, dispatcher, Purpose::Reachability); });
  return answer;
}

std::optional<lts::Trace> Queries::fail_on(const Path& path, lts::Budget& budget) {
  return follow(path, false, budget);
}

std::optional<lts::Trace> Queries::perform(const Path& path, lts::Budget& budget) { return follow(path, true, budget); }

std::optional<lts::Trace> Queries::follow(Path path, bool to_the_end, lts::Budget& budget) {
  const lts::Lts word = word_lts(path.word, path.alphabet, to_the_end);
  const lts::ComponentId word_part = to_the_end ? 0 : path.parts.size();
  path.parts.insert(path.parts.begin() + word_part, {&word});
  const lts::guarded::Composition composition(path.parts, budget);
  const Reachability answer = reach(composition.automaton(), path.effort, Purpose::Path);
  if (answer.invariants) return std::nullopt;
  if (!answer.run) throw lts::Stopped("a path query has no answer: " + answer.reason);
  lts::Trace trace = composition.trace_of(*answer.run);
  if (to_the_end) trace.pop_back();
  for (lts::Step& step : trace) {
    std::erase_if(step.moves, [&](const lts::Move& move) { return move.component == word_part; });
    for (lts::Move& move : step.moves) move.component -= to_the_end ? 1 : 0;
  }
  return trace;
}

}  // namespace proviso::solver
