#pragma once
#include <cstdint>
#include <span>
#include <vector>

namespace proviso::lstar {

/// Letters are the numbers below the size of the alphabet.
using Letter = std::uint32_t;
using Word = std::vector<Letter>;

/// A complete deterministic automaton. State 0 is initial.
struct Dfa {
  std::uint32_t letters = 0;
  std::vector<bool> accepting;
  std::vector<std::uint32_t> targets;

  [[nodiscard]] std::uint32_t state_count() const { return accepting.size(); }
  [[nodiscard]] std::uint32_t next(std::uint32_t state, Letter letter) const {
    return targets[std::size_t{state} * letters + letter];
  }
  [[nodiscard]] std::uint32_t run(std::span<const Letter> word) const {
    std::uint32_t state = 0;
    for (const Letter letter : word) state = next(state, letter);
    return state;
  }
  [[nodiscard]] bool accepts(std::span<const Letter> word) const { return accepting[run(word)]; }

  bool operator==(const Dfa&) const = default;
};

}  // namespace proviso::lstar
