#pragma once
#include "cli/output.hpp"
#include "lts/trace.hpp"

/// The data in a trace of a network with guarded components.
namespace proviso::cli {

/// Adds "values" to a check, with an entry for each step.
void add_values(const lts::Network& network, const lts::Trace& trace, Json& check);

}  // namespace proviso::cli
