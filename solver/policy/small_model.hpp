#pragma once
#include <cstdint>
#include <functional>
#include <optional>

#include <z3++.h>

namespace proviso::solver {

struct SmallModel {
  std::optional<z3::model> model;
  std::uint64_t work = 0;  ///< In units that take about as long as those of Z3's resource counter.
};

/// Looks for a model of an integer goal in ever wider boxes near 0, without Z3's solvers. Finding none proves nothing.
/// It gives up at once on division, on other sorts and on numerals beyond 2^30. `must_stop` is given the work so far.
[[nodiscard]] SmallModel find_small_model(const z3::goal& goal, const std::function<bool(std::uint64_t)>& must_stop);

}  // namespace proviso::solver
