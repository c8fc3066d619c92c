#pragma once
#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "lts/search/chunk_array.hpp"

namespace proviso::lts {

/// The exact set of visited states, numbered in the order of their arrival, so that it is the search queue too.
///
/// An open-addressed index lies beside the list of states. A state of one chunk is its own entry, and costs one
/// cache miss; otherwise an entry is a part of the hash and the state's number. States come in batches, whose misses
/// overlap. Threads may insert at once; the table grows only while none does.
class StateTable {
 public:
  /// One thread's working space.
  struct Inserter {
    bool concurrent = false;
    /// The number of each state of the last batch, in a numbering table.
    std::vector<std::uint64_t> numbers;
    std::vector<std::uint64_t> hashes, slots;
    std::vector<std::uint32_t> open, deferred;
    /// The places in the last batch of the `added` states that were new. These have their numbers in any table.
    std::vector<std::uint32_t> fresh;
    std::size_t added = 0;
  };

  /// A `numbering` table can tell the number of a state that it already holds.
  StateTable(std::span<const Chunk> initial, bool numbering);

  [[nodiscard]] std::size_t size() const { return size_.load(std::memory_order_relaxed); }
  [[nodiscard]] const Chunk* operator[](std::size_t number) const { return states_.data() + number * width_; }

  /// Adds those of `count` states that are new. Returns false, and does nothing, if there may be too little room.
  [[nodiscard]] bool try_insert(const Chunk* batch, std::size_t count, Inserter& inserter);

  /// How many states fit before the table must grow.
  [[nodiscard]] std::size_t room() const { return room_; }

  /// Makes room for `more` states. Throws std::bad_alloc.
  void make_room(std::size_t more, unsigned threads);

 private:
  void grow_index(std::size_t needed, unsigned threads);
  void reindex(std::size_t first, std::size_t last, bool concurrent);
  [[nodiscard]] std::size_t insert_keys(const Chunk* batch, std::size_t count, Inserter& inserter);
  template <std::size_t Width>
  [[nodiscard]] std::size_t insert_numbered(const Chunk* batch, std::size_t count, Inserter& inserter);
  [[nodiscard]] std::size_t home(std::uint64_t hash) const;
  [[nodiscard]] std::size_t after(std::size_t slot) const { return slot + 1 == slot_count_ ? 0 : slot + 1; }

  std::size_t width_;
  bool holds_keys_;
  /// Keys are stored xor this, the initial state. Its key is then zero, like an empty slot, and is found at once.
  Chunk origin_;
  ChunkArray states_, index_;
  std::size_t slot_count_ = 0;
  std::size_t index_room_ = 0;
  std::size_t room_ = 0;
  alignas(64) std::atomic<std::size_t> size_ = 1;
  /// The size, and the batches under way.
  std::atomic<std::size_t> promised_ = 1;
};

}  // namespace proviso::lts
