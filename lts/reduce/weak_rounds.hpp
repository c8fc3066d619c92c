#pragma once
#include "lts/reduce/partition.hpp"

namespace proviso::lts {

struct WeakRounds {
  /// States in different blocks are not weakly bisimilar.
  Partition partition;
  /// Those in one block are.
  bool is_final = false;
};

/// Splits all states at once by the blocks that their weak steps reach, for as long as a round is cheap and tells much
/// apart. That settles most graphs without long chains. Tau edges must all lead to lower states, or to ERROR.
[[nodiscard]] WeakRounds refine_in_weak_rounds(const Lts& lts, Budget& budget);

}  // namespace proviso::lts
