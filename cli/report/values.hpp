#pragma once
#include "cli/output.hpp"
#include "lts/trace.hpp"

/// The data in a trace of a network with guarded components.
namespace proviso::cli {

/// A line for each step: its action with its indices, and where it leaves each guarded component that moves.
[[nodiscard]] std::string describe_values(const lts::Network& network, const lts::Trace& trace);

/// Puts the indices into the names of a check's "trace", and adds "values" with an entry for each step.
void add_values(const lts::Network& network, const lts::Trace& trace, Json& check);

}  // namespace proviso::cli
