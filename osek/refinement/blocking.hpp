#pragma once
#include "osek/abstraction/slice.hpp"

namespace proviso::osek {

/// Whether a task cannot stay in a loop for ever without blocking: whichever of its events are set, each round clears
/// one of those, blocks, or leaves the loop. False if that cannot be shown.
[[nodiscard]] bool must_block(const Subjects& subjects, ThreadId thread, LocationId head,
                              const std::set<LocationId>& body);

}  // namespace proviso::osek
