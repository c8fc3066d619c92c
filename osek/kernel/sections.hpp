#pragma once
#include "osek/kernel/kernel.hpp"

namespace proviso::osek {

/// The critical sections of one thread: the stretches in which it holds a resource or masks interrupts. They are known
/// only if each call that opens or closes one certainly succeeds, and all ways to a location are in the same ones.
class Sections {
 public:
  struct Section {
    /// The one around it, or none.
    std::uint32_t outer;
    /// Where it is opened, and then each place where it is closed.
    std::vector<LocationId> brackets;
    /// The kernel with this thread running in it, and no other under way.
    KernelState inside;
  };

  /// `kernel` has all threads in its cone.
  Sections(const System& system, const Kernel& kernel, ThreadId thread);

  [[nodiscard]] bool are_known() const { return !innermost_.empty(); }
  /// The innermost section that has the location, brackets included; or none.
  [[nodiscard]] std::uint32_t at(LocationId location) const { return are_known() ? innermost_[location] : none; }
  /// Each comes after the one around it.
  [[nodiscard]] const std::vector<Section>& all() const { return sections_; }

 private:
  std::vector<Section> sections_;
  std::vector<std::uint32_t> innermost_;
};

}  // namespace proviso::osek
