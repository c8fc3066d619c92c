#pragma once
#include <cstdint>
#include <string_view>

namespace proviso::solver {

enum class Answer : std::uint8_t { Sat, Unsat, Unknown };

/// As SMT-LIB spells it.
[[nodiscard]] constexpr std::string_view name_of(Answer answer) {
  return answer == Answer::Sat ? "sat" : answer == Answer::Unsat ? "unsat" : "unknown";
}

/// What came of one action.
enum class Outcome : std::uint8_t {
  Sat,        ///< With a model that satisfies the original assertions.
  Unsat,      ///< By steps that each keep satisfiability.
  Rewritten,  ///< The goal was replaced.
  Failed,     ///< The goal is as it was: the budget ran out, Z3 gave up, or its model was wrong.
  Missing,    ///< This version of Z3 lacks the action.
};

[[nodiscard]] constexpr bool decides(Outcome outcome) { return outcome == Outcome::Sat || outcome == Outcome::Unsat; }

}  // namespace proviso::solver
