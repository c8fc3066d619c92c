#pragma once
#include "osek/kernel/system.hpp"

namespace proviso::osek {

/// One way in which a run can go wrong.
struct Site {
  enum class Form : std::uint8_t {
    /// `index` is a statement: a Check that fails, a Call that is an error, or any that is only reached.
    Check,
    Call,
    Reach,
    /// The thread comes to its end as it must not.
    Return,
    /// `other` uses the variable `index` while `thread` is cut off just before it does.
    Race,
    /// The task waits, and nothing can release it any more.
    Wait,
    /// `index` is a monitor.
    Property,
  };
  Form form;
  ThreadId thread = none;
  std::uint32_t index = 0;
  ThreadId other = none;
  auto operator<=>(const Site&) const = default;
};

}  // namespace proviso::osek
