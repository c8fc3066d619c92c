#pragma once
#include "osek/refinement/inquiry.hpp"

namespace proviso::osek {

/// Settles as many sites as it can, and enters in the ledger why not the others. Sites of one cone are first tried
/// together without data. Each that is left gets an Inquiry; those take turns, with more work each time, up to `most`.
void settle(Workshop& shop, std::span<const Site> sites, lts::Work most);

}  // namespace proviso::osek
