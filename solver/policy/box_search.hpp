#pragma once
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "solver/policy/integer_circuit.hpp"

namespace proviso::solver {

struct BoxResult {
  std::optional<std::vector<std::int64_t>> values;  ///< One for each variable.
  bool is_empty = false;                            ///< The whole box was searched in vain.
  std::uint64_t steps = 0;
};

/// Searches the box in which each free integer is within `radius` of the value nearest to 0 that its unit clauses
/// allow. It propagates intervals and learns a clause of bounds from each conflict. Deterministic; `must_stop` is
/// given the steps so far, every few thousand of them.
[[nodiscard]] BoxResult search_box(const IntegerCircuit& circuit, std::int64_t radius,
                                   const std::function<bool(std::uint64_t)>& must_stop);

}  // namespace proviso::solver
