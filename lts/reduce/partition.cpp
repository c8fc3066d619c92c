#include "lts/reduce/partition.hpp"

#include <algorithm>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include "lts/base/buckets.hpp"

namespace proviso::lts {
namespace {

/// Signature refinement (Blom and Orzan), in which only states whose successors changed block are looked at again,
/// and the largest part of a split block keeps its number, so that each state changes block at most log n times.
class Refiner {
 public:
  Refiner(const Lts& lts, bool branching, Partition start, Budget& budget)
      : lts_(lts),
        branching_(branching),
        budget_(budget),
        predecessors_(lts.state_count(),
                      [&](const auto& put) {
                        for (StateId state = 0; state < lts.state_count(); ++state) {
                          for (const Edge& edge : lts.edges(state)) {
                            if (edge.target != error_state) put(edge.target, Edge{edge.action, state});
                          }
                        }
                      }),
        block_(std::move(start.block)),
        members_(lts.state_count()),
        place_(lts.state_count()),
        group_(lts.state_count()),
        blocks_(std::max<StateId>(start.count, 1)) {
    block_.resize(lts.state_count());
    for (const StateId id : block_) ++blocks_[id].last;
    for (StateId place = 0; Block& block : blocks_) {
      block.first = block.dirty = place;
      place += std::exchange(block.last, place);
    }
    for (StateId state = 0; state < block_.size(); ++state) put_at(state, blocks_[block_[state]].last++);
    for (StateId id = 0; id < blocks_.size(); ++id) {
      if (blocks_[id].last - blocks_[id].first > 1 || blocks_.size() == 1) waiting_.push_back(id);
    }
  }

  Partition run() {
    // Whole rounds: a block that is refined as soon as one state is dirty is refined far more often.
    while (!waiting_.empty()) {
      for (const StateId block : std::exchange(waiting_, {})) refine(block);
      for (const StateId state : std::exchange(moved_, {})) {
        if (branching_) mark(state);
        for (const Edge& edge : predecessors_[state]) mark(edge.target);
        budget_.charge(1 + predecessors_[state].size());
      }
    }
    return {std::move(block_), static_cast<StateId>(blocks_.size())};
  }

 private:
  /// members_ from `first` to `dirty` are known to have `signature`; from there to `last` they may have changed.
  struct Block {
    StateId first, dirty, last;
    std::vector<std::uint64_t> signature;
  };
  struct Group {
    std::size_t first, last;  // Its signature, in signatures_.
    StateId size = 0;
    StateId same_hash = no_state;
  };

  [[nodiscard]] bool is_dirty(StateId state) const { return place_[state] >= blocks_[block_[state]].dirty; }

  void put_at(StateId state, StateId place) {
    members_[place] = state;
    place_[state] = place;
  }

  void make_dirty(StateId state) {
    Block& block = blocks_[block_[state]];
    put_at(members_[--block.dirty], place_[state]);
    put_at(state, block.dirty);
  }

  void mark(StateId state) {
    const Block& block = blocks_[block_[state]];
    if (is_dirty(state) || block.last - block.first == 1) return;
    if (block.dirty == block.last) waiting_.push_back(block_[state]);
    make_dirty(state);
  }

  /// A state inherits the signature of what it reaches by tau within its block, and so its changes too.
  void spread_along_inert_steps(StateId id) {
    for (StateId place = blocks_[id].last; place-- > blocks_[id].dirty;) {
      for (const Edge& edge : predecessors_[members_[place]]) {
        if (edge.action == tau && block_[edge.target] == id && !is_dirty(edge.target)) make_dirty(edge.target);
      }
    }
  }

  /// The group whose signature is the tail of signatures_ from `first`.
  StateId group_of_tail(std::size_t first) {
    const auto tail = signatures_.begin() + first;
    if (!std::is_sorted(tail, signatures_.end())) std::sort(tail, signatures_.end());
    signatures_.erase(std::unique(tail, signatures_.end()), signatures_.end());
    budget_.charge(4 + signatures_.size() - first);
    const std::uint64_t hash = hash_of_signature(std::span(signatures_).subspan(first));
    StateId& head = by_hash_.try_emplace(hash, no_state).first->second;
    for (StateId id = head; id != no_state; id = groups_[id].same_hash) {
      if (std::equal(tail, signatures_.end(), signatures_.begin() + groups_[id].first,
                     signatures_.begin() + groups_[id].last)) {
        signatures_.resize(first);
        return id;
      }
    }
    groups_.push_back({first, signatures_.size(), 0, head});
    return head = groups_.size() - 1;
  }

