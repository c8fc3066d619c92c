#pragma once
#include <string>
#include <string_view>

#include "lts/base/budget.hpp"

namespace proviso::cli {

/// What Graphviz's `dot` makes of some graphs, in one of its formats. It is looked for on PATH, and then beside the
/// program. Throws lts::InputError if it is missing or fails, and lts::Stopped at a limit.
[[nodiscard]] std::string run_dot(std::string_view graphs, const std::string& format, const lts::Limits& limits);

}  // namespace proviso::cli
