#include "tests/support/naive.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

namespace proviso::testing {
namespace {

using lts::ActionId;
using lts::Edge;
using lts::error_state;
using lts::Lts;
using lts::StateId;
using Tuple = std::vector<StateId>;
using TupleSteps = std::set<std::pair<ActionId, Tuple>>;

std::vector<Tuple> after_moving(const std::vector<Tuple>& tuples, std::size_t part, const Lts& lts, ActionId action) {
  std::vector<Tuple> moved;
  for (const Tuple& tuple : tuples) {
    if (tuple[part] == error_state) continue;
    for (const Edge& edge : lts.edges(tuple[part])) {
      if (edge.action == action) moved.emplace_back(tuple)[part] = edge.target;
    }
  }
  return moved;
}

TupleSteps steps_from(const Tuple& tuple, const lts::Network& network, const lts::Alphabet& actions) {
  TupleSteps steps;
  for (std::size_t part = 0; part < tuple.size(); ++part) {
    for (Tuple& next : after_moving({tuple}, part, *network.components[part].lts, lts::tau))
      steps.emplace(lts::tau, next);
  }
  for (const ActionId action : actions) {
    std::vector<Tuple> tuples{tuple};
    for (std::size_t part = 0; part < tuple.size() && !tuples.empty(); ++part) {
      const Lts& lts = *network.components[part].lts;
      if (lts::contains(lts.alphabet(), action)) tuples = after_moving(tuples, part, lts, action);
    }
    for (Tuple& next : tuples) steps.emplace(action, std::move(next));
  }
  const auto is_preferred = [&](const auto& step) { return network.priority && network.priority->prefers(step.first); };
  if (std::ranges::any_of(steps, is_preferred)) std::erase_if(steps, std::not_fn(is_preferred));
  return steps;
}

std::set<StateId> weak_targets(const Lts& lts, StateId from, ActionId action) {
  std::set<std::pair<StateId, bool>> seen{{from, action == lts::tau}};
  std::set<StateId> targets;
  for (std::deque open(seen.begin(), seen.end()); !open.empty(); open.pop_front()) {
    const auto [state, has_acted] = open.front();
    if (has_acted) targets.insert(state);
    if (state == error_state) continue;
    for (const Edge& edge : lts.edges(state)) {
      if (edge.action != lts::tau && (has_acted || edge.action != action)) continue;
      const std::pair next(edge.target, has_acted || edge.action != lts::tau);
      if (seen.insert(next).second) open.push_back(next);
    }
  }
  return targets;
}

lts::Alphabet random_subset(std::mt19937& random, const lts::Alphabet& all, unsigned size) {
  std::vector<ActionId> chosen(size);
  for (ActionId& action : chosen) action = all[random() % all.size()];
  return lts::make_alphabet(chosen);
}

Lts random_property(std::mt19937& random, const lts::Alphabet& alphabet) {
  const StateId count = 1 + random() % 4;
  std::vector<lts::Transition> transitions;
  for (StateId state = 0; state < count; ++state) {
    for (const ActionId action : alphabet) {
      if (random() % (state == 0 ? 12 : 4) != 0)
        transitions.push_back({state, action, static_cast<StateId>(random() % count)});
    }
  }
  return complete_with_error(lts::lts_from(transitions, count, 0, lts::no_state, alphabet));
}

}  // namespace

NaiveAnswer naive_search(const lts::Network& network, std::optional<lts::ComponentId> check) {
  lts::Network present = network;
  if (check) {
    std::swap(present.components[*check], present.components.front());
    present.components.erase(std::remove_if(present.components.begin() + 1, present.components.end(),
                                            [](const lts::Component& component) { return component.is_property; }),
                             present.components.end());
  }
  const lts::Alphabet actions = present.all_actions();
  NaiveAnswer answer;
  std::map<Tuple, std::size_t> depths{{Tuple(present.components.size()), 0}};
  for (std::deque open{depths.begin()}; !open.empty(); open.pop_front()) {
    const auto& [tuple, depth] = *open.front();
    TupleSteps shown;
    for (const auto& [action, next] : steps_from(tuple, present, actions)) {
      const bool fails = check ? next.front() == error_state : std::ranges::contains(next, error_state);
      shown.emplace(present.is_silent(action) ? lts::tau : action, fails ? Tuple() : next);
      if (fails && !answer.error) answer.error = depth + 1;
      if (fails) continue;
      if (const auto [entry, is_new] = depths.emplace(next, depth + 1); is_new) open.push_back(entry);
    }
    answer.transitions += shown.size();
    if (shown.empty() && !answer.deadlock) answer.deadlock = depth;
  }
  answer.states = depths.size();
  return answer;
}

std::size_t naive_weak_classes(const Lts& lts) {
  const StateId count = lts.state_count();
  std::vector related(count, std::vector(count, true));
  const auto matches = [&](StateId a, StateId b) {
    return std::ranges::all_of(lts.edges(a), [&](const Edge& edge) {
      return std::ranges::any_of(weak_targets(lts, b, edge.action), [&](StateId target) {
        return target == edge.target ||
               (target != error_state && edge.target != error_state && related[edge.target][target]);
      });
    });
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (StateId a = 0; a < count; ++a) {
      for (StateId b = 0; b < count; ++b) {
        if (!related[a][b] || matches(a, b)) continue;
        related[a][b] = related[b][a] = false;
        changed = true;
      }
    }
  }
  return std::set(related.begin(), related.end()).size();
}

Lts random_lts(std::mt19937& random, const lts::Alphabet& alphabet, unsigned most_states, bool with_error) {
  const StateId count = 1 + random() % most_states;
  std::vector<lts::Transition> transitions;
  for (StateId state = 0; state < count; ++state) {
    for (unsigned edge = 0, edges = (random() % 16 + 4) / 5; edge < edges; ++edge) {
      const ActionId action = random() % 6 == 0 ? lts::tau : alphabet[random() % alphabet.size()];
      const StateId target = edge == 0 ? (state + 1) % count : random() % count;
      transitions.push_back({state, action, with_error && random() % 8 == 0 ? error_state : target});
    }
  }
  return lts::lts_from(transitions, count, 0, lts::no_state, alphabet);
}

lts::Network random_network(unsigned seed, const RandomShape& shape) {
  std::mt19937 random(seed);
  lts::Network network{"RANDOM", std::make_shared<lts::Actions>()};
  const unsigned components = 1 + random() % shape.most_components;
  lts::Alphabet all;
  while (all.size() < 2 + 3 * components / 2) all.push_back(network.actions->intern("a" + std::to_string(all.size())));
  for (unsigned i = 0; i < components; ++i) {
    const lts::Alphabet own = random_subset(random, all, 2 + random() % 3);
    network.components.push_back(
        {"P" + std::to_string(i), share(random_lts(random, own, shape.most_states, random() % 5 == 0))});
    if (random() % 8 != 0) continue;
    network.hidden = random_subset(random, all, 1);
    network.close_hiding();
  }
  for (unsigned i = 0, properties = 1 + random() % 2; i < properties; ++i) {
    const lts::Alphabet watched =
        random_subset(random, network.visible_actions().empty() ? all : network.visible_actions(), 2 + random() % 2);
    network.components.push_back({"SAFE" + std::to_string(i), share(random_property(random, watched)), true});
  }
  std::ranges::shuffle(network.components, random);
  if (shape.priority) network.priority = {random_subset(random, all, 2), random() % 2 == 0};
  network.hidden = random_subset(random, all, random() % 3);
  return network;
}

}  // namespace proviso::testing
