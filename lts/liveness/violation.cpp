#include "lts/liveness/violation.hpp"

#include <array>

#include "lts/liveness/observer.hpp"
#include "lts/liveness/sweep.hpp"
#include "lts/reduce/components.hpp"

namespace proviso::lts {
namespace {

/// Edges by source, for states that are added in order.
struct EdgeRows {
  std::vector<std::size_t> first{0};
  std::vector<Edge> all;

  void close_state() { first.push_back(all.size()); }
  [[nodiscard]] StateId state_count() const { return first.size() - 1; }
  [[nodiscard]] std::span<const Edge> edges(StateId state) const {
    return {all.data() + first[state], all.data() + first[state + 1]};
  }
  [[nodiscard]] StrongComponents components() const {
    return strong_components(state_count(), [&](StateId state) { return edges(state); });
  }
};

/// Which components of a graph labelled with promises hold an accepting cycle.
std::vector<bool> accepting_components(const EdgeRows& graph, const StrongComponents& components,
                                       const Observer& observer) {
  // What all the edges so far of each component postpone. Few such sets arise, so they are numbered.
  std::vector<StateId> common(components.count, no_state);
  SetNumbers sets;
  boost::unordered_flat_map<std::pair<StateId, StateId>, StateId> intersections;
  const StateId nothing = sets.number({});
  for (StateId state = 0; state < graph.state_count(); ++state) {
    StateId& set = common[components.of[state]];
    for (const Edge& edge : graph.edges(state)) {
      if (set == nothing || components.of[edge.target] != components.of[state]) continue;
      const auto [entry, is_new] = intersections.try_emplace({set, edge.action});
      const StateSet& postponed = observer.postponed(edge.action);
      if (is_new) entry->second = sets.number(set == no_state ? postponed : intersect(sets[set], postponed));
      set = entry->second;
    }
  }
  std::vector<bool> accepting(components.count);
  for (StateId id = 0; id < components.count; ++id) accepting[id] = common[id] == nothing;
  return accepting;
}

/// Searches the product of the graph and the observer of the formula's negation.
///
/// The product is first visited breadth-first, which finds a finite violation and the shortest way to every pair.
/// Edges are then kept only where the observer could be in an accepting cycle, usually a small part.
class ViolationSearch {
 public:
  ViolationSearch(const StateGraph& graph, const Formulas& formulas, FormulaId formula, Budget& budget)
      : graph_(graph),
        formulas_(formulas),
        formula_(formula),
        is_safety_(formulas[formula].is_safety),
        budget_(budget),
        observer_(formulas, Formulas::negation(formula), budget) {}

  std::optional<Lasso> run(Choice choice) {
    if (visit_pairs()) return lasso(pairs_.size() - 1, {});
    if (is_safety_) return std::nullopt;
    keep_cyclic_edges();
    budget_.charge(pairs_.size() + 2 * cyclic_.all.size());
    if (cyclic_.all.empty()) return std::nullopt;
    components_ = cyclic_.components();
    std::vector<bool> is_open = accepting_components(cyclic_, components_, observer_);
    const Buckets<StateId> members(components_.count, [&](const auto& put) {
      for (StateId pair = 0; pair < pairs_.size(); ++pair) {
        if (is_open[components_.of[pair]]) put(components_.of[pair], pair);
      }
    });
    followed_.resize(pairs_.size());
    for (StateId pair = 0; pair < pairs_.size(); ++pair) {
      const StateId component = components_.of[pair];
      if (!is_open[component]) continue;
      is_open[component] = false;
      if (choice == Choice::Free || follows_every_path(members[component])) return lasso(pair, accepting_cycle(pair));
    }
    return std::nullopt;
  }

 private:
  struct Pair {
    StateId state;
    Observer::NodeId node;
    StateId parent;
  };

  /// The number of a pair plus one, or 0. Most observers have few nodes, and those get an array each.
  StateId& entry(StateId state, Observer::NodeId node) {
    return node < arrays_.size() && !arrays_[node].empty() ? arrays_[node][state] : rare_entry(state, node);
  }

  [[gnu::noinline]] StateId& rare_entry(StateId state, Observer::NodeId node) {
    if (node >= arrays_.size()) return others_[(std::uint64_t{node} << 32U) | state];
    arrays_[node].resize(graph_.state_count());
    return arrays_[node][state];
  }

  StateId known_pair(StateId state, Observer::NodeId node) { return entry(state, node) - 1; }

