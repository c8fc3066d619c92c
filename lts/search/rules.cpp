#include "lts/search/rules.hpp"

#include <algorithm>
#include <bit>

#include "lts/base/buckets.hpp"

namespace proviso::lts {
namespace {

/// Folding a participant into the masks multiplies the rules by its edges, and every rule is tested.
constexpr std::size_t max_folded_combinations = 6;

struct Hop {
  StateId source;
  StateId target;
};

/// The edges of one part on one action, by source.
struct Role {
  ActionId action;
  std::uint32_t part;
  std::span<const Hop> hops;
};

class RuleCompiler {
 public:
  RuleCompiler(std::span<const Lts* const> parts, RuleSet& set) : parts_(parts), set_(set) {}

  void compile() {
    std::vector<Buckets<Hop>> hops;
    hops.reserve(parts_.size());
    std::vector<Role> roles;
    for (std::uint32_t part = 0; part < parts_.size(); ++part) {
      const Lts& lts = *parts_[part];
      const AlphabetIndex position(lts.alphabet());
      hops.emplace_back(lts.alphabet().size() + 1, [&](const auto& put) {
        for (StateId state = 0; state < lts.state_count(); ++state) {
          for (const Edge& edge : lts.edges(state)) put(position[edge.action], Hop{state, edge.target});
        }
      });
      Role silent{tau, part, hops.back()[0]};
      compile_action({&silent, 1});
      for (const ActionId action : lts.alphabet()) roles.push_back({action, part, hops.back()[position[action]]});
    }
    std::ranges::stable_sort(roles, {}, &Role::action);
    for (auto first = roles.begin(); first != roles.end();) {
      const auto last =
          std::find_if(first, roles.end(), [&](const Role& role) { return role.action != first->action; });
      compile_action({first, last});
      first = last;
    }
  }

 private:
  [[nodiscard]] bool is_indifferent(const Role& role) const {
    return role.hops.size() == parts_[role.part]->state_count() &&
           std::ranges::all_of(role.hops, [](const Hop& hop) { return hop.source == hop.target; });
  }

  void compile_action(std::span<Role> roles) {
    if (std::ranges::any_of(roles, [](const Role& role) { return role.hops.empty(); })) return;
    // The participant that is least often willing leads, so that few rules are tried in vain.
    std::ranges::sort(roles, {}, [&](const Role& role) {
      return std::pair(static_cast<double>(role.hops.size()) / parts_[role.part]->state_count(), role.part);
    });
    const Role& leader = roles.front();
    const auto first_lookup = static_cast<std::uint32_t>(set_.lookups.size());
    folded_.assign(1, Rule{.action = leader.action, .chunk = set_.fields[leader.part].chunk});
    for (const Role& role : roles.subspan(1)) {
      if (!is_indifferent(role) && !fold(role)) add_lookup(role);
    }
    const Field& field = set_.fields[leader.part];
    for (const Hop& hop : leader.hops) {
      for (Rule rule : folded_) {
        rule.first_lookup = first_lookup;
        rule.last_lookup = set_.lookups.size();
        if (hop.target == error_state) {
          rule.failing_part = leader.part;
        } else {
          (rule.chunk == field.chunk ? rule.change : rule.lead_change) ^= field.placed(hop.source ^ hop.target);
        }
        set_.led[leader.part].push_back({hop.source, static_cast<std::uint32_t>(set_.rules.size())});
        set_.rules.push_back(rule);
      }
    }
  }

  bool fold(const Role& role) {
    const Field& field = set_.fields[role.part];
    const Rule& sample = folded_.front();
    if ((sample.mask != 0 && sample.chunk != field.chunk) ||
        folded_.size() * role.hops.size() > max_folded_combinations ||
        std::ranges::any_of(role.hops, [](const Hop& hop) { return hop.target == error_state; })) {
      return false;
    }
    std::vector<Rule> combined;
    for (const Hop& hop : role.hops) {
      for (Rule rule : folded_) {
        rule.chunk = field.chunk;
        rule.mask |= field.placed(field.mask);
        rule.value |= field.placed(hop.source);
        rule.change |= field.placed(hop.source ^ hop.target);
        combined.push_back(rule);
      }
    }
    folded_ = std::move(combined);
    return true;
  }

  void add_lookup(const Role& role) {
    const StateId states = parts_[role.part]->state_count();
    const bool tabled = states <= 64 + 16 * role.hops.size() && set_.targets.size() + states < no_state;
    const auto first = static_cast<std::uint32_t>(set_.targets.size());
    set_.lookups.push_back({set_.fields[role.part], role.part, tabled ? first : no_state});
    if (!tabled) return;
    set_.targets.resize(std::size_t{first} + states, Lookup::refuses);
    for (const Hop& hop : role.hops) {
      StateId& target = set_.targets[first + hop.source];
      target = target == Lookup::refuses ? hop.target : Lookup::ask_the_lts;
    }
  }

  std::span<const Lts* const> parts_;
  RuleSet& set_;
  std::vector<Rule> folded_;
};

}  // namespace

RuleSet::RuleSet(std::span<const Lts* const> parts) : led(parts.size()) {
  std::uint32_t used = 0;
  for (const Lts* part : parts) {
    const auto needed = static_cast<std::uint32_t>(std::bit_width(part->state_count() - 1));
    if (used + needed > 64) {
      ++width;
      used = 0;
    }
    fields.push_back({static_cast<std::uint32_t>(width - 1), needed == 0 ? 0 : used, (Chunk{1} << needed) - 1});
    used += needed;
    bits += needed;
  }
  RuleCompiler(parts, *this).compile();
}

}  // namespace proviso::lts
