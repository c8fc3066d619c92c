#pragma once
#include <vector>

#include "lts/lts.hpp"

/// For LTSs that run in parallel outside a Network.
namespace proviso::lts {

[[nodiscard]] std::vector<const Lts*> pointers(const std::vector<SharedLts>& parts);
[[nodiscard]] Alphabet alphabet_of(const std::vector<SharedLts>& parts);

/// A part that lets these actions happen at any time.
[[nodiscard]] Lts always_offering(const Alphabet& alphabet);

}  // namespace proviso::lts
