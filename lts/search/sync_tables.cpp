#include "lts/search/sync_tables.hpp"

#include <algorithm>
#include <bit>

#include "lts/base/buckets.hpp"

namespace proviso::lts {
namespace {

void add_to(Chunk* set, std::size_t member) { set[member / 64] |= Chunk{1} << (member % 64); }

class TableBuilder {
 public:
  TableBuilder(std::span<const Lts* const> parts, SyncTables& tables) : parts_(parts), tables_(tables) {}

  void build() {
    lay_out_fields();
    number_syncs();
    for (std::uint32_t part = 0; part < parts_.size(); ++part) add_targets(part);
    add_movers();
    // Larger tables make states cheaper and the start dearer, which pays only if there can be many states.
    const bool may_be_large = bits_ > 20 && parts_.size() >= 6;
    add_windows(!may_be_large ? 0 : bits_ <= 256 ? 10 : 6);
    if (may_be_large && tables_.syncs.size() <= 2048) add_commuting();
  }

 private:
  /// What one part has to do with one sync. A part's roles are in the order of its alphabet, after that for tau.
  struct Role {
    std::uint32_t sync = no_state;
    std::uint32_t first_target = no_state;
    bool moves = false;
    bool is_plain = true;
  };

  /// Whether a table with this many entries for each state is in proportion to the LTS.
  [[nodiscard]] static bool affords(const Lts& lts, std::size_t entries) {
    return std::bit_ceil(std::size_t{lts.state_count()}) * entries <= (1U << 16U) + 8 * lts.edge_count();
  }

  void lay_out_fields() {
    std::uint32_t used = 0;
    for (const Lts* part : parts_) {
      const auto needed = static_cast<std::uint32_t>(std::bit_width(part->state_count() - 1));
      if (used + needed > 64) {
        ++tables_.width;
        used = 0;
      }
      tables_.fields.push_back(
          {static_cast<std::uint32_t>(tables_.width - 1), needed == 0 ? 0 : used, (Chunk{1} << needed) - 1});
      used += needed;
      bits_ += needed;
    }
  }

  /// In the order of the first part that knows each, so that a part's syncs lie in few words.
  void number_syncs() {
    boost::unordered_flat_map<ActionId, std::uint32_t> numbers;
    for (const Lts* part : parts_) {
      ranks_.emplace_back(part->alphabet());
      std::vector<Role>& roles = roles_.emplace_back(1);
      if (part->has_tau()) {
        roles.front().sync = tables_.syncs.size();
        tables_.syncs.push_back({tau});
      }
      for (const ActionId action : part->alphabet()) {
        const auto [entry, is_new] = numbers.try_emplace(action, tables_.syncs.size());
        if (is_new) tables_.syncs.push_back({action});
        roles.push_back({entry->second});
      }
      std::ranges::transform(roles, tables_.syncs_of_part.emplace_back(roles.size()).begin(), &Role::sync);
    }
    tables_.words = std::max<std::size_t>(1, (tables_.syncs.size() + 63) / 64);
    tables_.all.resize(tables_.words);
    tables_.plain.resize(tables_.words);
    for (std::size_t sync = 0; sync < tables_.syncs.size(); ++sync) add_to(tables_.all.data(), sync);
  }

  void add_targets(std::uint32_t part) {
    const Lts& lts = *parts_[part];
    std::vector<StateId>& targets = tables_.targets;
    const std::size_t entries = std::size_t{lts.state_count()} * roles_[part].size();
    const bool is_tabled = affords(lts, roles_[part].size()) && targets.size() + entries < no_state;
    for (Role& role : roles_[part]) {
      role.is_plain = is_tabled;
      if (!is_tabled || role.sync == no_state) continue;
      role.first_target = targets.size();
      targets.resize(targets.size() + lts.state_count());
    }
    for (StateId state = 0; state < lts.state_count(); ++state) {
      for (ActionId previous = no_state; const Edge& edge : lts.edges(state)) {
        Role& role = roles_[part][ranks_[part][edge.action]];
        const bool is_choice = std::exchange(previous, edge.action) == edge.action;
        role.moves |= edge.target != state;
        role.is_plain &= !is_choice;
        if (is_tabled) targets[role.first_target + state] = is_choice ? SyncTables::several : edge.target;
      }
    }
  }

  void add_movers() {
    const Buckets<std::pair<std::uint32_t, const Role*>> moving(tables_.syncs.size(), [&](const auto& put) {
      for (std::uint32_t part = 0; part < parts_.size(); ++part) {
        for (const Role& role : roles_[part]) {
          if (role.moves) put(role.sync, std::pair(part, &role));
        }
      }
    });
    for (std::size_t sync = 0; sync < tables_.syncs.size(); ++sync) {
      const std::size_t first = tables_.movers.size();
      bool is_plain = true;
      for (const auto& [part, role] : moving[sync]) {
        tables_.movers.push_back({tables_.fields[part], part, role->first_target});
        is_plain &= role->is_plain;
      }
      if (is_plain) {
        add_to(tables_.plain.data(), sync);
        tables_.movers.resize(std::max(tables_.movers.size(), first + 2));
      }
      tables_.syncs[sync].first_mover = first;
      tables_.syncs[sync].last_mover = tables_.movers.size();
    }
  }

