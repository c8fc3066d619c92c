#pragma once
#include "osek/configuration.hpp"
#include "program/program.hpp"

namespace proviso::osek {

/// What a thread is to the kernel.
struct Role {
  enum class Kind : std::uint8_t {
    Task,
    Isr,
    /// `object` is a Hook.
    Hook,
    /// `object` is the first alarm that names it.
    Callback,
    /// Runs first, up to StartOS. Without one, the kernel starts by itself, in any mode.
    Main,
    /// The kernel's own routine for a tick; `object` is the counter. No application has one.
    Tick,
  };
  Kind kind;
  ObjectId object = 0;
};

/// A configuration with its code. The primitives of the program are the Services.
struct Application {
  Configuration configuration;
  program::Program program;
  /// By thread. Each task, ISR and callback has exactly one; a hook has one if it is switched on and has a body.
  std::vector<Role> roles;
};

}  // namespace proviso::osek
