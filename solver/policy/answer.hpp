#pragma once
#include <cstdint>
#include <string_view>

namespace proviso::solver {

enum class Answer : std::uint8_t { Sat, Unsat, Unknown };

/// As SMT-LIB spells it.
[[nodiscard]] constexpr std::string_view name_of(Answer answer) {
  return answer == Answer::Sat ? "sat" : answer == Answer::Unsat ? "unsat" : "unknown";
}

}  // namespace proviso::solver
