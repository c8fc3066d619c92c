#include "lts/deadlock/reduction.hpp"

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include "lts/deadlock/failures.hpp"
#include "lts/search/compose.hpp"
#include "lts/search/product.hpp"

namespace proviso::lts {
namespace {

/// Roughly the work that a merge takes for each state and edge of its result.
constexpr Work merge_work_by_size = 256;

std::size_t weight_of(const Lts& lts) { return lts.state_count() + lts.edge_count(); }

/// Gets stuck only after `word`, and then only beside partners that refuse all of `refused`.
Lts failure_tester(const std::vector<ActionId>& word, const Alphabet& refused, Alphabet alphabet) {
  Lts::Rows rows;
  for (const ActionId action : word) {
    rows.add(tau, rows.closed());
    rows.add(action, rows.closed() + 1);
    rows.close_state();
  }
  for (const ActionId action : refused) rows.add(action, error_state);
  rows.close_state();
  return rows.finish(std::move(alphabet));
}

}  // namespace

FailuresReduction::FailuresReduction(const DeadlockProblem& problem)
    : part_count_(problem.parts().size()), knowers_(problem.action_count()), paths_(part_count_) {
  for (const SharedLts& part : problem.parts()) {
    for (const ActionId action : part->alphabet()) knowers_[action].insert(clusters_.size());
    clusters_.push_back({part});
  }
  for (ClusterId id = 0; id < part_count_; ++id) propose_merges(id);
}

void FailuresReduction::propose_merges(ClusterId id) {
  // Of many that share an action only the next one is proposed, which keeps the candidates linear in number.
  constexpr std::size_t few = 4;
  std::vector<ClusterId> partners;
  bool is_alone = true;
  for (const ActionId action : clusters_[id].lts->alphabet()) {
    const auto& knowers = knowers_[action];
    const auto own = knowers.find(id);
    is_alone &= knowers.size() == 1;
    if (own != knowers.begin())
      partners.insert(partners.end(), knowers.size() > few ? std::prev(own) : knowers.begin(), own);
  }
  std::ranges::sort(partners);
  partners.erase(std::unique(partners.begin(), partners.end()), partners.end());
  const auto propose = [&](std::vector<ClusterId> children) {
    std::size_t weight = 0;
    for (const Lts* lts : lts_of(children)) weight += weight_of(*lts) + lts->alphabet().size();
    candidates_.push({{false, weight}, std::move(children), merge_work_by_size * (64 + weight)});
  };
  for (const ClusterId partner : partners) propose({partner, id});
  if (is_alone && id < part_count_) propose({id});
}

std::vector<const Lts*> FailuresReduction::lts_of(const std::vector<ClusterId>& children) const {
  std::vector<const Lts*> all;
  all.reserve(children.size() + 1);
  for (const ClusterId child : children) all.push_back(clusters_[child].lts.get());
  return all;
}

Alphabet FailuresReduction::interface_of(const std::vector<ClusterId>& children) const {
  Alphabet known = unite(clusters_[children.front()].lts->alphabet(), clusters_[children.back()].lts->alphabet());
  const auto is_child = [&](ClusterId id) { return id == children.front() || id == children.back(); };
  std::erase_if(known, [&](ActionId action) { return std::ranges::all_of(knowers_[action], is_child); });
  return known;
}

void FailuresReduction::try_merge(Candidate candidate, Budget& budget) {
  const std::vector<const Lts*> parts = lts_of(candidate.children);
  const bool fits = budget.attempt(candidate.allowance, [&] {
    candidate.result = share(minimal_failures(compose(parts, interface_of(candidate.children), budget), budget));
  });
  if (!fits) {
    candidate.rank = {true, candidate.allowance / merge_work_by_size};
    candidate.allowance *= 4;
  } else if (weight_of(*candidate.result) > std::max(weight_of(*parts.front()), weight_of(*parts.back()))) {
    candidate.rank = {true, weight_of(*candidate.result)};
  } else {
    return merge(candidate);
  }
  candidates_.push(std::move(candidate));
}

void FailuresReduction::merge(const Candidate& candidate) {
  const auto id = static_cast<ClusterId>(clusters_.size());
  for (const ClusterId child : candidate.children) {
    clusters_[child].is_merged = true;
    for (const ActionId action : clusters_[child].lts->alphabet()) knowers_[action].erase(child);
  }
  const Lts& lts = *candidate.result;
  clusters_.push_back({candidate.result, candidate.children});
  for (const ActionId action : lts.alphabet()) knowers_[action].insert(id);
  // A cluster that never settles keeps the whole network going.
  finished_ = std::ranges::none_of(std::views::iota(StateId{0}, lts.state_count()),
                                   [&](StateId state) { return is_stable(lts, state); });
  if (lts.alphabet().empty()) failures_.push_back({id});
  propose_merges(id);
}

void FailuresReduction::explain(const Failure& failure, Budget& budget) {
  const Cluster& cluster = clusters_[failure.cluster];
  const Lts tester = failure_tester(failure.word, failure.refused, cluster.lts->alphabet());
  std::vector<const Lts*> parts = lts_of(cluster.children);
  parts.push_back(&tester);
  const Product product(parts, budget);
  Search search(product, {.deadlock = true});
  search.run(budget);
  if (!search.deadlock()) throw std::logic_error("a reduced cluster has a failure that its parts lack");

  std::vector<std::vector<Edge>> paths(parts.size());
  for (const Step& step : product.trace_of(search.path_to(*search.deadlock()))) {
    for (const Move& move : step.moves) paths[move.component].push_back({step.action, move.target});
  }
  for (std::size_t i = 0; i < cluster.children.size(); ++i) {
    const ClusterId child = cluster.children[i];
    if (child < part_count_) {
      paths_[child] = std::move(paths[i]);
      continue;
    }
    const StateId last = paths[i].empty() ? 0 : paths[i].back().target;
    failures_.push_back({child, {}, subtract(parts[i]->alphabet(), offers(*parts[i], last))});
    for (const Edge& edge : paths[i]) {
      if (edge.action != tau) failures_.back().word.push_back(edge.action);
    }
  }
}

/// The paths agree on what they share, so whichever step is ready can be taken first.
Trace FailuresReduction::interleave() const {
  std::vector<std::size_t> needed(knowers_.size()), taken(part_count_);
  std::vector<std::vector<Move>> waiting(knowers_.size());
  Trace trace;
  const auto offer_next = [&](ComponentId part) {
    if (taken[part] == paths_[part].size()) return;
    const Edge edge = paths_[part][taken[part]++];
    waiting[edge.action].push_back({part, edge.target});
    if (waiting[edge.action].size() >= needed[edge.action]) {
      trace.push_back({edge.action, std::exchange(waiting[edge.action], {})});
    }
  };
  for (ComponentId part = 0; part < part_count_; ++part) {
    for (const ActionId action : clusters_[part].lts->alphabet()) ++needed[action];
  }
  for (ComponentId part = 0; part < part_count_; ++part) offer_next(part);
  for (std::size_t next = 0; next < trace.size(); ++next) {
    for (const Move& move : std::vector(trace[next].moves)) offer_next(move.component);
  }
  return trace;
}

void FailuresReduction::advance(Budget& budget) {
  if (!candidates_.empty()) {
    Candidate candidate = candidates_.top();
    candidates_.pop();
    budget.charge(16);
    if (std::ranges::any_of(candidate.children, [&](ClusterId child) { return clusters_[child].is_merged; })) return;
    return candidate.result ? merge(candidate) : try_merge(std::move(candidate), budget);
  }
  if (!failures_.empty()) {
    const Failure failure = std::move(failures_.back());
    failures_.pop_back();
    return explain(failure, budget);
  }
  trace_ = interleave();
  finished_ = true;
}

}  // namespace proviso::lts
