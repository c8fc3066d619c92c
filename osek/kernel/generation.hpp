#pragma once
#include "osek/kernel/system.hpp"

namespace proviso::osek {

/// Does what an OSEK system generator does: works out priorities and ceilings, and adds the kernel's variables, the
/// tick of each counter and, if there is none, a main.
void generate_kernel(System& system, const Timing& timing);

}  // namespace proviso::osek
