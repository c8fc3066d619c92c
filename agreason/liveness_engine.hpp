#pragma once
#include "agreason/claims.hpp"
#include "agreason/scheduler.hpp"

namespace proviso::agreason {

/// Adds an engine for each network of the chosen claims, which explores it once for all of them. The claims must
/// outlive it.
void add_liveness_engines(Scheduler& scheduler, const Claims& claims,
                          const std::function<bool(const Claim&)>& is_chosen, lts::Choice choice, Board& board,
                          const lts::Limits& limits, lts::Statistics& statistics);

}  // namespace proviso::agreason
