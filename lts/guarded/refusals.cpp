#include "lts/guarded/refusals.hpp"

#include <map>

namespace proviso::lts::guarded {
namespace {

/// Beyond this many sets, the remaining actions count as refused, which only adds failures.
constexpr std::size_t max_menus = 64;

/// The sets of actions that a location can offer while it has no silent step.
std::vector<Alphabet> menus_of(const Location& location, const Satisfiable& satisfiable) {
  std::map<ActionId, Expr> offers{{tau, Expr::truth(false)}};
  for (const Command& command : location.commands) {
    Expr& offered = offers.try_emplace(command.action, Expr::truth(false)).first->second;
    offered = offered || command.offered;
  }
  std::vector<std::pair<Alphabet, Expr>> menus(1);
  for (const auto& [action, offered] : offers) {
    if (menus.size() > max_menus && !offered.is_constant()) continue;
    for (auto& [menu, condition] : std::exchange(menus, {})) {
      if (satisfiable(condition && !offered).value_or(true)) menus.emplace_back(menu, condition && !offered);
      if (action == tau || !satisfiable(condition && offered).value_or(true)) continue;
      menu.push_back(action);
      menus.emplace_back(std::move(menu), condition && offered);
    }
  }
  std::vector<Alphabet> sets;
  sets.reserve(menus.size());
  for (auto& entry : menus) sets.push_back(std::move(entry.first));
  return sets;
}

}  // namespace

Lts with_refusals(const Automaton& automaton, const Satisfiable& satisfiable) {
  std::vector<Transition> transitions;
  auto count = static_cast<StateId>(automaton.locations.size());
  for (StateId location = 0; location < automaton.locations.size(); ++location) {
    const std::vector<Command>& commands = automaton.locations[location].commands;
    bool is_conditional = false;
    for (const Command& command : commands) {
      transitions.push_back({location, command.action, command.target});
      is_conditional = is_conditional || !command.offered.is_true();
    }
    if (!is_conditional) continue;
    for (const Alphabet& menu : menus_of(automaton.locations[location], satisfiable)) {
      transitions.push_back({location, tau, count});
      for (const Command& command : commands) {
        if (contains(menu, command.action)) transitions.push_back({count, command.action, command.target});
      }
      ++count;
    }
  }
  return lts_from(std::move(transitions), count, 0, automaton.end, automaton.alphabet);
}

}  // namespace proviso::lts::guarded
