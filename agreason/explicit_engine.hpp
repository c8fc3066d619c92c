#pragma once
#include "agreason/board.hpp"

namespace proviso::agreason {

/// Visits every state, for the board's deadlock check if `deadlock` and its safety checks if `safety`. One search
/// serves them all until a component fails; the other safety checks then go on without it.
[[nodiscard]] std::unique_ptr<Engine> explicit_engine(std::shared_ptr<const lts::Network> network, bool safety,
                                                      bool deadlock, Board& board, const lts::Limits& limits,
                                                      lts::Statistics& statistics);

}  // namespace proviso::agreason
