#include "agreason/clustering.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <queue>

#include "agreason/sync_graph.hpp"

namespace proviso::agreason {
namespace {

/// Growth is the states of a merged cluster over those of its two parts together. Up to here a merge counts as free:
/// it is taken at once, whatever its size.
constexpr double free_growth = 1.1;
/// The work allowed to a merge, for each edge of its parts and each unit of the growth expected of it.
constexpr Work work_per_edge = 200;
constexpr Work least_allowance = 1 << 16;
/// An action that many clusters know would pair them all; each is offered only this many of them.
constexpr std::size_t most_partners_by_action = 8;

class Clustering {
 public:
  Clustering(const std::vector<LemmaId>& goal_first, Work effort, Lemmas& lemmas, Reducer& reducer, Budget& budget)
      : effort_(effort),
        lemmas_(lemmas),
        reducer_(reducer),
        budget_(budget),
        graph_(lemmas, goal_first),
        goal_(goal_first.front()) {
    for (const LemmaId id : goal_first) live_.emplace(id, Live{live_.size(), {}});
  }

  std::vector<LemmaId> run() {
    for (const LemmaId id : in_order()) reduce_alone(id);
    for (const LemmaId id : in_order()) offer_merges(id, {});
    // The bare goal is no M1 worth the name, so then two more are left: one to join it, and one to assume.
    while (live_.size() > (goal_is_merged_ ? 2U : 3U) && !queue_.empty() && !lemmas_.lts(goal_).has_tau()) {
      Merge merge = queue_.top();
      queue_.pop();
      if (!live_.contains(merge.first) || !live_.contains(merge.second)) continue;
      if (!merge.result) {
        if (merge.growth > free_growth && allowance(merge) > std::max(effort_, allowance(merge, 2))) break;
        if (!try_out(merge)) continue;
      }
      const std::size_t edges = merge.result->edge_count();
      if (merge.growth > free_growth && edges > effort_ / 16) break;
      // This last step of the proof is the cut to learn.
      if (merge.first == goal_ && !merge.result->has_error()) return {goal_, merge.second};
      replace({merge.first, merge.second}, merge.result);
    }
    return in_order();
  }

 private:
  struct Live {
    std::size_t rank;
    /// The growth last seen in merging it with each neighbour.
    boost::unordered_flat_map<LemmaId, double> growth;
  };

  struct Merge {
    /// Measured if there is a result, and otherwise a guess.
    double growth;
    int size_class;
    /// The actions that the merge leaves visible, less those of its larger part.
    std::ptrdiff_t widening;
    std::pair<std::size_t, std::size_t> ranks;
    LemmaId first, second;
    SharedLts result;

    bool operator<(const Merge& other) const {
      return std::tie(growth, size_class, widening, ranks) >
             std::tie(other.growth, other.size_class, other.widening, other.ranks);
    }
  };

  [[nodiscard]] std::vector<LemmaId> in_order() const {
    std::vector<LemmaId> ids;
    ids.reserve(live_.size());
    for (const auto& entry : live_) ids.push_back(entry.first);
    std::ranges::sort(ids, {}, [&](LemmaId id) { return live_.at(id).rank; });
    return ids;
  }

  [[nodiscard]] Work size_of(LemmaId id) const { return lemmas_.lts(id).edge_count() + lemmas_.lts(id).state_count(); }

  [[nodiscard]] Work allowance(const Merge& merge, double growth) const {
    return static_cast<Work>(
        growth * static_cast<double>(least_allowance + work_per_edge * (size_of(merge.first) + size_of(merge.second))));
  }
  [[nodiscard]] Work allowance(const Merge& merge) const { return allowance(merge, merge.growth); }

  [[nodiscard]] bool is_known_outside(ActionId action, const std::vector<LemmaId>& parts) const {
    return std::ranges::any_of(graph_.knowing(action), [&](LemmaId id) { return !std::ranges::contains(parts, id); });
  }

  [[nodiscard]] SharedLts reduce(const std::vector<LemmaId>& parts, Work allowed) {
    const std::vector<SharedLts> ltss = lemmas_.ltss(parts);
    Alphabet kept = alphabet_of(ltss);
    std::erase_if(kept, [&](ActionId action) { return !is_known_outside(action, parts); });
    return reducer_.reduce(ltss, kept, parts.front() == goal_, allowed);
  }

