#pragma once
#include "cli/output.hpp"
#include "cli/report/findings.hpp"

namespace proviso::cli {

/// SARIF 2.1.0, with a result for each check that is violated or unknown, and for each error in the input.
void write_sarif(const std::string& path, const std::vector<Findings>& targets);

/// The parts of a log, for commands with findings of their own. Without a place, a location is the top of `fallback`.
struct SarifRule {
  std::string id, summary;
};
[[nodiscard]] Json sarif_message(std::string text);
[[nodiscard]] Json sarif_location(const std::optional<lts::Diagnostic>& place, const std::string& fallback);
[[nodiscard]] Json sarif_result(std::string_view rule, const char* level, std::string text, const Json& location);
void write_sarif_log(const std::string& path, const std::vector<SarifRule>& rules, Json results);

}  // namespace proviso::cli
