#pragma once
#include <functional>
#include <span>
#include <vector>

#include "lts/lts.hpp"

namespace proviso::lts {

struct StrongComponents {
  /// The component of each state. An edge never leads to a component with a higher number.
  std::vector<StateId> of;
  StateId count = 0;
};

/// Tarjan's algorithm, without recursion, on the states below `count`. Edges into ERROR are passed over.
[[nodiscard]] StrongComponents strong_components(StateId count,
                                                 const std::function<std::span<const Edge>(StateId)>& edges);

}  // namespace proviso::lts
