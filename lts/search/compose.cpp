#include "lts/search/compose.hpp"

#include <algorithm>
#include <numeric>

#include <boost/unordered/unordered_flat_set.hpp>

#include "lts/guarded/lowering.hpp"
#include "lts/search/product.hpp"

namespace proviso::lts {
namespace {

Lts build_lts(const Product& product, const Alphabet& kept, Budget& budget) {
  Search search(product, {.graph = true});
  search.run(budget);
  const auto count = static_cast<StateId>(search.progress().states);
  std::vector<Transition> transitions = search.take_transitions();
  budget.charge(3 * transitions.size());
  const AlphabetIndex position(kept);
  std::vector<bool> is_end(count, true);
  for (Transition& transition : transitions) {
    is_end[transition.source] = false;
    if (position[transition.action] == 0) transition.action = tau;
  }
  StateId end = no_state;
  for (StateId state = 0; state < count; ++state) {
    is_end[state] = is_end[state] && product.is_end(search.state(state));
    if (is_end[state] && end == no_state) end = state;
  }
  for (Transition& transition : transitions) {
    if (end != no_state && transition.target != error_state && is_end[transition.target]) transition.target = end;
  }
  return lts_from(std::move(transitions), count, 0, end, kept);
}

Lts build_lts(const Network& sealed, const Alphabet& kept, Budget& budget) {
  const Product product(sealed);
  budget.charge(product.setup_work());
  return build_lts(product, kept, budget);
}

/// The network's one LTS, if composing would change no more than its labels.
const Lts* only_lts(const Network& network) {
  const bool is_alone = network.components.size() == 1 && !network.priority;
  return is_alone && network.components.front().lts->end() != 0 ? network.components.front().lts.get() : nullptr;
}

/// A product that yields each transition of the finished LTS once. Hiding can make two steps equal, and so can
/// two ways into ERROR.
class DistinctSteps {
 public:
  DistinctSteps(const Product& product, const Network& network)
      : product_(product), silent_(network.actions->size()), width_(product.initial().size()) {
    for (const ActionId action : network.all_actions()) {
      silent_[action] = network.is_silent(action);
      has_silent_ |= silent_[action];
    }
    silent_[tau] = true;
    for (const Component& component : network.components) has_silent_ |= component.lts->has_tau();
  }

  [[nodiscard]] std::vector<Chunk> initial() const { return product_.initial(); }
  [[nodiscard]] bool commutes() const { return product_.commutes() && !has_silent_; }
  [[nodiscard]] bool is_end(const Chunk* state) const { return product_.is_end(state); }

  void expand(const Chunk* state, Successors& out) const {
    const std::size_t first = out.count;
    product_.expand(state, out);
    if (out.faults.size() > 1) merge_faults(out.faults);
    if (!has_silent_) return;
    if (out.count - first > few_steps) return merge_many_silent_steps(first, out);
    merge_silent_steps(first, out);
  }

 private:
  /// Up to here, comparing in pairs is quicker than a hash table.
  static constexpr std::size_t few_steps = 128;

  void merge_faults(std::vector<Fault>& faults) const {
    for (Fault& fault : faults) fault.action = silent_[fault.action] ? tau : fault.action;
    std::ranges::sort(faults, {}, &Fault::action);
    faults.erase(std::ranges::unique(faults, {}, &Fault::action).begin(), faults.end());
  }

  void merge_silent_steps(std::size_t first, Successors& out) const {
    std::uint64_t seen = 0;  // A one-word Bloom filter spares most of the comparisons.
    out.filter(first, [&](std::size_t index) {
      if (!silent_[out.actions[index]]) return true;
      const Chunk* const target = out.state(index);
      const auto bit =
          std::uint64_t{1} << (std::accumulate(target, target + width_, Chunk{0}) * 0x9E3779B97F4A7C15 >> 58U);
      if ((std::exchange(seen, seen | bit) & bit) == 0) return true;
      for (std::size_t kept = first; kept < out.count; ++kept) {
        if (silent_[out.actions[kept]] && std::equal(target, target + width_, out.state(kept))) return false;
      }
      return true;
    });
  }

  void merge_many_silent_steps(std::size_t first, Successors& out) const {
    boost::unordered_flat_set<std::string_view, std::hash<std::string_view>> targets;
    std::vector<bool> is_kept(out.count - first);
    for (std::size_t index = first; index < out.count; ++index) {
      const std::string_view target(reinterpret_cast<const char*>(out.state(index)), width_ * sizeof(Chunk));
      is_kept[index - first] = !silent_[out.actions[index]] || targets.insert(target).second;
    }
    out.filter(first, [&](std::size_t index) -> bool { return is_kept[index - first]; });
  }

  const Product& product_;
  std::vector<bool> silent_;
  std::size_t width_;
  bool has_silent_ = false;
};

}  // namespace

Lts compose(const Network& network, Budget& budget) {
  guarded::require_finite(network, "be composed into one LTS");
  if (const Lts* lts = only_lts(network)) return restrict_to(*lts, network.visible_actions());
  const Network sealed = seal_scopes(network, budget);
  return build_lts(sealed, network.visible_actions(), budget);
}

Lts compose(std::vector<const Lts*> parts, const Alphabet& kept, Budget& budget) {
  return build_lts(Product(std::move(parts), budget), kept, budget);
}

void measure(const Network& network, Budget& budget, Progress& size) {
  guarded::require_finite(network, "count its states");
  if (const Lts* lts = only_lts(network); lts != nullptr && lts->alphabet() == network.visible_actions()) {
    size = {lts->state_count(), lts->edge_count()};
    return;
  }
  const Network sealed = seal_scopes(network, budget);
  if (sealed.can_end() || sealed.components.size() == 1) {  // Merging the ended states can merge transitions too.
    const Lts lts = compose(sealed, budget);
    size = {lts.state_count(), lts.edge_count()};
    return;
  }
  const Product product(sealed);
  const DistinctSteps space(product, sealed);
  Search search(space, {});
  const auto stop = run_until_stopped([&] { search.run(budget); });
  size = search.progress();
  if (stop) throw Stopped(*stop);
}

Network seal_scopes(const Network& network, Budget& budget) {
  Network sealed = network;
  sealed.scopes.clear();
  for (const Scope& scope : network.scopes) {
    Network inner{.actions = network.actions, .hidden = scope.hidden};
    for (ComponentId id = scope.first; id < scope.last; ++id) {
      if (sealed.components[id].lts) inner.components.push_back(std::exchange(sealed.components[id], {}));
    }
    guarded::require_finite(inner, "tell when " + scope.name + " has ended");
    sealed.components[scope.first] = {scope.name, share(build_lts(inner, inner.all_actions(), budget))};
  }
  std::erase_if(sealed.components, [](const Component& component) { return !component.lts; });
  return sealed;
}

void make_nestable(Network& network, Budget& budget) {
  if (network.priority) {
    network = {network.name, network.actions, {{network.name, share(compose(network, budget))}}};
  } else if (!network.hidden.empty()) {
    network.close_hiding();
  }
}

}  // namespace proviso::lts
