#pragma once
#include "agreason/session.hpp"

namespace proviso::agreason {

/// The minimal LTS that allows just those words over `interface` on which neither the chosen components nor a
/// property of the network can enter ERROR. Nothing if they can do so whatever their environment does.
///
/// With no `interface`, it is what they and the properties share with the other components, together with the
/// property actions that they do not know; or all their visible actions if there are no other components.
[[nodiscard]] std::optional<Lts> weakest_assumption(const lts::Network& network, const std::vector<ComponentId>& chosen,
                                                    std::optional<Alphabet> interface, Budget& budget);

}  // namespace proviso::agreason
