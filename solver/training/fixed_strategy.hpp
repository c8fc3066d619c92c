#pragma once
#include <span>
#include <string>
#include <vector>

#include "solver/training/game.hpp"

namespace proviso::solver {

struct FixedStrategy {
  std::vector<std::string> actions;
  Score score;
};

/// The baseline that a network has to beat: one list of the default preset's actions for all the formulas, found by
/// inserting, moving and removing single actions for as long as that gains time.
[[nodiscard]] FixedStrategy best_fixed_strategy(Laboratory& laboratory, std::span<const Formula> formulas);

}  // namespace proviso::solver
