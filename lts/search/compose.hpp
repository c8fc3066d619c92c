#pragma once
#include <vector>

#include "lts/base/budget.hpp"
#include "lts/network.hpp"

namespace proviso::lts {

/// The LTS of a whole network, after its priority and its hiding. All states in which it has ended are one.
/// The numbering of states does not depend on the threads.
[[nodiscard]] Lts compose(const Network& network, Budget& budget);

/// The parts in parallel, with every action outside `kept` hidden. It has no END.
[[nodiscard]] Lts compose(std::vector<const Lts*> parts, const Alphabet& kept, Budget& budget);

/// The size of compose(network), without keeping its transitions where that can be done. `size` holds the figures
/// so far if the run is stopped.
void measure(const Network& network, Budget& budget, Progress& size);

/// The same network with each scope composed into one component, which keeps the names of its hidden actions.
[[nodiscard]] Network seal_scopes(const Network& network, Budget& budget);

/// Makes a target fit to be part of a larger network: a priority is settled by composing, and hiding gets its scope.
void make_nestable(Network& network, Budget& budget);

}  // namespace proviso::lts
