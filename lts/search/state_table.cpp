#include "lts/search/state_table.hpp"

#include <algorithm>
#include <array>
#include <new>

#include "lts/base/parallel.hpp"

namespace proviso::lts {
namespace {

// A numbered entry is [tag: 23 | claimed: 1 | payload: 40]. The payload is the state's number plus one. A thread
// claims the slots for a whole batch first, so that it can take their numbers in one atomic step.
constexpr unsigned payload_bits = 40;
constexpr std::uint64_t claimed_flag = std::uint64_t{1} << payload_bits;
constexpr std::uint64_t payload_mask = claimed_flag - 1;
constexpr std::uint64_t tag_mask = ~(claimed_flag | payload_mask);

std::uint64_t fold_multiply(std::uint64_t a, std::uint64_t b) {
  const auto product = static_cast<__uint128_t>(a) * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

std::uint64_t hash_chunk(Chunk chunk) { return fold_multiply(chunk, 0x9E3779B97F4A7C15) * 0xD6E8FEB86659FD93; }

std::uint64_t hash_state(const Chunk* state, std::size_t width) {
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < width; ++i) hash = fold_multiply(hash ^ state[i], 0x9E3779B97F4A7C15) + i;
  return hash * 0xD6E8FEB86659FD93;
}

/// The slot depends on the high bits of the hash, so the tag takes the low ones.
std::uint64_t tag_of(std::uint64_t hash) { return (hash << 36U) & tag_mask; }

bool same_state(const Chunk* a, const Chunk* b, std::size_t width) {
  Chunk difference = 0;
  for (std::size_t i = 0; i < width; ++i) difference |= a[i] ^ b[i];
  return difference == 0;
}

Chunk peek(Chunk& slot) { return std::atomic_ref(slot).load(std::memory_order_acquire); }

/// Fills a slot that was seen empty, unless another thread was quicker.
bool claim(Chunk& slot, Chunk entry, bool concurrent) {
  if (concurrent) {
    Chunk empty = 0;
    return std::atomic_ref(slot).compare_exchange_strong(empty, entry, std::memory_order_relaxed);
  }
  slot = entry;
  return true;
}

}  // namespace

StateTable::StateTable(std::span<const Chunk> initial, bool numbering)
    : width_(initial.size()), holds_keys_(width_ == 1 && !numbering), origin_(initial.front()) {
  if (!states_.grow(64 * width_)) throw std::bad_alloc();
  std::ranges::copy(initial, states_.data());
  make_room(1, 1);
}

std::size_t StateTable::home(std::uint64_t hash) const {
  return static_cast<std::size_t>((static_cast<__uint128_t>(hash) * slot_count_) >> 64U);
}

void StateTable::make_room(std::size_t more, unsigned threads) {
  const std::size_t needed = size() + more;
  if (needed > index_room_) grow_index(needed, threads);
  if (needed * width_ > states_.size()) {
    // Pages cost nothing until they are written, but count against the memory limit from the start.
    const std::size_t spare = needed < (1U << 16U) ? 3 * needed : needed / 8;
    if (!states_.grow((needed + spare) * width_) && !states_.grow(needed * width_)) throw std::bad_alloc();
  }
  room_ = std::min(index_room_, states_.size() / width_);
}

void StateTable::grow_index(std::size_t needed, unsigned threads) {
  constexpr std::size_t small_index = 1U << 21U, huge_index = 1U << 26U;
  std::size_t slots = std::max<std::size_t>(slot_count_ + 1, 128);
  // A small index grows fast, to be rebuilt seldom. In a huge one, memory matters more than time.
  const auto room_in = [](std::size_t count) { return count / 10 * (count < huge_index ? 7 : 8); };
  while (room_in(slots) < needed) slots += slots < small_index ? 3 * slots : slots < huge_index ? slots : slots / 4;
  index_room_ = room_in(slots);
  // The index is rebuilt from the list of states, in place. One slot past the end stays empty.
  const std::size_t stale = index_.size();
  while (!index_.grow(slots)) {  // Near the memory limit, a fuller index is better than none.
    slots -= slots / 8;
    index_room_ = slots / 8 * 7;
    if (index_room_ < needed + needed / 16) throw std::bad_alloc();
  }
  slot_count_ = slots - 1;
  const std::size_t count = size();
  const unsigned used = std::clamp<std::size_t>(count >> 15U, 1, threads);
  in_parallel(used, [&](unsigned part) {
    std::fill(index_.data() + stale * part / used, index_.data() + stale * (part + 1) / used, 0);
  });
  in_parallel(used, [&](unsigned part) { reindex(count * part / used, count * (part + 1) / used, used > 1); });
}

void StateTable::reindex(std::size_t first, std::size_t last, bool concurrent) {
  constexpr std::size_t lookahead = 32;
  std::array<std::uint64_t, lookahead> hashes{};
  Chunk* const index = index_.data();
  for (std::size_t next = first; next < last + lookahead; ++next) {
    std::uint64_t& hash = hashes[next % lookahead];
    if (next >= first + lookahead) {
      const std::size_t number = next - lookahead;
      const Chunk entry = holds_keys_ ? *(*this)[number] ^ origin_ : tag_of(hash) | (number + 1);
      for (std::size_t slot = home(hash); peek(index[slot]) != 0 || !claim(index[slot], entry, concurrent);) {
        slot = after(slot);
      }
    }
    if (next < last) {
      hash = holds_keys_ ? hash_chunk(*(*this)[next]) : hash_state((*this)[next], width_);
      __builtin_prefetch(index + home(hash), 1);
    }
  }
}

bool StateTable::try_insert(const Chunk* batch, std::size_t count, Inserter& inserter) {
  if (inserter.hashes.size() < count) {
    for (auto* array : {&inserter.numbers, &inserter.hashes, &inserter.slots}) array->resize(2 * count);
    for (auto* array : {&inserter.open, &inserter.deferred, &inserter.fresh}) array->resize(2 * count);
  }
  const bool fits = promised_.fetch_add(count, std::memory_order_relaxed) + count <= room_;
  std::size_t added = 0;
  if (fits) {
    added = holds_keys_   ? insert_keys(batch, count, inserter)
            : width_ == 1 ? insert_numbered<1>(batch, count, inserter)
            : width_ == 2 ? insert_numbered<2>(batch, count, inserter)
                          : insert_numbered<0>(batch, count, inserter);
  }
  inserter.added = added;
  promised_.fetch_sub(count - added, std::memory_order_relaxed);
  return fits;
}

std::size_t StateTable::insert_keys(const Chunk* batch, std::size_t count, Inserter& inserter) {
  Chunk* const index = index_.data();
  const Chunk origin = origin_;
  std::uint64_t* const slots = inserter.slots.data();
  std::uint32_t* const open = inserter.open.data();
  for (std::size_t i = 0; i < count; ++i) {
    slots[i] = home(hash_chunk(batch[i]));
    __builtin_prefetch(index + slots[i]);
  }
  // Most states are old and at home, or next door. Dropping those without a branch saves most mispredictions.
  std::size_t open_count = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Chunk key = batch[i] ^ origin;
    open[open_count] = i;
    open_count += static_cast<std::size_t>(peek(index[slots[i]]) != key) &
                  static_cast<std::size_t>(peek(index[slots[i] + 1]) != key);
  }
  std::uint32_t* const fresh = inserter.fresh.data();
  std::size_t added = 0;
  for (std::size_t k = 0; k < open_count; ++k) {
    const Chunk key = batch[open[k]] ^ origin;
    for (std::size_t slot = slots[open[k]];;) {
      const Chunk entry = peek(index[slot]);
      if (entry == key) break;
      if (entry != 0) {
        slot = after(slot);
      } else if (claim(index[slot], key, inserter.concurrent)) {
        fresh[added++] = open[k];
        break;
      }
    }
  }
  const std::size_t first = size_.fetch_add(added, std::memory_order_relaxed);
  for (std::size_t k = 0; k < added; ++k) {
    inserter.numbers[fresh[k]] = first + k;
    states_.data()[first + k] = batch[fresh[k]];
  }
  return added;
}

