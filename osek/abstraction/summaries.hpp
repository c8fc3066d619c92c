#pragma once
#include "osek/abstraction/precision.hpp"
#include "osek/kernel/kernel.hpp"

namespace proviso::osek {

struct Uses;

/// What critical sections do to the variables that they protect: those that no thread uses which can run meanwhile.
/// Such accesses commute with all that can come between them (Lipton's reduction), so for a thread outside the cone
/// they are one step. An invariant that many tasks keep then needs only one of them in the cone.
class Summaries {
 public:
  struct Summary {
    /// Its first write.
    Line line;
    /// One for each way through it that writes. What it reads of other variables may be any value.
    std::vector<Effect> effects;
  };

  Summaries() = default;
  Summaries(const System& system, const Uses& uses, const Kernel& kernel);

  /// The one that takes the place of this write, or null.
  [[nodiscard]] const Summary* of(const Line& write) const {
    const auto found = numbers_.find(write);
    return found == numbers_.end() ? nullptr : &summaries_[found->second];
  }

 private:
  std::vector<Summary> summaries_;
  std::map<Line, std::size_t> numbers_;
};

}  // namespace proviso::osek
