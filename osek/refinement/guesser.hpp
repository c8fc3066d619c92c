#pragma once
#include <random>

#include "osek/kernel/system.hpp"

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
  /// By thread, and last those of all: an input is often tested far from where it is read.
  std::vector<std::vector<Integer>> constants_;
};

}  // namespace proviso::osek
