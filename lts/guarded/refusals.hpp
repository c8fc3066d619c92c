#pragma once
#include "lts/guarded/automaton.hpp"

namespace proviso::lts::guarded {

/// The skeleton, in which a location can also step silently to a state for each set of actions that some values make
/// it offer. So it has every stable failure of the automaton: a network that cannot deadlock with this LTS cannot
/// with the automaton.
[[nodiscard]] Lts with_refusals(const Automaton& automaton, const Satisfiable& satisfiable);

}  // namespace proviso::lts::guarded
