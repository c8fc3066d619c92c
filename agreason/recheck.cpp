#include "agreason/recheck.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "agreason/data_premise.hpp"
#include "agreason/words.hpp"
#include "lts/search/product.hpp"

namespace proviso::agreason {
namespace {

using lts::Chunk;
using lts::Lemma;
using lts::StateId;

/// Some parts, watched by a deterministic LTS whose state is one more chunk. A fault is a step that the watcher
/// refuses, or an ERROR of the parts that is not also the watcher's. Past the watcher's ERROR nothing is claimed.
class Watched {
 public:
  Watched(const lts::Product& product, const Lts& watcher)
      : product_(product), watcher_(watcher), rank_(watcher.alphabet()), width_(product.initial().size()) {}

  [[nodiscard]] std::vector<Chunk> initial() const { return std::vector<Chunk>(width_ + 1); }
  [[nodiscard]] static bool is_end(const Chunk*) { return false; }

  void expand(const Chunk* state, lts::Successors& out) const {
    thread_local lts::Successors inner(0);
    if (inner.width != width_) inner = lts::Successors(width_);
    inner.clear();
    product_.expand(state, inner);
    const auto own = static_cast<StateId>(state[width_]);
    for (const lts::Fault& fault : inner.faults) {
      if (next(own, fault.action) != lts::error_state) out.faults.push_back(fault);
    }
    for (std::size_t i = 0; i < inner.count; ++i) {
      const StateId target = next(own, inner.actions[i]);
      if (target == lts::no_state) out.faults.push_back({inner.actions[i], 0});
      if (target == lts::no_state || target == lts::error_state) continue;
      *std::copy_n(inner.state(i), width_, out.add(inner.actions[i])) = target;
    }
  }

 private:
  [[nodiscard]] StateId next(StateId state, ActionId action) const {
    const std::uint32_t rank = rank_[action];
    if (rank == 0) return state;
    const auto all = watcher_.edges(state);
    if (all.size() == watcher_.alphabet().size()) return all[rank - 1].target;
    const auto edges = Lts::with_action(all, action);
    return edges.empty() ? lts::no_state : edges.front().target;
  }

