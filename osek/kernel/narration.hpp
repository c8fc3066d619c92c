#pragma once
#include "osek/kernel/execution.hpp"

namespace proviso::osek {

/// Runs a script that ends in the failure of a site, and tells what happens. The last happening is the failure.
/// Throws std::logic_error if the site does not fail: no trace reaches a user without this.
[[nodiscard]] std::vector<Happening> narrate(const System& system, std::span<const Monitor> monitors,
                                             const Script& script, const Site& site);

}  // namespace proviso::osek
