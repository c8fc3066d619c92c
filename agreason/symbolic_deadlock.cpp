#include "agreason/symbolic_deadlock.hpp"

#include <algorithm>

#include "agreason/symbolic_teacher.hpp"
#include "lts/guarded/refusals.hpp"
#include "lts/search/compose.hpp"

namespace proviso::agreason {
namespace {

using lts::StateId;
using HasEnded = std::function<bool(std::span<const StateId>)>;

/// Enough for a few thousand control states.
constexpr Work small_composition = 1 << 20;

/// An END that no values lead to does not count, and changes what counts for the others.
void drop_unreachable_end(lts::Component& component, solver::Queries& queries) {
  if (!component.guarded || component.guarded->end == lts::no_state) return;
  lts::guarded::Automaton automaton = *component.guarded;
  for (lts::guarded::Location& location : automaton.locations) {
    std::erase_if(location.commands, [](const auto& command) { return command.target == lts::error_state; });
  }
  automaton.locations[automaton.end].commands.push_back({.target = lts::error_state});
  const solver::Reachability answer = queries.reach(automaton);
  if (answer.run) return;
  if (!answer.invariants)
    throw lts::Stopped("it is not known whether " + component.name + " can end: " + answer.reason);
  automaton = *component.guarded;
  automaton.end = lts::no_state;
  component.set_automaton(std::move(automaton));
}

bool has_data_in_scope(const lts::Network& network) {
  return std::ranges::any_of(network.scopes, [&](const lts::Scope& scope) {
    return std::any_of(network.components.begin() + scope.first, network.components.begin() + scope.last,
                       [](const lts::Component& component) { return component.guarded != nullptr; });
  });
}

class DeadlockQuery {
 public:
  DeadlockQuery(lts::Network network, solver::Queries& queries, Session& session)
      : network_(std::make_shared<const lts::Network>(std::move(network))), queries_(queries), session_(session) {}

  std::optional<FoundDeadlock> under_rule_for_end() {
    const bool can_end = network_->can_end();
    return stuck_unless([&](std::span<const StateId> states) { return can_end && count_ended(states).second == 0; });
  }

  /// Whether a scope has ended takes its whole LTS to tell, so only states far from any END are judged.
  std::optional<FoundDeadlock> regardless_of_end() {
    if (auto found = stuck_unless([&](std::span<const StateId> states) { return count_ended(states).first != 0; }))
      return found;
    if (!stuck_unless([](std::span<const StateId>) { return false; })) return std::nullopt;
    throw lts::Stopped(
        "it can stop with a part in END, and whether a composite with data and hiding has ended is not judged");
  }

 private:
  /// The components that are in their END, and those that have one and are not.
  [[nodiscard]] std::pair<std::size_t, std::size_t> count_ended(std::span<const StateId> states) const {
    std::pair<std::size_t, std::size_t> counts;
    for (std::size_t id = 0; id < states.size(); ++id) {
      const StateId end = network_->components[id].lts->end();
      if (end != lts::no_state) ++(states[id] == end ? counts.first : counts.second);
    }
    return counts;
  }

  std::optional<FoundDeadlock> stuck_unless(const HasEnded& has_ended) {
    const lts::guarded::Composition whole(parts_of(network_->components), {has_ended, queries_.satisfiable()},
                                          session_.budget);
    ++session_.statistics.reachability_queries;
    const solver::Reachability answer = queries_.reach(whole.automaton());
    if (answer.invariants) return std::nullopt;
    if (!answer.run) throw lts::Stopped(answer.reason);
    return FoundDeadlock{network_, whole.trace_of(*answer.run)};
  }

  std::shared_ptr<const lts::Network> network_;
  solver::Queries& queries_;
  Session& session_;
};

}  // namespace

std::optional<FoundDeadlock> find_deadlock_symbolically(
    lts::Network network, const std::function<bool(const lts::Network&)>& is_deadlock_free, solver::Queries& queries,
    Session& session) {
  for (lts::Component& component : network.components) drop_unreachable_end(component, queries);
  if (has_data_in_scope(network)) return DeadlockQuery(std::move(network), queries, session).regardless_of_end();
  DeadlockQuery query(lts::seal_scopes(network, session.budget), queries, session);
  std::optional<FoundDeadlock> found;
  if (session.budget.attempt(small_composition, [&] { found = query.under_rule_for_end(); })) return found;
  for (lts::Component& component : network.components) {
    if (!component.guarded) continue;
    component.lts = lts::share(with_refusals(*component.guarded, queries.satisfiable()));
    component.guarded = nullptr;
  }
  return is_deadlock_free(network) ? std::nullopt : query.under_rule_for_end();
}

}  // namespace proviso::agreason
