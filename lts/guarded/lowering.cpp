#include "lts/guarded/lowering.hpp"

#include <fmt/format.h>

namespace proviso::lts::guarded {

void require_finite(const Network& network, std::string_view use) {
  std::vector<Place> places;
  std::string reason;
  for (const Component& component : network.components) {
    if (!component.guarded) continue;
    reason = fmt::format("{} has up to {:.2g} transitions, but must be enumerated to {}", component.name,
                         component.guarded->enumerated_size, use);
    if (component.guarded->enumerated_size > max_enumeration_estimate) {
      throw InputError(*component.origin.source, component.origin.offset, reason);
    }
    places.emplace_back(component.origin.source.get(), component.origin.offset);
  }
  if (!places.empty()) throw MustEnumerate(reason, std::move(places));
}

}  // namespace proviso::lts::guarded
