#pragma once
#include "cli/report/findings.hpp"

namespace proviso::cli {

/// The verdicts, each with its counterexample or proof, and then the components.
void write_check_page(const std::string& path, const std::vector<Findings>& targets);

}  // namespace proviso::cli
