#include "lts/liveness/monitor.hpp"

#include "lts/base/buckets.hpp"
#include "lts/liveness/observer.hpp"
#include "lts/reduce/bisimulation.hpp"

namespace proviso::lts {

Lts monitor_of(const Formulas& formulas, FormulaId formula, Budget& budget) {
  Observer violation(formulas, Formulas::negation(formula), budget);
  const Alphabet alphabet = unite(formulas.alphabet(formula), {idle});
  // Until it is minimal, the monitor has letter + 1 for all the actions of a letter.
  const Buckets<ActionId> spelling(violation.letter_count() + 1, [&](const auto& put) {
    for (const ActionId action : alphabet) put(violation.letter(action) + 1, action);
  });
  Alphabet letters(violation.letter_count());
  std::ranges::iota(letters, 1);

  SetNumbers subsets;
  subsets.number({Observer::start});
  Lts::Rows rows;
  for (StateId subset = 0; subset < subsets.size(); ++subset) {
    for (const ActionId letter : letters) {
      StateSet targets;
      for (const Observer::NodeId node : subsets[subset]) {
        for (const Observer::Move& move : violation.moves(node, letter - 1)) targets.push_back(move.target);
      }
      budget.charge(8 + subsets[subset].size() + targets.size());
      const bool has_failed = std::ranges::contains(targets, Observer::satisfied);
      rows.add(letter, has_failed ? error_state : subsets.number(make_alphabet(std::move(targets))));
    }
    rows.close_state();
  }
  return map_actions(minimise(rows.finish(letters), budget),
                     [&](ActionId letter, std::vector<ActionId>& images) { images.append_range(spelling[letter]); });
}

bool needs_every_step(const Lts& monitor) {
  for (StateId state = 0; state < monitor.state_count(); ++state) {
    if (monitor.edges(state, idle).front().target != state) return true;
  }
  return false;
}

Lts watching(const Lts& monitor, const Alphabet& actions) {
  const Alphabet others = subtract(actions, monitor.alphabet());
  return reachable_lts(monitor.state_count(), 0, no_state, unite(subtract(monitor.alphabet(), {idle}), others),
                       [&](StateId state, const auto& emit) {
                         for (const Edge& edge : monitor.edges(state)) {
                           if (edge.action != idle) emit(edge.action, edge.target);
                         }
                         const StateId otherwise = monitor.edges(state, idle).front().target;
                         for (const ActionId action : others) emit(action, otherwise);
                       });
}

}  // namespace proviso::lts