  /// Returns true if it stops at a pair in which the formula has failed.
  bool visit_pairs() {
    pairs_.reserve(std::size_t{graph_.state_count()} * (is_safety_ ? 1 : 2));
    pairs_.push_back({StateGraph::initial, Observer::start, no_state});
    entry(StateGraph::initial, Observer::start) = 1;
    for (StateId next = 0; next < pairs_.size(); ++next) {
      const Pair pair = pairs_[next];
      const auto edges = graph_.edges(pair.state);
      budget_.charge(1 + edges.size());
      for (const Edge& edge : edges) {
        if (is_safety_ && edge.action == idle) continue;
        for (const Observer::Move& move : observer_.moves(pair.node, observer_.letter(edge.action))) {
          StateId& known = entry(edge.target, move.target);
          if (known != 0) continue;
          pairs_.push_back({edge.target, move.target, next});
          known = pairs_.size();
          if (move.target == Observer::satisfied) return true;
          if (known == no_state) throw Stopped("the product with a formula would have more than 4 billion states");
        }
      }
    }
    return false;
  }

  void keep_cyclic_edges() {
    EdgeRows automaton;
    for (Observer::NodeId node = 0; node < observer_.node_count(); ++node) {
      for (Observer::Letter letter = 0; letter < observer_.letter_count(); ++letter) {
        for (const auto& move : observer_.known_moves(node, letter))
          automaton.all.push_back({move.promise, move.target});
      }
      automaton.close_state();
    }
    const StrongComponents parts = automaton.components();
    const std::vector<bool> accepting = accepting_components(automaton, parts, observer_);
    // Calls `visit` with the edges of a pair that stay in its part and may be on a cycle, until it returns true.
    std::vector<std::uint8_t> may_recur(pairs_.size());
    const auto any_edge = [&](const Pair& pair, const auto& visit) {
      for (const Edge& edge : graph_.edges(pair.state)) {
        for (const Observer::Move& move : observer_.known_moves(pair.node, observer_.letter(edge.action))) {
          if (parts.of[move.target] != parts.of[pair.node]) continue;
          const StateId target = known_pair(edge.target, move.target);
          if (may_recur[target] != 0 && visit(Edge{move.promise, target})) return true;
        }
      }
      return false;
    };
    std::vector<StateId> candidates;
    for (StateId pair = 0; pair < pairs_.size(); ++pair) {
      may_recur[pair] = accepting[parts.of[pairs_[pair].node]] ? 1 : 0;
      if (may_recur[pair] != 0) candidates.push_back(pair);
    }
    const auto is_dead_end = [&](StateId pair) {
      may_recur[pair] = any_edge(pairs_[pair], [](Edge) { return true; }) ? 1 : 0;
      return may_recur[pair] == 0;
    };
    sweep(candidates, is_dead_end, budget_);
    if (candidates.empty()) return;

    const auto keep = [&](Edge edge) {
      cyclic_.all.push_back(edge);
      return false;
    };
    cyclic_.first.reserve(pairs_.size() + 1);
    for (StateId pair = 0; pair < pairs_.size(); ++pair) {
      if (may_recur[pair] != 0) any_edge(pairs_[pair], keep);
      cyclic_.close_state();
    }
  }

  /// Whether a component can go along with every path of the graph from one of its states. Just then do the runs
  /// that stay in it have a chance (Courcoubetis and Yannakakis, "The complexity of probabilistic verification").
  /// The observer guesses, so the pairs that it could be in are followed together.
  bool follows_every_path(std::span<const StateId> members) {
    const StateId component = components_.of[members.front()];
    StateSet sources, targets, open;  // `open` holds sets end to end, each with its size after it.
    SetNumbers larger_sets;
    const auto follow = [&](const StateSet& set) {
      const std::size_t known = larger_sets.size();
      if (set.size() == 1 ? followed_[set.front()] : larger_sets.number(set) < known) return;
      if (set.size() == 1) followed_[set.front()] = true;
      open.append_range(set);
      open.push_back(set.size());
    };
    std::ranges::copy_if(members, std::back_inserter(sources),
                         [&](StateId pair) { return pairs_[pair].state == pairs_[members.front()].state; });
    for (follow(sources); !open.empty();) {
      sources.assign(open.end() - 1 - open.back(), open.end() - 1);
      open.resize(open.size() - 1 - sources.size());
      for (const Edge& edge : graph_.edges(pairs_[sources.front()].state)) {
        budget_.charge(2 * sources.size());
        targets.clear();
        for (const StateId source : sources) {
          for (const auto& move : observer_.known_moves(pairs_[source].node, observer_.letter(edge.action))) {
            const StateId target = known_pair(edge.target, move.target);
            if (components_.of[target] == component) targets.push_back(target);
          }
        }
        if (targets.empty()) return false;
        std::ranges::sort(targets);
        targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
        follow(targets);
      }
    }
    return true;
  }

