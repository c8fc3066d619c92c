#pragma once
#include "agreason/board.hpp"
#include "agreason/verify.hpp"

namespace proviso::agreason {

/// Settles the open safety checks through the solver, and the deadlock check too if the network has guarded
/// components. No other engine can be trusted with such a network. What the solver cannot answer of a finite
/// one stays open.
void run_symbolic(const std::shared_ptr<const lts::Network>& network, const VerifyOptions& options, Board& board,
                  const lts::Limits& limits, lts::Statistics& statistics);

}  // namespace proviso::agreason
