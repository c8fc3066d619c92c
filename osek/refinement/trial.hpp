#pragma once
#include <random>

#include "osek/refinement/ledger.hpp"

namespace proviso::osek {

/// Makes up inputs that are likely to matter: small ones, extreme ones, and those near the constants of the code.
class Guesser {
 public:
  explicit Guesser(const System& system);

  [[nodiscard]] Expr input(ThreadId thread, const Statement& choice);
  /// Below `count`. The same on every platform.
  [[nodiscard]] std::size_t below(std::size_t count) { return random_() % count; }

 private:
  const System& system_;
  std::mt19937_64 random_;
  /// By thread.
  std::vector<std::vector<Integer>> constants_;
};

/// Runs the system at random for about `steps` steps in all, in runs of growing length, and records what fails.
void try_runs(const System& system, std::span<const Monitor> monitors, std::uint64_t steps, Guesser& guesser,
              Ledger& ledger, lts::Budget& budget);

}  // namespace proviso::osek
