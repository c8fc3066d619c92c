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

/// One way for an action to happen, from one local state of the participant that leads it: if chunk `chunk` matches
/// `value` under `mask`, flip the bits `lead_change` in the leader's chunk and `change` in that one.
struct Rule {
  Chunk mask = 0;
  Chunk value = 0;
  Chunk change = 0;
  Chunk lead_change = 0;
  ActionId action = tau;
  std::uint32_t chunk = 0;
  /// Participants that are not folded into the masks, because they have many edges or can enter ERROR.
  std::uint32_t first_lookup = 0;
  std::uint32_t last_lookup = 0;
  /// The leader, if the rule takes it to ERROR.
  std::uint32_t failing_part = no_state;

  [[nodiscard]] bool is_plain() const { return first_lookup == last_lookup && failing_part == no_state; }
};

/// A participant whose edge is looked up when a rule matches.
struct Lookup {
  static constexpr StateId refuses = no_state;
  static constexpr StateId ask_the_lts = no_state - 1;

  Field field;
  std::uint32_t part;
  /// Into RuleSet::targets, which has an entry for each local state; or no_state where a table would be mostly empty.
  std::uint32_t first_target;
};

/// The synchronisations of some LTSs, compiled to operations on packed states.
struct RuleSet {
  explicit RuleSet(std::span<const Lts* const> parts);

  struct Start {
    StateId state;
    std::uint32_t rule;
  };

  std::size_t width = 1;
  std::size_t bits = 0;
  std::vector<Field> fields;
  std::vector<Rule> rules;
  /// For each part, the rules that it leads.
  std::vector<std::vector<Start>> led;
  std::vector<Lookup> lookups;
  std::vector<StateId> targets;
};

}  // namespace proviso::lts
