#pragma once
#include <vector>

#include "lts/base/budget.hpp"
#include "lts/lts.hpp"

namespace proviso::lts {

struct Partition {
  std::vector<StateId> block;
  StateId count = 0;
};

/// The coarsest strong bisimulation, with tau an action like any other. ERROR is equivalent to no state.
[[nodiscard]] Partition strong_partition(const Lts& lts, Budget& budget);

/// The coarsest branching bisimulation of an LTS whose tau edges all lead to lower states, or to ERROR.
[[nodiscard]] Partition branching_partition(const Lts& lts, Budget& budget);

}  // namespace proviso::lts
