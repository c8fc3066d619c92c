#pragma once
#include "osek/kernel/execution.hpp"

namespace proviso::osek {

/// A script that still fails the site, without the interrupts that turn out not to be needed.
[[nodiscard]] Script shortened(const System& system, std::span<const Monitor> monitors, Script script,
                               const Site& site);

}  // namespace proviso::osek
