#pragma once
#include <deque>

#include "osek/refinement/guesser.hpp"
#include "osek/refinement/ledger.hpp"

namespace proviso::osek {

/// Runs the system at random, as a fuzzer would: each run goes on from a state in which an earlier one did something
/// new. It finds deep failures that a search would drown before, and shows that assertions are reached.
class Trial {
 public:
  Trial(const System& system, std::span<const Monitor> monitors, Guesser& guesser, Ledger& ledger, lts::Budget& budget);

  /// Takes about this many more steps, and records what fails.
  void run(std::uint64_t steps);

 private:
  /// Returns the steps taken.
  std::uint64_t go_on(Execution run, std::uint64_t steps);
  [[nodiscard]] bool interrupt(Execution& run, std::span<const ThreadId> sources);
  /// Whether no run has taken the statement before, or given this value to its variable if that has few.
  [[nodiscard]] bool is_news(const Execution& run, ThreadId thread, const Statement& statement);

  const System& system_;
  Guesser& guesser_;
  Ledger& ledger_;
  lts::Budget& budget_;
  /// The first is the initial state.
  std::deque<Execution> starts_;
  std::vector<std::vector<bool>> taken_;
  /// By variable: a bit for each value.
  std::vector<std::uint64_t> given_;
  bool is_exhausted_ = false;
};

}  // namespace proviso::osek
