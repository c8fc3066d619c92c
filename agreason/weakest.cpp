#include "agreason/weakest.hpp"

#include <algorithm>

#include "agreason/words.hpp"
#include "lts/reduce/determinise.hpp"
#include "lts/search/compose.hpp"

namespace proviso::agreason {

std::optional<Lts> weakest_assumption(const lts::Network& network, const std::vector<ComponentId>& chosen,
                                      std::optional<Alphabet> interface, Budget& budget) {
  std::vector<SharedLts> own, watching, others;
  for (ComponentId id = 0; id < network.components.size(); ++id) {
    const lts::Component& component = network.components[id];
    (component.is_property ? watching : std::ranges::binary_search(chosen, id) ? own : others).push_back(component.lts);
  }
  const Alphabet own_actions = alphabet_of(own);
  // Of many properties, only those that are named, or else those that watch these components, are theirs to keep.
  const auto is_named = [&](const SharedLts& property) {
    return std::ranges::any_of(chosen, [&](ComponentId id) { return network.components[id].lts == property; });
  };
  const auto watches = [&](const SharedLts& property) {
    return !lts::intersect(property->alphabet(), own_actions).empty();
  };
  if (std::ranges::any_of(watching, is_named)) {
    std::erase_if(watching, std::not_fn(is_named));
  } else if (!others.empty() && std::ranges::any_of(watching, watches)) {
    std::erase_if(watching, std::not_fn(watches));
  }
  own.append_range(watching);
  const Alphabet all = alphabet_of(own);
  if (!interface) {
    interface = others.empty() ? lts::intersect(all, network.visible_actions())
                               : lts::unite(lts::intersect(all, alphabet_of(others)), lts::subtract(all, own_actions));
  }
  const Lts errors = lts::minimal_errors(lts::compose(pointers(own), *interface, budget), budget);
  if (errors.has_tau()) return std::nullopt;
  return lts::without_error_edges(errors);
}

}  // namespace proviso::agreason
