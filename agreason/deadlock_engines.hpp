#pragma once
#include "agreason/scheduler.hpp"

namespace proviso::agreason {

/// Adds the two engines that answer the board's deadlock check without visiting every state: compositional reduction,
/// and a search with stubborn sets.
void add_deadlock_engines(Scheduler& scheduler, const std::shared_ptr<const lts::Network>& network, Board& board,
                          const lts::Limits& limits, lts::Statistics& statistics);

}  // namespace proviso::agreason
