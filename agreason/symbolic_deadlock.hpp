#pragma once
#include "agreason/session.hpp"
#include "solver/queries/queries.hpp"

namespace proviso::agreason {

struct FoundDeadlock {
  std::shared_ptr<const lts::Network> traced;
  lts::Trace trace;
};

/// A deadlock of a network with guarded components, or nothing if it has none. Throws Stopped if there is no answer.
///
/// It is a reachability query on the whole. Where that is large, each guarded component is first replaced by an LTS
/// that can refuse all that it can, and `is_deadlock_free` is asked of that finite network.
[[nodiscard]] std::optional<FoundDeadlock> find_deadlock_symbolically(
    lts::Network network, const std::function<bool(const lts::Network&)>& is_deadlock_free, solver::Queries& queries,
    Session& session);

}  // namespace proviso::agreason
