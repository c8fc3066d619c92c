#include "lts/reduce/weak_rounds.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace proviso::lts {
namespace {

/// A sorted set for each state, built in the order of the states. Along a chain of taus, equal sets are stored once.
template <class Member>
class SetByState {
 public:
  void clear() {
    rows_.clear();
    members_.clear();
    open_ = 0;
  }
  void add(Member member) { members_.push_back(member); }
  void add_those_of(StateId earlier) {
    inherited_ = earlier;
    for (std::uint32_t i = rows_[earlier].first; i < rows_[earlier].last; ++i) members_.push_back(members_[i]);
  }
  void close_state() {
    std::sort(members_.begin() + open_, members_.end());
    members_.erase(std::unique(members_.begin() + open_, members_.end()), members_.end());
    // It includes what it has inherited, so the sizes tell whether that is all.
    const StateId earlier = std::exchange(inherited_, no_state);
    if (earlier != no_state && (*this)[earlier].size() == members_.size() - open_) {
      members_.resize(open_);
      return rows_.push_back(rows_[earlier]);
    }
    rows_.push_back({open_, static_cast<std::uint32_t>(members_.size())});
    open_ = members_.size();
  }

  [[nodiscard]] std::size_t stored() const { return members_.size(); }
  [[nodiscard]] std::span<const Member> operator[](StateId state) const {
    return {members_.data() + rows_[state].first, members_.data() + rows_[state].last};
  }

 private:
  struct Row {
    std::uint32_t first, last;
  };

  std::vector<Row> rows_;
  std::vector<Member> members_;
  /// Where the set that is being built starts, and a state whose set it includes.
  std::uint32_t open_ = 0;
  StateId inherited_ = no_state;
};

class RoundRefiner {
 public:
  RoundRefiner(const Lts& lts, Budget& budget)
      : lts_(lts), budget_(budget), partition_{std::vector<StateId>(lts.state_count()), 1} {}

  WeakRounds run() {
    StateId undecided = find_undecided();
    for (bool is_first = true; undecided != 0; is_first = false) {
      allowance_ = std::min<Work>(most_work * size_, std::numeric_limits<std::int32_t>::max());
      signatures_.clear();
      if (!find_silent_reach() || !find_signatures()) break;
      const StateId blocks_before = partition_.count;
      split();
      if (partition_.count == blocks_before) return {std::move(partition_), true};
      const StateId undecided_before = std::exchange(undecided, find_undecided());
      if (!is_first && partition_.count / 2 < blocks_before && undecided > undecided_before / 2) break;
    }
    return {std::move(partition_), undecided == 0};
  }

 private:
  /// States are taken this far ahead, so that their cache misses overlap.
  static constexpr StateId lookahead = 16;
  /// In one round, for each state and edge.
  static constexpr Work most_work = 64, most_stored = 8;

  /// A dense closure under tau makes signatures quadratic. The round is then dropped.
  [[nodiscard]] bool afford(std::size_t members) {
    budget_.charge(members);
    if (members > allowance_ || silent_reach_.stored() + signatures_.stored() > most_stored * size_) return false;
    allowance_ -= members;
    return true;
  }

  /// Marks the states that share their block, and counts them.
  StateId find_undecided() {
    is_undecided_ = shares_block(partition_);
    return std::count(is_undecided_.begin(), is_undecided_.end(), true);
  }

  [[nodiscard]] bool find_silent_reach() {
    silent_reach_.clear();
    for (StateId state = 0; state < lts_.state_count(); ++state) {
      silent_reach_.add(partition_.block[state]);
      for (const auto [action, target] : lts_.edges(state)) {
        if (action != tau) break;
        if (target == error_state) {
          silent_reach_.add(error_state);
          continue;
        }
        if (!afford(silent_reach_[target].size())) return false;
        silent_reach_.add_those_of(target);
      }
      silent_reach_.close_state();
    }
    return true;
  }

  /// Those of the undecided states, and of what they reach silently.
  [[nodiscard]] bool find_signatures() {
    std::vector<bool> is_needed = is_undecided_;
    for (StateId state = lts_.state_count(); state-- > 0;) {
      for (const Edge& edge : is_needed[state] ? lts_.edges(state) : std::span<const Edge>()) {
        if (edge.action != tau || edge.target == error_state) break;
        is_needed[edge.target] = true;
      }
    }
    for (StateId state = 0; state < lts_.state_count(); ++state) {
      if (const StateId later = state + lookahead; later < lts_.state_count() && is_needed[later]) {
        for (const Edge& edge : lts_.edges(later)) {
          if (edge.target != error_state) __builtin_prefetch(silent_reach_[edge.target].data());
        }
      }
      if (is_needed[state] && !add_signature(state)) return false;
      signatures_.close_state();
    }
    return true;
  }

  [[nodiscard]] bool add_signature(StateId state) {
    signatures_.add(signature_entry(tau, partition_.block[state]));
    for (const auto [action, target] : lts_.edges(state)) {
      if (target == error_state) {
        signatures_.add(signature_entry(action, error_state));
      } else if (action == tau) {
        if (!afford(signatures_[target].size())) return false;
        signatures_.add_those_of(target);
      } else {
        if (!afford(silent_reach_[target].size())) return false;
        for (const StateId block : silent_reach_[target]) signatures_.add(signature_entry(action, block));
      }
    }
    return true;
  }

  void split() {
    std::vector<StateId> undecided;
    std::vector<std::uint32_t> hashes;
    for (StateId state = 0; state < lts_.state_count(); ++state) {
      if (!is_undecided_[state]) continue;
      undecided.push_back(state);
      hashes.push_back(hash_of_signature(signatures_[state], partition_.block[state]) >> 32U);
    }
    // An open-addressed table of the first state with each signature.
    struct Slot {
      std::uint32_t hash = 0;
      StateId state = no_state;
    };
    std::vector<Slot> table(std::bit_ceil(undecided.size() + undecided.size() / 2));
    const std::size_t mask = table.size() - 1;
    std::vector<StateId> block = partition_.block;
    std::vector<bool> is_taken(partition_.count);
    for (std::size_t i = 0; i < undecided.size(); ++i) {
      if (i + lookahead < hashes.size()) __builtin_prefetch(&table[hashes[i + lookahead] & mask]);
      const StateId state = undecided[i], old = partition_.block[state];
      budget_.charge(4 + signatures_[state].size());
      const auto matches = [&](const Slot& slot) {
        return slot.hash == hashes[i] && partition_.block[slot.state] == old &&
               std::ranges::equal(signatures_[slot.state], signatures_[state]);
      };
      std::size_t place = hashes[i] & mask;
      while (table[place].state != no_state && !matches(table[place])) place = (place + 1) & mask;
      if (table[place].state != no_state) {
        block[state] = block[table[place].state];
        continue;
      }
      table[place] = {hashes[i], state};
      if (is_taken[old]) block[state] = partition_.count++;
      is_taken[old] = true;
    }
    partition_.block = std::move(block);
  }

  const Lts& lts_;
  Budget& budget_;
  Work size_ = Work{lts_.state_count()} + lts_.edge_count();
  Partition partition_;
  std::vector<bool> is_undecided_;
  /// The blocks that each state reaches silently, and those that it reaches by each action.
  SetByState<StateId> silent_reach_;
  SetByState<std::uint64_t> signatures_;
  Work allowance_ = 0;
};

}  // namespace

WeakRounds refine_in_weak_rounds(const Lts& lts, Budget& budget) { return RoundRefiner(lts, budget).run(); }

}  // namespace proviso::lts
