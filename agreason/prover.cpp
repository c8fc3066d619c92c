#include "agreason/prover.hpp"

#include <algorithm>

#include "agreason/clustering.hpp"
#include "agreason/cone.hpp"
#include "agreason/walk.hpp"

namespace proviso::agreason {
namespace {

/// Each level of the recursion takes a few kilobytes of stack.
constexpr std::size_t max_depth = 1100;

/// A second premise was left open, and so the cut around it is.
struct GaveUp : std::exception {};

std::vector<LemmaId> led_by(LemmaId goal, const std::vector<LemmaId>& others) {
  std::vector<LemmaId> all{goal};
  all.append_range(others);
  return all;
}

class Deeper {
 public:
  explicit Deeper(Session& session) : session_(session) { ++session.depth; }
  Deeper(const Deeper&) = delete;
  Deeper& operator=(const Deeper&) = delete;
  ~Deeper() { --session_.depth; }

 private:
  Session& session_;
};

}  // namespace

Work Prover::size_of(const std::vector<LemmaId>& ids) const {
  Work size = 0;
  for (const LemmaId id : ids) size += 16 + lemmas_.lts(id).edge_count();
  return size;
}

Finding Prover::within(Work allowance, const std::function<Finding()>& job) {
  Finding finding;
  session_.budget.attempt(allowance, [&] {
    try {
      finding = job();
    } catch (const GaveUp&) {
      finding = {};
    }
  });
  return finding;
}

Finding Prover::search(const std::vector<LemmaId>& goal_first) {
  if (auto word = word_to_error(pointers(lemmas_.ltss(goal_first)), session_.budget))
    return {.violation = std::move(word)};
  return {.proof = lemmas_.add({Lemma::Kind::Search, nullptr, 0, goal_first})};
}

Finding Prover::prove(LemmaId goal, const SyncGraph& environment, Work effort) {
  Cone cone(goal, environment, lemmas_, session_.budget);
  if (!session_.techniques.cone) cone.take_all();
  while (true) {
    // Most cones that are too small have a short false alarm, which a brief search finds for less than a proof costs.
    Finding probe = within((1 << 14) + 8 * size_of(cone.members()), [&] { return search(cone.members()); });
    const bool walks = probe.is_open() && session_.depth == 0;
    if (walks) {
      probe = within(
          effort, [&] { return Finding{.violation = walk_to_error(lemmas_.ltss(cone.members()), session_.budget)}; });
    }
    if (probe.violation) {
      probe.violation = cone.extend_or_grow(*probe.violation);
      if (!probe.violation) continue;
      if (walks) return probe;
    }
    Finding finding = decide(cone.members(), effort);
    if (finding.proof) return finding;
    if (probe.violation || (probe.proof && may_search(effort))) return probe;
    if (probe.proof) return {};
    if (!finding.violation) {
      if (!cone.grow_blindly()) return {};
    } else if (auto word = cone.extend_or_grow(*finding.violation, true)) {
      return {.violation = std::move(word)};
    }
  }
}

bool Prover::may_search(Work effort) const {
  return !session_.insists || !session_.techniques.learning || session_.depth > 0 || effort >= 16 * first_effort;
}

Finding Prover::decide(std::vector<LemmaId> goal_first, Work effort) {
  const Alphabet watched = lemmas_.lts(goal_first.front()).alphabet();
  const LemmaId first_cluster = lemmas_.size();
  order_by_structure(lemmas_, goal_first);
  session_.budget.charge(64 * goal_first.size());
  const bool reduces = session_.techniques.reduction && goal_first.size() > 1;
  const bool learns = session_.techniques.learning && goal_first.size() > 1 && session_.depth < max_depth;
  const std::vector<LemmaId> clusters =
      reduces ? merge_clusters(goal_first, effort, lemmas_, reducer_, session_.budget) : goal_first;
  const Work size = size_of(clusters);
  Finding finding;
  if (learns) finding = within(2 * effort + 1000 * size, [&] { return cut_by_the_goal(clusters, watched, effort); });
  if (finding.is_open() && learns && session_.depth == 0 && goal_first.size() > 2) {
    Finding narrow = within(4 * effort, [&] { return cut_off_the_narrowest(goal_first, watched); });
    if (!narrow.is_open()) return narrow;
  }
  // Where learning does not pay, a search of the clusters may still end.
  if (finding.is_open() && (!learns || may_search(effort)))
    finding = within(effort + 8 * size, [&] { return search(clusters); });
  if (finding.violation)
    finding.violation = lemmas_.unfold(clusters, *finding.violation, first_cluster, session_.budget);
  return finding;
}

Finding Prover::cut_off_the_narrowest(const std::vector<LemmaId>& goal_first, const Alphabet& watched) {
  // In a tightly knit system no cut makes both sides small, but this one at least has a small assumption.
  const SyncGraph graph(lemmas_, goal_first);
  std::vector<LemmaId> first = goal_first;
  const auto narrowest = std::ranges::min_element(first.rbegin(), first.rend() - 1, {}, [&](LemmaId id) {
    const Lts& lts = lemmas_.lts(id);
    return std::pair(
        std::ranges::count_if(lts.alphabet(), [&](ActionId action) { return graph.knowing(action).size() > 1; }),
        lts.state_count());
  });
  const LemmaId second = *narrowest;
  std::erase(first, second);
  return learn(first, {second}, watched, nullptr, [&](LemmaId assumption) { return search({assumption, second}); });
}

Finding Prover::cut_by_the_goal(const std::vector<LemmaId>& goal_first, const Alphabet& watched, Work effort) {
  std::vector<LemmaId> first{goal_first.front()}, second(goal_first.begin() + 1, goal_first.end());
  const SyncGraph graph(lemmas_, goal_first);
  // The goal is joined by the neighbour that leaves the narrowest interface.
  const auto interface_with = [&](LemmaId partner) {
    const auto is_outside = [&](LemmaId id) { return id != partner && id != first.front(); };
    const Alphabet& own = lemmas_.lts(partner).alphabet();
    const Alphabet& goal = lemmas_.lts(first.front()).alphabet();
    std::ptrdiff_t change = 0;
    bool is_neighbour = false;
    for (const ActionId action : own) {
      const bool stays = std::ranges::any_of(graph.knowing(action), is_outside);
      is_neighbour |= lts::contains(goal, action);
      change += (stays ? 1 : 0) - (lts::contains(goal, action) ? 1 : 0);
    }
    return std::pair(!is_neighbour, change);
  };
  if (second.size() > 1) {
    const auto partner = std::ranges::min_element(second, {}, interface_with);
    first.push_back(*partner);
    second.erase(partner);
  }
  if (second.size() == 1 || !session_.techniques.recursion) {
    return learn(first, second, watched, nullptr,
                 [&](LemmaId assumption) { return search(led_by(assumption, second)); });
  }
  // Recursing on each conjecture multiplies the work at every level. A small weakest assumption avoids that.
  const SyncGraph environment(lemmas_, second);
  Alphabet interface = alphabet_of(lemmas_.ltss(first));
  std::erase_if(interface, [&](ActionId action) { return environment.knowing(action).empty(); });
  SharedLts weakest = reducer_.reduce(lemmas_.ltss(first), interface, true, effort / 4);
  if (weakest) weakest = weakest->has_tau() ? nullptr : lts::share(lts::without_error_edges(*weakest));
  return learn(first, second, watched, weakest,
               [&](LemmaId assumption) { return prove(assumption, environment, effort); });
}

Finding Prover::learn(const std::vector<LemmaId>& first, const std::vector<LemmaId>& second, const Alphabet& watched,
                      SharedLts weakest, const Premise& premise) {
  const Alphabet first_actions = alphabet_of(lemmas_.ltss(first));
  const Alphabet second_actions = alphabet_of(lemmas_.ltss(second));
  Finding last;
  const auto second_premise = [&](const SharedLts& property) {
    const Deeper deeper(session_);
    last = premise(lemmas_.add({Lemma::Kind::Assumption, property, 0, first}));
    if (last.is_open()) throw GaveUp();
    return last.violation;
  };
  const Alphabet interface = lts::intersect(first_actions, second_actions);
  CutResult result = learn_assumption({finite_teacher(lemmas_.ltss(first)), second_premise, interface,
                                       lts::intersect(interface, watched), std::move(weakest)},
                                      session_);
  if (result.assumption) return last;
  return {.violation = woven_word(
              {{std::move(result.first_word), first_actions}, {std::move(result.second_word), second_actions}})};
}

Finding Prover::guarantee(LemmaId assumption, const std::vector<LemmaId>& second) {
  if (second.size() < 2 || !session_.techniques.recursion) return search(led_by(assumption, second));
  const SyncGraph environment(lemmas_, second);
  for (Work effort = first_effort;; effort *= 4) {
    if (Finding finding = prove(assumption, environment, effort); !finding.is_open()) return finding;
  }
}

Finding Prover::prove_across(const std::vector<LemmaId>& first, const std::vector<LemmaId>& second) {
  return learn(first, second, lemmas_.ltss(first).front()->alphabet(), nullptr,
               [&](LemmaId assumption) { return guarantee(assumption, second); });
}

}  // namespace proviso::agreason
