#pragma once
#include "cli/command.hpp"
#include "lts/model.hpp"

namespace proviso::cli {

/// Prints each target of each file with its size. States are counted as far as a fixed amount of work allows.
[[nodiscard]] Exit list_targets(const lts::LoadOptions& options, bool as_json, lts::Budget& budget);

}  // namespace proviso::cli
