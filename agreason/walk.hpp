#pragma once
#include "agreason/session.hpp"

namespace proviso::agreason {

/// Walks at random, from a fixed seed, until the first part enters ERROR; only the budget ends it otherwise. A fault
/// that makes clusters large, and lies too deep for a search among many components, is often easy to stumble on.
/// The word is then rid of every part that the failure can do without.
[[nodiscard]] Word walk_to_error(const std::vector<SharedLts>& parts, Budget& budget);

}  // namespace proviso::agreason