  StateId group_of_state(StateId state) {
    const std::size_t first = signatures_.size();
    StateId inherited = no_state;
    for (const Edge& edge : lts_.edges(state)) {
      const StateId target = edge.target == error_state ? error_state : block_[edge.target];
      if (!branching_ || edge.action != tau || target != block_[state]) {
        signatures_.push_back(signature_entry(edge.action, target));
      } else if (const StateId id = is_dirty(edge.target) ? group_[edge.target] : 0;
                 id != std::exchange(inherited, id)) {
        for (std::size_t i = groups_[id].first; i < groups_[id].last; ++i) signatures_.push_back(signatures_[i]);
      }
    }
    return group_of_tail(first);
  }

  void refine(StateId id) {
    if (branching_) spread_along_inert_steps(id);
    const StateId first = blocks_[id].first, dirty = blocks_[id].dirty, last = blocks_[id].last;
    dirty_.assign(members_.begin() + dirty, members_.begin() + last);
    if (branching_) std::ranges::sort(dirty_);
    groups_.clear();
    if (by_hash_.size() > 64) by_hash_ = decltype(by_hash_)();  // Clearing takes as long as the table once was large.
    by_hash_.clear();
    signatures_ = blocks_[id].signature;
    groups_[group_of_tail(0)].size = dirty - first;
    for (const StateId state : dirty_) {
      group_[state] = group_of_state(state);
      ++groups_[group_[state]].size;
    }
    split(id);
  }

  void split(StateId id) {
    const auto largest = static_cast<StateId>(std::ranges::max_element(groups_, {}, &Group::size) - groups_.begin());
    std::vector<StateId> next;
    next.reserve(groups_.size());
    for (StateId place = blocks_[id].first; const Group& group : groups_) {
      next.push_back(next.empty() ? blocks_[id].dirty : place);
      place += group.size;
    }
    for (const StateId state : dirty_) put_at(state, next[group_[state]]++);
    for (StateId index = 0; index < groups_.size(); ++index) {
      const Group& group = groups_[index];
      if (group.size == 0) continue;
      Block block{next[index] - group.size, next[index], next[index]};
      if (group.size > 1) block.signature.assign(signatures_.begin() + group.first, signatures_.begin() + group.last);
      if (index == largest) {
        blocks_[id] = std::move(block);
        continue;
      }
      for (StateId place = block.first; place < block.last; ++place) {
        block_[members_[place]] = blocks_.size();
        moved_.push_back(members_[place]);
      }
      blocks_.push_back(std::move(block));
    }
  }

  const Lts& lts_;
  bool branching_;
  Budget& budget_;
  Buckets<Edge> predecessors_;
  std::vector<StateId> block_, members_, place_, group_;
  std::vector<Block> blocks_;
  std::vector<StateId> waiting_, moved_, dirty_;
  std::vector<Group> groups_;
  std::vector<std::uint64_t> signatures_;
  boost::unordered_flat_map<std::uint64_t, StateId> by_hash_;
};

}  // namespace

std::vector<bool> shares_block(const Partition& partition) {
  std::vector<std::uint8_t> sizes(partition.count);  // Counted up to 2.
  for (const StateId block : partition.block) sizes[block] += sizes[block] < 2 ? 1 : 0;
  std::vector<bool> shares(partition.block.size());
  for (std::size_t state = 0; state < shares.size(); ++state) shares[state] = sizes[partition.block[state]] > 1;
  return shares;
}

Partition strong_partition(const Lts& lts, Budget& budget, Partition start) {
  return Refiner(lts, false, std::move(start), budget).run();
}

Partition branching_partition(const Lts& lts, Budget& budget, Partition start) {
  return Refiner(lts, true, std::move(start), budget).run();
}

}  // namespace proviso::lts