  std::vector<Edge> accepting_cycle(StateId knot) {
    std::optional<StateSet> unmet;  // What every edge so far has postponed.
    const auto postponed = [&](Edge edge) -> const StateSet& { return observer_.postponed(edge.action); };
    return cycle_through(
        cyclic_, components_.of, knot, [&] { return !unmet || !unmet->empty(); },
        [&](Edge edge) { return !unmet || !std::ranges::includes(postponed(edge), *unmet); },
        [&](Edge edge) { unmet = unmet ? intersect(*unmet, postponed(edge)) : postponed(edge); }, budget_);
  }

  /// An edge of the graph behind an edge of the product. With no promise given, any will do.
  [[nodiscard]] Edge edge_between(const Pair& source, const Pair& target, std::optional<StateId> promise) const {
    for (const Edge& edge : graph_.edges(source.state)) {
      for (const Observer::Move& move : observer_.known_moves(source.node, observer_.letter(edge.action))) {
        if (edge.target == target.state && move.target == target.node && move.promise == promise.value_or(move.promise))
          return edge;
      }
    }
    throw std::logic_error("a step of the product has no transition behind it");
  }

  [[nodiscard]] Lasso lasso(StateId knot, const std::vector<Edge>& product_cycle) const {
    std::vector<Edge> prefix, cycle;
    for (StateId at = knot; at != 0; at = pairs_[at].parent) {
      prefix.push_back(edge_between(pairs_[pairs_[at].parent], pairs_[at], std::nullopt));
    }
    std::ranges::reverse(prefix);
    for (StateId at = knot; const Edge& edge : product_cycle) {
      cycle.push_back(edge_between(pairs_[std::exchange(at, edge.target)], pairs_[edge.target], edge.action));
    }
    // The observer may enter its cycle later than the network does; the run is the same without that overlap.
    const auto state_before_last = [](const std::vector<Edge>& path, StateId source) {
      return path.size() > 1 ? path[path.size() - 2].target : source;
    };
    std::size_t overlap = 0;
    for (; !cycle.empty() && !prefix.empty(); ++overlap, prefix.pop_back()) {
      const auto from_end = [&](std::size_t back) { return cycle[cycle.size() - 1 - back % cycle.size()]; };
      if (prefix.back() != from_end(overlap) ||
          state_before_last(prefix, StateGraph::initial) != from_end(overlap + 1).target) {
        break;
      }
    }
    if (!cycle.empty()) std::ranges::rotate(cycle, cycle.end() - overlap % cycle.size());

    const Edge last = !cycle.empty() ? cycle.back() : prefix.back();
    Lasso found{graph_.trace_of(StateGraph::initial, prefix), graph_.trace_of(last.target, cycle)};
    confirm_lasso(graph_.network(), found, last.action == idle);
    confirm_failure(formulas_, formula_, found);
    return found;
  }

  const StateGraph& graph_;
  const Formulas& formulas_;
  FormulaId formula_;
  bool is_safety_;
  Budget& budget_;
  Observer observer_;
  std::vector<Pair> pairs_;
  std::array<std::vector<StateId>, 16> arrays_;
  boost::unordered_flat_map<std::uint64_t, StateId> others_;
  /// Between pairs, and labelled with promises.
  EdgeRows cyclic_;
  StrongComponents components_;
  std::vector<bool> followed_;
};

}  // namespace

void confirm_failure(const Formulas& formulas, FormulaId formula, const Lasso& lasso) {
  if (formulas.holds_on(formula, actions_of(lasso.trace),
                        lasso.cycle.empty() ? std::vector{idle} : actions_of(lasso.cycle))) {
    throw std::logic_error("an assertion holds on the run that was found to break it");
  }
}

std::optional<Lasso> find_violation(const StateGraph& graph, const Formulas& formulas, FormulaId formula, Choice choice,
                                    Budget& budget) {
  return ViolationSearch(graph, formulas, formula, budget).run(choice);
}

}  // namespace proviso::lts
