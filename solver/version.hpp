#pragma once
#include <string>

namespace proviso::solver {

/// Of the Z3 library that is loaded, such as "5.1.0".
[[nodiscard]] std::string z3_version();

}  // namespace proviso::solver
