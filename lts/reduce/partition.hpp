#pragma once
#include <bit>
#include <vector>

#include "lts/base/budget.hpp"
#include "lts/lts.hpp"

namespace proviso::lts {

struct Partition {
  std::vector<StateId> block;
  StateId count = 0;
};

/// For each state, whether another is in its block.
[[nodiscard]] std::vector<bool> shares_block(const Partition& partition);

/// The coarsest strong bisimulation, with tau an action like any other. ERROR is equivalent to no state.
/// It keeps apart what `start` does, if that is given.
[[nodiscard]] Partition strong_partition(const Lts& lts, Budget& budget, Partition start = {});

/// Likewise for branching bisimulation, of an LTS whose tau edges all lead to lower states, or to ERROR.
[[nodiscard]] Partition branching_partition(const Lts& lts, Budget& budget, Partition start = {});

/// A signature is the sorted set of these: what a state can do, and into which blocks.
[[nodiscard]] inline std::uint64_t signature_entry(ActionId action, StateId block) {
  return (std::uint64_t{action} << 32U) | block;
}

[[nodiscard]] inline std::uint64_t hash_of_signature(std::span<const std::uint64_t> signature, std::uint64_t seed = 0) {
  for (const std::uint64_t entry : signature) seed = (std::rotl(seed, 23) ^ entry) * 0x9E3779B97F4A7C15;
  return seed;
}

}  // namespace proviso::lts
