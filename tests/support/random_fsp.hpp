#pragma once
#include <random>
#include <string>

namespace proviso::testing {

/// FSP for a few small processes in parallel, over the actions a to f. With `unusual`, they may have hidden actions,
/// END and ERROR, and the target may have a property, a nested composite and a priority.
[[nodiscard]] std::string random_fsp(std::mt19937& random, unsigned most_processes, bool unusual);

}  // namespace proviso::testing