  const lts::Product& product_;
  const Lts& watcher_;
  lts::AlphabetIndex rank_;
  std::size_t width_;
};

/// Why a lemma other than a component does not fit its place.
const char* misfit(const Lemma& lemma, bool is_goal, bool is_last) {
  if ((lemma.kind == Lemma::Kind::Search) != is_last) return "the search must come last";
  if (lemma.kind != Lemma::Kind::Cluster && !is_goal) return "its first part is not the goal";
  if (is_last) return nullptr;
  if (!lemma.lts->is_deterministic()) return "it is not deterministic";
  if (!is_goal && lemma.lts->has_error()) return "it has an ERROR, but is no goal";
  return nullptr;
}

/// Invariants show only that ERROR is not reached. So the lemma must be a goal's, and must refuse nothing.
bool may_rest_on_data(const lts::Proof& proof, std::size_t index, const lts::Network& network) {
  const Lemma& lemma = proof[index];
  if (lemma.kind == Lemma::Kind::Cluster) return false;
  if (lemma.lts && lemma.lts->edge_count() != lemma.lts->state_count() * lemma.lts->alphabet().size()) return false;
  return std::ranges::any_of(lemma.parts, [&](std::uint32_t part) {
    return proof[part].kind == Lemma::Kind::Component && network.components[proof[part].component].guarded;
  });
}

}  // namespace

SharedLts as_constraint(const lts::Component& component) {
  return component.lts->has_error() ? lts::share(stopping_at_error(*component.lts)) : component.lts;
}

bool PremiseChecker::holds(const Lemma& lemma, const std::vector<SharedLts>& parts) {
  std::vector<const Lts*> searched = pointers(parts);
  if (!lemma.lts) return !lts::find_error(searched, budget_);
  const Alphabet known = alphabet_of(parts);
  searched.push_back(lemma.lts.get());
  Shape shape(searched, lts::unite(known, lemma.lts->alphabet()));
  if (const auto found = known_.find(shape); found != known_.end()) return found->second;

  // Actions that only the lemma knows may be taken by the rest of the system at any time.
  const Lts outside = lts::always_offering(lts::subtract(lemma.lts->alphabet(), known));
  searched.back() = &outside;
  const lts::Product product(std::move(searched));
  const Watched space(product, *lemma.lts);
  lts::Search search(space, {.error = true});
  search.run(budget_);
  return known_[std::move(shape)] = !search.error();
}

std::optional<std::string> flaw_in_structure(const lts::Proof& proof, const lts::Network& network) {
  if (proof.size() < 2 || proof.front().kind != Lemma::Kind::Component || !proof.front().lts ||
      proof.back().kind != Lemma::Kind::Search) {
    return "it does not lead from the checked component to a search";
  }
  std::vector<bool> is_goal(proof.size()), is_used(proof.size());
  is_goal.front() = true;
  for (std::size_t index = 1; index < proof.size(); ++index) {
    const Lemma& lemma = proof[index];
    const auto flaw = [&](std::string_view why) { return fmt::format("lemma {}: {}", index, why); };
    if (lemma.kind == Lemma::Kind::Component) {
      if (!lemma.lts) continue;  // It has left the model, and whatever rests on it will not be used.
      if (network.components[lemma.component].is_property) return flaw("a property constrains nothing");
      if (lemma.component == proof.front().component) return flaw("the checked component cannot support itself");
      continue;
    }
    if (lemma.parts.empty()) return flaw("it has no parts");
    for (const std::uint32_t part : lemma.parts) {
      if (part >= index) return flaw("it rests on itself or on a later lemma");
      if (is_used[part]) return flaw(fmt::format("lemma {} is used twice", part));
      if (is_goal[part] && part != lemma.parts.front()) return flaw("a goal cannot serve as its own support");
      is_used[part] = true;
    }
    is_goal[index] = is_goal[lemma.parts.front()];
    if (const char* why = misfit(lemma, is_goal[index], index + 1 == proof.size())) return flaw(why);
  }
  return std::nullopt;
}

std::optional<std::string> flaw_in_hiding(const lts::Proof& proof, const lts::Network& network) {
  // How many of the lemmas that are not yet replaced know each action.
  boost::unordered_flat_map<ActionId, int> knowers;
  const auto count = [&](const Lemma& lemma, int change) {
    for (const ActionId action : lemma.lts->alphabet()) knowers[action] += change;
  };
  for (const Lemma& lemma : proof) {
    if (lemma.kind == Lemma::Kind::Component) count(lemma, 1);
  }
  for (std::size_t index = 0; index + 1 < proof.size(); ++index) {
    const Lemma& lemma = proof[index];
    if (lemma.kind == Lemma::Kind::Component) continue;
    for (const std::uint32_t part : lemma.parts) count(proof[part], -1);
    for (const std::uint32_t part : lemma.parts) {
      for (const ActionId action : lts::subtract(proof[part].lts->alphabet(), lemma.lts->alphabet())) {
        if (lemma.kind != Lemma::Kind::Cluster || knowers[action] == 0) continue;
        return fmt::format("lemma {}: it hides {}, which is known outside", index, network.actions->name(action));
      }
    }
    count(lemma, 1);
  }
  return std::nullopt;
}

std::optional<std::string> flaw_in(const lts::Proof& proof, const lts::Network& network, PremiseChecker& premises,
                                   solver::Queries* queries) {
  if (auto flaw = flaw_in_structure(proof, network)) return flaw;
  if (auto flaw = flaw_in_hiding(proof, network)) return flaw;
  for (std::size_t index = 0; index < proof.size(); ++index) {
    const Lemma& lemma = proof[index];
    std::vector<SharedLts> parts;
    parts.reserve(lemma.parts.size());
    for (const std::uint32_t part : lemma.parts) parts.push_back(proof[part].lts);
    if (lemma.kind == Lemma::Kind::Component || premises.holds(lemma, parts)) continue;
    if (queries != nullptr && may_rest_on_data(proof, index, network)) {
      std::vector<const Lemma*> lemmas;
      lemmas.reserve(lemma.parts.size());
      for (const std::uint32_t part : lemma.parts) lemmas.push_back(&proof[part]);
      const auto flaw = DataPremise(lemma, lemmas, network, premises.budget()).flaw_in(lemma.invariants, *queries);
      if (!flaw) continue;
      return fmt::format("lemma {}: {}", index, *flaw);
    }
    return fmt::format("lemma {}: {}", index,
                       lemma.kind == Lemma::Kind::Search ? "its parts can reach ERROR"
                       : lemma.kind == Lemma::Kind::Assumption
                           ? "its parts can reach ERROR although the assumption is kept"
                           : "its parts have a trace that it lacks");
  }
  return std::nullopt;
}

}  // namespace proviso::agreason
