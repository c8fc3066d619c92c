#pragma once
#include <functional>

namespace proviso::lts {

/// Calls `job(0)` to `job(count - 1)`, each on a thread of its own if one can be had, and waits for all of them.
/// Rethrows the first exception.
void in_parallel(unsigned count, const std::function<void(unsigned)>& job);

}  // namespace proviso::lts