template <std::size_t Width>
std::size_t StateTable::insert_numbered(const Chunk* batch, std::size_t count, Inserter& inserter) {
  const std::size_t width = Width != 0 ? Width : width_;
  Chunk* const index = index_.data();
  Chunk* const states = states_.data();
  std::uint64_t* const numbers = inserter.numbers.data();
  std::uint64_t* const hashes = inserter.hashes.data();
  std::uint64_t* const slots = inserter.slots.data();
  for (std::size_t i = 0; i < count; ++i) {
    hashes[i] = hash_state(batch + i * width, width);
    slots[i] = home(hashes[i]);
    __builtin_prefetch(index + slots[i]);
  }
  // Guess each state's number from its two nearest slots, then drop the right guesses, all without a branch.
  for (std::size_t i = 0; i < count; ++i) {
    const Chunk tag = tag_of(hashes[i]);
    const Chunk near = peek(index[slots[i]]) ^ tag;
    const Chunk far = peek(index[slots[i] + 1]) ^ tag;
    const Chunk guess = std::min(near - 1, far - 1);
    numbers[i] = guess < payload_mask ? guess : 0;
    __builtin_prefetch(states + numbers[i] * width);
  }
  std::size_t open_count = 0;
  for (std::size_t i = 0; i < count; ++i) {
    inserter.open[open_count] = i;
    open_count += same_state(states + numbers[i] * width, batch + i * width, width) ? 0 : 1;
  }

  std::size_t total = 0;
  while (open_count != 0) {
    std::size_t added = 0;
    std::size_t deferred = 0;
    std::uint32_t* const fresh = inserter.fresh.data() + total;
    for (std::size_t k = 0; k < open_count; ++k) {
      const std::uint32_t i = inserter.open[k];
      const Chunk* const state = batch + i * width;
      const Chunk tag = tag_of(hashes[i]);
      for (std::size_t slot = slots[i];; slot = after(slot)) {
        Chunk entry = peek(index[slot]);
        if (entry == 0) {
          if (claim(index[slot], tag | claimed_flag, inserter.concurrent)) {
            slots[i] = slot;
            fresh[added++] = i;
            break;
          }
          entry = peek(index[slot]);
        }
        if ((entry & tag_mask) != tag) continue;
        // A claimed slot, ours too, has no number yet. Waiting for it could deadlock, so look again afterwards.
        if ((entry & claimed_flag) != 0) {
          slots[i] = slot;
          inserter.deferred[deferred++] = i;
          break;
        }
        numbers[i] = (entry & payload_mask) - 1;
        if (same_state(states + numbers[i] * width, state, width)) break;
      }
    }
    const std::size_t first = size_.fetch_add(added, std::memory_order_relaxed);
    for (std::size_t k = 0; k < added; ++k) {
      const std::uint32_t i = fresh[k];
      numbers[i] = first + k;
      std::copy_n(batch + i * width, width, states + numbers[i] * width);
      std::atomic_ref(index[slots[i]]).store(tag_of(hashes[i]) | (numbers[i] + 1), std::memory_order_release);
    }
    total += added;
    inserter.open.swap(inserter.deferred);
    open_count = deferred;
  }
  return total;
}

}  // namespace proviso::lts
