#include "lts/network.hpp"

#include <algorithm>

#include "lts/guarded/automaton.hpp"

namespace proviso::lts {

void Component::set_automaton(guarded::Automaton automaton) {
  lts = share(skeleton(automaton));
  guarded = std::make_shared<const guarded::Automaton>(std::move(automaton));
}

void Component::map_actions(const std::function<void(ActionId, std::vector<ActionId>&)>& images) {
  if (guarded) return set_automaton(guarded::map_actions(*guarded, images));
  lts = share(proviso::lts::map_actions(*lts, images));
}

bool Network::has_guarded() const {
  return std::ranges::any_of(components, [](const Component& component) { return component.guarded != nullptr; });
}

Alphabet Network::all_actions() const {
  std::vector<ActionId> all;
  for (const Component& component : components) {
    all.append_range(component.lts->alphabet());
  }
  return make_alphabet(std::move(all));
}

Alphabet Network::visible_actions() const {
  Alphabet all = all_actions();
  std::erase_if(all, [&](ActionId action) { return is_silent(action); });
  return all;
}

bool Network::is_silent(ActionId action) const {
  return action == tau || actions->is_hidden(action) || contains(hidden, action);
}

const std::string& Network::shown_name(ActionId action) const {
  return actions->name(is_silent(action) ? tau : action);
}

bool Network::can_end() const {
  Network ending;  // As in LTSA, a process that starts in END does not count as one that ends.
  std::ranges::copy_if(components, std::back_inserter(ending.components), [](const Component& component) {
    return component.lts->end() != no_state && component.lts->end() != 0;
  });
  return !ending.components.empty() &&
         std::ranges::all_of(subtract(all_actions(), ending.all_actions()),
                             [&](ActionId action) { return actions->is_hidden(action) && !contains(hidden, action); });
}

std::vector<ComponentId> Network::safety_checks() const {
  std::vector<ComponentId> checks;
  for (ComponentId id = 0; id < components.size(); ++id) {
    if (components[id].is_property || components[id].lts->has_error()) checks.push_back(id);
  }
  return checks;
}

Buckets<ComponentId> Network::participants() const {
  return {actions->size(), [&](const auto& put) {
            for (ComponentId id = 0; id < components.size(); ++id) {
              for (const ActionId action : components[id].lts->alphabet()) put(action, id);
            }
          }};
}

void Network::append(Network other) {
  const auto shift = static_cast<ComponentId>(components.size());
  for (Scope& scope : other.scopes)
    scopes.push_back({std::move(scope.name), scope.first + shift, scope.last + shift, std::move(scope.hidden)});
  std::ranges::move(other.components, std::back_inserter(components));
}

void Network::close_hiding() {
  const AlphabetIndex position(hidden);
  std::vector<ActionId> fresh;
  fresh.reserve(hidden.size());
  for (const ActionId action : hidden) fresh.push_back(actions->hide(action));
  bool has_end = false;
  for (Component& component : components) {
    has_end |= component.lts->end() != no_state;
    if (intersect(component.lts->alphabet(), hidden).empty()) continue;
    component.map_actions([&](ActionId action, std::vector<ActionId>& images) {
      images.push_back(position[action] != 0 ? fresh[position[action] - 1] : action);
    });
  }
  if (has_end) scopes.push_back({name, 0, static_cast<ComponentId>(components.size()), fresh});
  hidden.clear();
}

}  // namespace proviso::lts