  void reduce_alone(LemmaId id) {
    const Lts& lts = lemmas_.lts(id);
    const auto is_shared = [&](ActionId action) { return graph_.knowing(action).size() > 1; };
    if (lts.is_deterministic() && std::ranges::all_of(lts.alphabet(), is_shared)) return;
    const SharedLts result = reduce({id}, least_allowance + work_per_edge * size_of(id));
    if (result && result->state_count() <= 2 * lts.state_count() && (id != goal_ || result->has_error()))
      replace({id}, result);
  }

  /// Returns true if the merge is as good as was guessed. Otherwise it goes back into the queue.
  bool try_out(Merge& merge) {
    merge.result = reduce({merge.first, merge.second}, allowance(merge));
    const double guess = merge.growth;
    const double states = lemmas_.lts(merge.first).state_count() + lemmas_.lts(merge.second).state_count();
    merge.growth = merge.result ? std::max(free_growth, merge.result->state_count() / states) : 2 * guess;
    live_[merge.first].growth[merge.second] = live_[merge.second].growth[merge.first] = merge.growth;
    if (merge.growth <= guess) return true;
    queue_.push(merge);
    return false;
  }

  void replace(const std::vector<LemmaId>& parts, const SharedLts& result) {
    const LemmaId cluster = lemmas_.add({Lemma::Kind::Cluster, result, 0, parts});
    // A hub that takes in a small neighbour stands to its other neighbours much as before. Without this guess it
    // would try them all again after each merge.
    boost::unordered_flat_map<LemmaId, double> guesses;
    const auto [small, large] =
        std::minmax(parts.front(), parts.back(), [&](LemmaId a, LemmaId b) { return size_of(a) < size_of(b); });
    if (size_of(large) > 4 * size_of(small)) {
      guesses = std::move(live_[large].growth);
      for (const ActionId action : lemmas_.lts(small).alphabet()) {
        for (const LemmaId near : partners(action)) guesses.erase(near);
      }
    }
    const std::size_t rank = live_[parts.front()].rank;
    for (const LemmaId part : parts) {
      graph_.remove(part);
      live_.erase(part);
    }
    graph_.add(cluster);
    live_[cluster] = {rank, guesses};
    if (parts.front() == goal_) {
      goal_ = cluster;
      goal_is_merged_ |= parts.size() > 1;
    }
    if (parts.size() > 1) offer_merges(cluster, guesses, true);
  }

  [[nodiscard]] std::span<const LemmaId> partners(ActionId action) const {
    const auto knowing = graph_.knowing(action);
    return knowing.first(std::min(knowing.size(), most_partners_by_action));
  }

  void offer_merges(LemmaId id, const boost::unordered_flat_map<LemmaId, double>& guesses, bool is_new = false) {
    struct Overlap {
      std::ptrdiff_t shared = 0, hidden = 0;
    };
    std::map<LemmaId, Overlap> overlaps;
    const Alphabet& alphabet = lemmas_.lts(id).alphabet();
    for (const ActionId action : alphabet) {
      for (const LemmaId other : partners(action)) {
        if (other == id || (!is_new && live_[other].rank > live_[id].rank)) continue;
        ++overlaps[other].shared;
        overlaps[other].hidden += graph_.knowing(action).size() == 2 ? 1 : 0;
      }
    }
    budget_.charge(8 * alphabet.size() + 32 * overlaps.size());
    for (const auto& [other, overlap] : overlaps) {
      const auto guess = guesses.find(other);
      const bool leads = live_[id].rank < live_[other].rank;
      const std::ptrdiff_t smaller = std::min(alphabet.size(), lemmas_.lts(other).alphabet().size());
      queue_.push({guess == guesses.end() ? free_growth : guess->second,
                   static_cast<int>(std::bit_width(size_of(id) + size_of(other))),
                   smaller - overlap.shared - overlap.hidden, std::minmax(live_[id].rank, live_[other].rank),
                   leads ? id : other, leads ? other : id, nullptr});
    }
  }

  Work effort_;
  Lemmas& lemmas_;
  Reducer& reducer_;
  Budget& budget_;
  SyncGraph graph_;
  /// It has rank 0, so it is the first part of any merge.
  LemmaId goal_;
  bool goal_is_merged_ = false;
  boost::unordered_flat_map<LemmaId, Live> live_;
  std::priority_queue<Merge> queue_;
};

}  // namespace

std::vector<LemmaId> merge_clusters(const std::vector<LemmaId>& goal_first, Work effort, Lemmas& lemmas,
                                    Reducer& reducer, Budget& budget) {
  return Clustering(goal_first, effort, lemmas, reducer, budget).run();
}

}  // namespace proviso::agreason