  [[nodiscard]] std::vector<std::uint32_t> words_of(std::uint32_t first_part, std::uint32_t last_part) const {
    if (tables_.words <= SyncTables::few_words) return tables_.words == 1 ? std::vector{0U} : std::vector{0U, 1U};
    std::vector<std::uint32_t> words;
    for (std::uint32_t part = first_part; part < last_part; ++part) {
      for (const Role& role : roles_[part]) {
        if (role.sync != no_state && (words.empty() || words.back() != role.sync / 64)) words.push_back(role.sync / 64);
      }
    }
    std::ranges::sort(words);
    words.erase(std::unique(words.begin(), words.end()), words.end());
    return words;
  }

  void add_windows(int most_bits) {
    const auto is_large = [&](std::uint32_t part) {
      return tables_.words > SyncTables::few_words && !affords(*parts_[part], words_of(part, part + 1).size());
    };
    for (std::uint32_t first = 0, last = 0; first < parts_.size(); first = last) {
      last = first + 1;
      if (is_large(first)) {
        tables_.large_parts.push_back({first, ranks_[first], unknown_to(first)});
        continue;
      }
      for (int bits = std::bit_width(tables_.fields[first].mask); last < parts_.size(); ++last) {
        bits += std::bit_width(tables_.fields[last].mask);
        if (bits > most_bits || tables_.fields[last].chunk != tables_.fields[first].chunk) break;
      }
      add_window(first, last);
    }
  }

  void add_window(std::uint32_t first_part, std::uint32_t last_part) {
    Chunk covered = 0;
    for (std::uint32_t part = first_part; part < last_part; ++part)
      covered |= tables_.fields[part].placed(tables_.fields[part].mask);
    const auto shift = static_cast<std::uint32_t>(covered == 0 ? 0 : std::countr_zero(covered));
    const Field field{tables_.fields[first_part].chunk, shift, covered >> shift};
    const std::vector<std::uint32_t> words = words_of(first_part, last_part);
    const std::size_t count = words.size(), first_row = tables_.rows.size();
    tables_.windows.push_back(
        {field, static_cast<std::uint32_t>(tables_.window_words.size()), static_cast<std::uint32_t>(count), first_row});
    tables_.window_words.append_range(words);
    tables_.rows.resize(first_row + (field.mask + 1) * count, ~Chunk{0});

    for (std::uint32_t part = first_part; part < last_part; ++part) {
      const Lts& lts = *parts_[part];
      std::vector<std::size_t> place;  // Of each role, in a row.
      std::vector<Chunk> known(count), offered(lts.state_count() * count);
      for (const Role& role : roles_[part]) {
        place.push_back((std::ranges::lower_bound(words, role.sync / 64) - words.begin()) * 64 + role.sync % 64);
        if (role.sync != no_state) add_to(known.data(), place.back());
      }
      for (StateId state = 0; state < lts.state_count(); ++state) {
        for (const Edge& edge : lts.edges(state)) add_to(&offered[state * count], place[ranks_[part][edge.action]]);
      }
      const Field& own = tables_.fields[part];
      for (Chunk key = 0; key <= field.mask; ++key) {
        const Chunk state = (field.placed(key) >> own.shift) & own.mask;
        for (std::size_t i = 0; i < count && state < lts.state_count(); ++i) {
          tables_.rows[first_row + key * count + i] &= offered[state * count + i] | ~known[i];
        }
      }
    }
  }

  [[nodiscard]] std::vector<Chunk> unknown_to(std::uint32_t part) const {
    std::vector<Chunk> set(tables_.words);
    for (const Role& role : roles_[part]) {
      if (role.sync != no_state) add_to(set.data(), role.sync);
    }
    for (Chunk& word : set) word = ~word;
    return set;
  }

  void add_commuting() {
    const std::size_t words = tables_.words;
    std::vector<Chunk>& sets = tables_.earlier_commuting;
    sets.resize(tables_.syncs.size() * words);
    for (std::size_t sync = 0; sync < tables_.syncs.size(); ++sync) {
      std::copy_n(tables_.plain.begin(), sync / 64 + 1, &sets[sync * words]);
      sets[sync * words + sync / 64] &= (Chunk{1} << (sync % 64)) - 1;
    }
    for (std::uint32_t part = 0; part < parts_.size(); ++part) {
      const std::vector<Chunk> unknown = unknown_to(part);
      for (const Role& role : roles_[part]) {
        for (std::size_t i = 0; i < words && role.sync != no_state; ++i) sets[role.sync * words + i] &= unknown[i];
      }
    }
  }

  std::span<const Lts* const> parts_;
  SyncTables& tables_;
  std::size_t bits_ = 0;
  std::vector<AlphabetIndex> ranks_;
  std::vector<std::vector<Role>> roles_;
};

}  // namespace

SyncTables::SyncTables(std::span<const Lts* const> parts) { TableBuilder(parts, *this).build(); }

}  // namespace proviso::lts
