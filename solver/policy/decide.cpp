#include "solver/policy/decide.hpp"

#include <algorithm>

#include "solver/context.hpp"
#include "solver/policy/episode.hpp"

namespace proviso::solver {
namespace {

void play(const z3::expr_vector& assertions, const Policy& policy, const lts::Limits& limits,
          const DecideOptions& options, Decision& decision) {
  const Preset& preset = policy.preset();
  Episode episode(preset, assertions, limits);
  Situation situation(preset, policy.is_plain() ? Observation() : episode.observe(), options.use_clock);
  const std::uint64_t work_before = options.max_work ? episode.work() : 0;
  while (limits.stop_reason() == nullptr) {
    const std::size_t choice = policy.choose(situation);
    const Action& action = preset.actions[choice];
    Allowance allowance = Allowance::of(action, situation, options.use_clock);
    if (options.max_work) {
      const std::uint64_t spent = situation.steps() == 0 ? 0 : episode.work() - work_before;
      if (spent >= *options.max_work) {
        decision.reason = "the limit of work was reached";
        return;
      }
      const std::uint64_t left = *options.max_work - spent;
      allowance.work = allowance.work == 0 ? left : std::min(allowance.work, left);
    }
    const Outcome outcome = episode.apply(action, allowance);
    if (outcome == Outcome::Missing) {
      situation.mask(choice);
      continue;
    }
    decision.actions.emplace_back(action.name);
    decision.model_check_seconds = episode.checking_time().count();
    if (outcome == Outcome::Sat) decision.model = episode.model();
    if (decides(outcome)) {
      decision.answer = outcome == Outcome::Sat ? Answer::Sat : Answer::Unsat;
      return;
    }
    if (action.kind == Action::Kind::Finish) {
      decision.reason = gave_up(episode.failure());
      return;
    }
    situation.record(choice);
    if (outcome == Outcome::Rewritten) situation.observe(episode.observe());
  }
}

}  // namespace

Decision decide(const z3::expr_vector& assertions, const Policy& policy, const lts::Limits& limits,
                const DecideOptions& options) {
  Decision decision;
  try {
    play(assertions, policy, limits, options, decision);
  } catch (const z3::exception& error) {
    decision.reason = gave_up(error.msg());
  }
  if (decision.answer == Answer::Unknown) {
    if (const char* stop = limits.stop_reason()) decision.reason = stop;
  }
  return decision;
}

}  // namespace proviso::solver
