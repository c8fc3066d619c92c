#include "lts/deadlock/stubborn.hpp"

#include <algorithm>

#include "lts/parts.hpp"
#include "lts/reduce/components.hpp"

namespace proviso::lts {
namespace {

/// Whether `edge` is the only one of its action, and stays possible after any other step, with the same outcome in
/// either order.
bool commutes(const Lts& lts, StateId state, Edge edge) {
  constexpr std::size_t most_edges = 64;  // The test is quadratic in them, and "no" is always sound.
  return lts.edges(state).size() <= most_edges && std::ranges::all_of(lts.edges(state), [&](Edge other) {
           if (other.action == edge.action) return other == edge;
           const auto later = lts.edges(other.target, edge.action);
           return !later.empty() &&
                  std::ranges::binary_search(lts.edges(edge.target), Edge{other.action, later[0].target});
         });
}

}  // namespace

StubbornSpace::StubbornSpace(const DeadlockProblem& problem)
    : parts_(pointers(problem.parts())), product_(parts_), participants_(problem.action_count(), [&](const auto& put) {
        for (ComponentId part = 0; part < parts_.size(); ++part) {
          for (const ActionId action : parts_[part]->alphabet()) put(action, part);
        }
      }) {
  commutes_.assign(problem.action_count(), true);
  commutes_[tau] = false;
  for (const Lts* part : parts_) {
    work_per_state_ += 4 + 2 * part->edge_count() / part->state_count();
    for (StateId state = 0; state < part->state_count(); ++state) {
      for (const Edge& edge : part->edges(state)) {
        if (commutes_[edge.action]) commutes_[edge.action] = commutes(*part, state, edge);
      }
    }
  }
}

std::vector<bool> StubbornSpace::stubborn_parts(const std::vector<StateId>& states) const {
  // An edge leads from a part to one that a stubborn set with it must also hold.
  std::vector<Edge> needs;
  std::vector<std::size_t> first(parts_.size() + 1), enabled(parts_.size());
  needs.reserve(2 * parts_.size());
  for (ComponentId part = 0; part < parts_.size(); ++part) {
    for (const Edge& edge : parts_[part]->edges(states[part])) {
      const auto partners = participants_[edge.action];
      const auto refuser = std::ranges::find_if(partners, [&](ComponentId other) {
        return other != part && parts_[other]->edges(states[other], edge.action).empty();
      });
      if (refuser != partners.end()) {
        needs.push_back({edge.action, *refuser});
      } else if (partners.empty() || partners.front() == part) {
        ++enabled[part];
        for (const ComponentId other : partners) needs.push_back({edge.action, other});
      } else {
        needs.push_back({edge.action, partners.front()});
      }
    }
    first[part + 1] = needs.size();
  }
  const auto needs_of = [&](StateId part) {
    return std::span<const Edge>(needs).subspan(first[part], first[part + 1] - first[part]);
  };
  const StrongComponents sets = strong_components(parts_.size(), needs_of);
  const Buckets<ComponentId> members(sets.count, [&](const auto& put) {
    for (ComponentId part = 0; part < parts_.size(); ++part) put(sets.of[part], part);
  });

  // A component with steps is the active part of a stubborn set if nothing that it needs has steps of its own.
  std::vector<bool> leads_to_steps(sets.count);
  std::pair<std::size_t, StateId> best(std::numeric_limits<std::size_t>::max(), 0);
  for (StateId set = 0; set < sets.count; ++set) {
    std::size_t steps = 0;
    bool needs_more = false;
    for (const ComponentId part : members[set]) {
      steps += enabled[part];
      for (const Edge& edge : needs_of(part)) needs_more |= leads_to_steps[sets.of[edge.target]];
    }
    leads_to_steps[set] = needs_more || steps != 0;
    if (steps != 0 && !needs_more) best = std::min(best, {steps, set});
  }
  std::vector<bool> chosen(parts_.size());
  for (const ComponentId part : members[best.second]) chosen[part] = true;
  return chosen;
}

void StubbornSpace::expand(const Chunk* state, Successors& out) const {
  const std::size_t first = out.count;
  product_.expand(state, out);
  if (out.count - first <= 1) return;
  for (std::size_t only = first; only < out.count; ++only) {
    if (commutes_[out.actions[only]]) return out.filter(first, [&](std::size_t index) { return index == only; });
  }
  std::vector<StateId> states(parts_.size());
  for (ComponentId part = 0; part < parts_.size(); ++part) states[part] = product_.local_state(state, part);
  const std::vector<bool> chosen = stubborn_parts(states);
  std::vector<ComponentId> silent_movers;
  for (ComponentId part = 0; part < parts_.size(); ++part) {
    if (chosen[part] && parts_[part]->has_tau()) silent_movers.push_back(part);
  }
  out.filter(first, [&](std::size_t index) {
    if (out.actions[index] != tau) return chosen[participants_[out.actions[index]].front()];
    // A silent loop is kept whoever takes it: it adds no state, and without it the state could look stuck.
    const Chunk* const next = out.state(index);
    return std::equal(next, next + out.width, state) || std::ranges::any_of(silent_movers, [&](ComponentId part) {
             return product_.local_state(next, part) != states[part];
           });
  });
}

}  // namespace proviso::lts
