#pragma once
#include "cli/report/story.hpp"
#include "cli/report/terminal.hpp"

namespace proviso::cli {

/// One line a step, with a column for each component that moves. If those do not fit, each line names its own
/// movers, so the size stays linear in the steps. A screen gets only both ends of a long run.
[[nodiscard]] std::string trace_table(const Story& story, const Terminal& terminal);

/// "INPUT=1 ORDER=ERROR": where the components of a step go.
[[nodiscard]] std::string moves_text(const Story::Step& step, const lts::Network& network, const Terminal& terminal);

/// "a, b, c and 5 more".
[[nodiscard]] std::string first_few(const std::vector<std::string>& names, std::size_t most);

}  // namespace proviso::cli
