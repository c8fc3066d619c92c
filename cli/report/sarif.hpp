#pragma once
#include "cli/report/findings.hpp"

namespace proviso::cli {

/// SARIF 2.1.0, with a result for each check that is violated or unknown, and for each error in the input.
void write_sarif(const std::string& path, const std::vector<Findings>& targets);

}  // namespace proviso::cli
