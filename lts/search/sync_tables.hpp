#pragma once
#include <span>
#include <vector>

#include "lts/lts.hpp"
#include "lts/search/state_space.hpp"

namespace proviso::lts {

/// Where one part's local state lies in a packed state. No field straddles two chunks.
struct Field {
  std::uint32_t chunk = 0;
  std::uint32_t shift = 0;
  Chunk mask = 0;  ///< Before shifting.

  [[nodiscard]] StateId read(const Chunk* state) const { return (state[chunk] >> shift) & mask; }
  [[nodiscard]] Chunk placed(Chunk local) const { return local << shift; }
};

/// The synchronisations of some LTSs, compiled to tables over packed states.
///
/// A sync is an action, or the tau of one part. A set of syncs is a row of bits, and the syncs that a state enables
/// are the intersection of the sets that its parts allow. That takes no branch, however many parts share an action.
struct SyncTables {
  explicit SyncTables(std::span<const Lts* const> parts);

  /// A part that a sync can move.
  struct Mover {
    Field field;
    std::uint32_t part = 0;
    /// Where its entries in `targets` start, one for each local state; or no_state if its LTS must be asked.
    std::uint32_t first_target = 0;
  };
  /// The entry of `targets` for a state with a choice of edges.
  static constexpr StateId several = no_state;

  struct Sync {
    ActionId action;
    /// A plain sync has at least two movers, so that the usual case needs no loop. Padding moves nothing.
    std::uint32_t first_mover, last_mover;
  };

  /// Neighbouring fields, read as one key to the syncs that those parts allow.
  struct Window {
    Field field;
    /// Its rows hold only these words of a set, as listed in `window_words`; it allows all of the others.
    std::uint32_t first_word, word_count;
    std::size_t first_row;
  };

  /// A part too large for a window. What it allows is read from its edges.
  struct LargePart {
    std::uint32_t part;
    AlphabetIndex rank;
    std::vector<Chunk> unknown;  ///< The syncs that it takes no part in.
  };

  /// Sets of up to this many words are kept in registers, and their windows have whole rows.
  static constexpr std::size_t few_words = 2;

  std::size_t width = 1;
  std::size_t words = 1;
  std::vector<Field> fields;
  std::vector<Sync> syncs;
  /// For each part, its sync for tau or else no_state, and then those of its alphabet.
  std::vector<std::vector<std::uint32_t>> syncs_of_part;
  std::vector<Mover> movers;
  std::vector<StateId> targets{0};
  std::vector<Window> windows;
  std::vector<std::uint32_t> window_words;
  std::vector<Chunk> rows;
  std::vector<LargePart> large_parts;
  std::vector<Chunk> all;
  /// The syncs that have exactly one outcome whenever they are enabled, and all their targets in the table.
  std::vector<Chunk> plain;
  /// Set s holds the plain syncs that come before sync s and share no part with it. Empty where it would not pay.
  std::vector<Chunk> earlier_commuting;
};

}  // namespace proviso::lts
