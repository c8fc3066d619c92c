#include "osek/refinement/trial.hpp"

#include <algorithm>
#include <bit>

namespace proviso::osek {

Trial::Trial(const System& system, std::span<const Monitor> monitors, Guesser& guesser, Ledger& ledger,
             lts::Budget& budget)
    : system_(system), guesser_(guesser), ledger_(ledger), budget_(budget), given_(system.program.variables.size()) {
  starts_.emplace_back(system, monitors);
  taken_.reserve(system.thread_count());
  for (const program::Thread& thread : system.program.threads) taken_.emplace_back(thread.statements().size());
}

void Trial::run(std::uint64_t steps) {
  for (std::uint64_t taken = 0; taken < steps && !is_exhausted_;) {
    // Later starts are more likely to be near something new.
    const std::size_t span = std::max<std::size_t>(starts_.size() >> guesser_.below(5), 1);
    const Execution& start =
        guesser_.below(16) == 0 ? starts_.front() : starts_[starts_.size() - 1 - guesser_.below(span)];
    const std::uint64_t length = guesser_.below(32) == 0 ? steps / 8 : std::uint64_t{64} << guesser_.below(7);
    taken += go_on(start, std::min(length, steps)) + 20 + (given_.size() + start.script().decisions.size()) / 16;
  }
}

bool Trial::interrupt(Execution& run, std::span<const ThreadId> sources) {
  const std::size_t first = sources.empty() ? 0 : guesser_.below(sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (run.interrupt(sources[(first + i) % sources.size()])) return true;
  }
  return false;
}

bool Trial::is_news(const Execution& run, ThreadId thread, const Statement& statement) {
  auto is_taken = taken_[thread][system_.code(thread).id_of(statement)];
  bool is_new = !is_taken;
  is_taken = true;
  if (statement.kind != Statement::Kind::Assign || !statement.value.type().is_integer() ||
      system_.program.variables[statement.variable].storage == program::Storage::Local ||
      system_.is_clock[statement.variable]) {
    return is_new;
  }
  // Small values count one by one, and others by their length, so that a counter is driven up.
  const auto above_least =
      static_cast<std::uint64_t>(run.memory().value(system_.read(statement.variable)) -
                                 std::max<Integer>(system_.ranges.values[statement.variable].low, 0));
  const std::uint64_t bit = std::uint64_t{1}
                            << (above_least < 16 ? above_least : std::min<int>(11 + std::bit_width(above_least), 28));
  is_new = is_new || (given_[statement.variable] & bit) == 0;
  given_[statement.variable] |= bit;
  return is_new;
}

// Each run has habits of its own: which interrupts it uses, how often they come, and how often an input changes.
std::uint64_t Trial::go_on(Execution run, std::uint64_t steps) {
  constexpr std::size_t most_bytes = std::size_t{1} << 27;
  const std::size_t calm = std::size_t{4} << guesser_.below(10),
                    steady = std::size_t{1} << (guesser_.below(2) * 2 * guesser_.below(4));
  std::vector<ThreadId> sources;
  std::ranges::copy_if(system_.sources, std::back_inserter(sources),
                       [this](ThreadId) { return guesser_.below(2) == 0; });
  std::map<const Statement*, Expr> inputs;
  const std::uint64_t first = run.script().steps;
  std::uint64_t last_start = first;
  bool has_news = false;
  while (run.script().steps < first + steps && !run.is_over()) {
    budget_.charge(8);
    const ThreadId thread = run.current();
    const Statement* next = run.next();
    const bool may_race = next != nullptr && guesser_.below(8) == 0 && system_.access(thread, *next);
    if (!run.can_step() || (may_race && guesser_.below(std::max<std::size_t>(calm / 64, 1)) == 0) ||
        guesser_.below(calm) == 0) {
      if (interrupt(run, sources) || (!run.can_step() && interrupt(run, system_.sources))) continue;
      if (!run.can_step()) break;
    }
    const bool is_input = next != nullptr && next->kind == Statement::Kind::Choose &&
                          (next->choice != program::Choice::Clobber || guesser_.below(8) == 0);
    if (is_input && (!inputs.contains(next) || guesser_.below(steady) == 0)) {
      inputs.insert_or_assign(next, guesser_.input(thread, *next));
    }
    run.step(is_input ? std::optional(inputs.at(next)) : std::nullopt);
    has_news = (next != nullptr && is_news(run, thread, *next)) || has_news;
    const std::size_t size = 32 * (given_.size() + run.script().decisions.size());
    if (!has_news || run.is_over() || run.script().steps < last_start + 16 || size * starts_.size() > most_bytes)
      continue;
    starts_.push_back(run);
    last_start = run.script().steps;
    has_news = false;
  }
  ledger_.record(run, "simulation");
  is_exhausted_ = run.script().decisions.empty() && !run.can_step() && system_.sources.empty();
  return run.script().steps - first;
}

}  // namespace proviso::osek
