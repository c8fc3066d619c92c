#pragma once
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lts/base/buckets.hpp"
#include "lts/base/diagnostic.hpp"
#include "lts/lts.hpp"

namespace proviso::lts {

namespace guarded {
struct Automaton;
}

using ComponentId = std::uint32_t;

/// Where a definition stands in its file.
struct Origin {
  std::shared_ptr<const Source> source;
  std::size_t offset = 0;
};

struct Component {
  std::string name;
  SharedLts lts;
  /// A property refuses no action of its alphabet: it only watches, and enters ERROR.
  bool is_property = false;
  Origin origin;
  /// The named composites that it was flattened out of, innermost first.
  std::vector<std::string> within;
  /// Set if the component has data. `lts` is then only its skeleton, which has more traces than the component: a proof
  /// of safety on skeletons is sound, and every other finding on them is no more than a guess.
  std::shared_ptr<const guarded::Automaton> guarded;

  /// Sets `guarded`, and its skeleton.
  void set_automaton(guarded::Automaton automaton);
  /// As lts::map_actions().
  void map_actions(const std::function<void(ActionId, std::vector<ActionId>&)>& images);
};

/// In a state where a preferred action is enabled, all others are dropped.
struct Priority {
  Alphabet actions;
  bool low = false;
  [[nodiscard]] bool prefers(ActionId action) const { return contains(actions, action) != low; }
};

/// The components [first, last) of a nested composite that hides actions and has a part with an END. Whether the
/// composite has ended is judged on its own, before it meets the rest.
struct Scope {
  std::string name;
  ComponentId first;
  ComponentId last;
  /// What it hides, by the fresh names. Hiding comes after the composition, so its own END still sees these.
  Alphabet hidden;
};

/// Components that synchronise on the actions their alphabets share.
struct Network {
  std::string name;
  std::shared_ptr<Actions> actions;
  std::vector<Component> components;
  /// Inner scopes come before the scopes around them.
  std::vector<Scope> scopes;
  /// The target's own priority and hiding, which apply to the whole composition, in that order.
  std::optional<Priority> priority;
  Alphabet hidden;

  [[nodiscard]] bool has_guarded() const;

  /// Every action of every component, hidden ones included.
  [[nodiscard]] Alphabet all_actions() const;
  [[nodiscard]] Alphabet visible_actions() const;
  [[nodiscard]] bool is_silent(ActionId action) const;
  /// "tau" for every silent action.
  [[nodiscard]] const std::string& shown_name(ActionId action) const;

  /// FSP's rule: a stuck state is END if every component that has an END is in it, provided that the other
  /// components know no visible action outside the alphabets of those. This is the proviso. Scopes must be sealed.
  [[nodiscard]] bool can_end() const;

  /// The components that have a safety check of their own: properties, and whatever else can enter ERROR.
  [[nodiscard]] std::vector<ComponentId> safety_checks() const;

  /// For each action, the components that know it, in order.
  [[nodiscard]] Buckets<ComponentId> participants() const;

  /// Adds the components and scopes of a network that has no priority and no hiding of its own.
  void append(Network other);

  /// Moves the target's own hiding into a scope, so that the network can be part of a larger one.
  void close_hiding();
};

}  // namespace proviso::lts
