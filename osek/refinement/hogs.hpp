#pragma once
#include "osek/abstraction/slice.hpp"

namespace proviso::osek {

/// What could keep the processor for ever, and so keep an event from coming.
struct Hogs {
  /// For each loop that may only end when another thread or the kernel lets it, or never: a statement at its head.
  std::vector<Line> loops;
  /// The threads that have such a loop and need not block in it, or that can rouse one another in a circle.
  std::set<ThreadId> threads;
};

[[nodiscard]] Hogs find_hogs(const Subjects& subjects);

}  // namespace proviso::osek
