#include "osek/refinement/trial.hpp"

#include <algorithm>

namespace proviso::osek {

Guesser::Guesser(const System& system) : system_(system) {  // NOLINT(cert-msc51-cpp): one input gives one output.
  for (const program::Thread& thread : system.program.threads) {
    std::set<Integer> constants{0, 1};
    for (const Statement& statement : thread.statements()) {
      if (statement.condition.is_constant()) continue;
      for_each_part(statement.condition, [&](const Expr& part) {
        if (part.is_constant()) constants.insert(part.value());
      });
    }
    constants_.emplace_back(constants.begin(), constants.end());
  }
}

Expr Guesser::input(ThreadId thread, const Statement& choice) {
  const program::Type type = system_.read(choice.variable).type();
  const Range range = type.is_array() ? type.range() : choice.range;
  const std::vector<Integer>& near = constants_[below(4) == 0 ? below(constants_.size()) : thread];
  const std::array values{Integer{random_() % 4}, near[below(near.size())] + below(3) - 1, near[below(near.size())],
                          below(2) == 0 ? range.low : range.high, range.low + Integer{random_()} % range.size()};
  return Expr::constant(type, std::clamp(values[below(values.size())], range.low, range.high));
}

namespace {

/// An interrupt comes at about one step in `calm`, and whenever nothing runs. An input changes at one read in `steady`.
void run_at_random(const System& system, Execution& run, std::uint64_t steps, Guesser& guesser, lts::Budget& budget) {
  const std::size_t calm = std::size_t{2} << guesser.below(10), steady = std::size_t{1} << (2 * guesser.below(4));
  std::map<const Statement*, Expr> inputs;
  while (run.script().steps < steps && !run.is_over()) {
    budget.charge(2);
    if (!system.sources.empty() && (!run.can_step() || guesser.below(calm) == 0)) {
      bool has_come = false;
      const std::size_t first = guesser.below(system.sources.size());
      for (std::size_t i = 0; !has_come && i < system.sources.size(); ++i) {
        has_come = run.interrupt(system.sources[(first + i) % system.sources.size()]);
      }
      if (has_come) continue;
    }
    if (!run.can_step()) return;
    const Statement* next = run.next();
    const bool is_input = next != nullptr && next->kind == Statement::Kind::Choose &&
                          (next->choice != program::Choice::Clobber || guesser.below(8) == 0);
    if (is_input && (!inputs.contains(next) || guesser.below(steady) == 0)) {
      inputs.insert_or_assign(next, guesser.input(run.current(), *next));
    }
    run.step(is_input ? std::optional(inputs.at(next)) : std::nullopt);
  }
}

}  // namespace

void try_runs(const System& system, std::span<const Monitor> monitors, std::uint64_t steps, Guesser& guesser,
              Ledger& ledger, lts::Budget& budget) {
  const std::uint64_t start_cost = 20 + system.program.variables.size() / 16;
  for (std::uint64_t taken = 0, length = 100; taken < steps; length += length / 4) {
    Execution run(system, monitors);
    run_at_random(system, run, std::min(length, steps / 4), guesser, budget);
    ledger.record(run, "simulation");
    taken += run.script().steps + start_cost;
    length = std::min(length, steps);
    if (run.script().decisions.empty() && !run.can_step()) return;  // There is no other run.
  }
}

}  // namespace proviso::osek
