#pragma once
#include "cli/output.hpp"
#include "cli/report/findings.hpp"
#include "cli/report/story.hpp"
#include "lts/guarded/expression.hpp"

namespace proviso::cli {

void print_result_json(const lts::Result& result, const lts::Network& network);

/// The same keys, over all targets. Each check names its own, and "targets" gives their verdicts.
void print_results_json(const std::vector<Findings>& targets);

/// The keys that every check has.
[[nodiscard]] Json check_json(std::string_view kind, std::string_view name, lts::Verdict verdict,
                              std::string_view engine);
/// Of any type up to 64 bits, signed or not.
[[nodiscard]] Json integer_json(lts::guarded::Integer value);
[[nodiscard]] Json statistics_json(const lts::Statistics& statistics);
/// The assumptions of a proof.
[[nodiscard]] Json learned_json(const lts::Proof& proof, const lts::Network& network);

/// Sets "trace", "cycle" if there is one, and "unhidden" if a step of either is a hidden action.
void add_steps(Json& object, const Story& story);

/// Bytes that are not UTF-8 are replaced.
[[nodiscard]] std::string one_line(const Json& value);

}  // namespace proviso::cli
