#include "lts/liveness/observer.hpp"

#include <map>

namespace proviso::lts {

using FormulaKind = Formulas::Kind;

Observer::Observer(const Formulas& formulas, FormulaId formula, Budget& budget) : formulas_(formulas), budget_(budget) {
  for (const FormulaId id : formulas.subformulas(formula)) {
    budget_.charge(16);
    if (formulas[id].kind == FormulaKind::Holds) fluents_.push_back(id);
    if (formulas[id].kind == FormulaKind::Fails) fluents_.push_back(Formulas::negation(id));
  }
  fluents_.erase(std::unique(fluents_.begin(), fluents_.end()), fluents_.end());
  find_letters();
  StateSet initially = fluents_;
  std::erase_if(initially, [&](FormulaId id) { return !formulas.fluent(formulas[id]).initially; });
  node_of(0, {});
  node_of(valuations_.number(initially), {formula});
}

void Observer::find_letters() {
  using Effect = std::pair<StateSet, StateSet>;
  std::map<ActionId, Effect> effects;
  for (const FormulaId id : fluents_) {
    const Fluent& fluent = formulas_.fluent(formulas_[id]);
    for (const ActionId action : fluent.initiating) effects[action].first.push_back(id);
    for (const ActionId action : fluent.terminating) effects[action].second.push_back(id);
    budget_.charge(16 * (fluent.initiating.size() + fluent.terminating.size()));
  }
  letters_.resize(effects.empty() ? 1 : effects.rbegin()->first + 2);
  samples_ = {idle};
  initiated_.resize(1);
  std::map<Effect, Letter> numbers;
  for (const auto& [action, effect] : effects) {
    const auto [entry, is_new] = numbers.try_emplace(effect, samples_.size());
    letters_[action] = entry->second;
    if (!is_new) continue;
    samples_.push_back(action);
    initiated_.push_back(effect.first);
  }
}

Observer::NodeId Observer::node_of(StateId valuation, StateSet owed) {
  // A Release asks for its second operand at every step, so that need not be owed as well.
  for (const FormulaId id : StateSet(owed)) {
    if (formulas_[id].kind == FormulaKind::Release) std::erase(owed, formulas_[id].operands[1]);
  }
  const std::pair key(owed.empty() ? 0 : valuation, debts_.number(owed));
  const auto [entry, is_new] = node_numbers_.try_emplace(key, nodes_.size());
  if (is_new) {
    nodes_.push_back(key);
    table_.resize(table_.size() + samples_.size());
    budget_.charge(samples_.size());
  }
  return entry->second;
}

bool Observer::is_true(FormulaId formula) {
  const Formulas::Node& node = formulas_[formula];
  if (formula <= Formulas::falsity) return formula == Formulas::truth;
  if (node.kind == FormulaKind::Holds) return contains(holding_, formula);
  if (node.kind == FormulaKind::Fails) return !contains(holding_, Formulas::negation(formula));
  if (const auto known = values_.find(formula); known != values_.end()) return known->second;
  budget_.charge(2 + node.operands.size() / 2);
  const auto operand_is_true = [&](FormulaId operand) { return is_true(operand); };
  const bool value = node.kind == FormulaKind::And ? std::ranges::all_of(node.operands, operand_is_true)
                                                   : std::ranges::any_of(node.operands, operand_is_true);
  return values_[formula] = value;
}

void Observer::add_way(Ways& ways, Way way) {
  budget_.charge(8 + ways.size() + way.owed.size());
  const auto is_no_harder = [](const Way& a, const Way& b) {
    return std::ranges::includes(b.owed, a.owed) && std::ranges::includes(b.postponed, a.postponed);
  };
  if (std::ranges::any_of(ways, [&](const Way& known) { return is_no_harder(known, way); })) return;
  std::erase_if(ways, [&](const Way& known) { return is_no_harder(way, known); });
  ways.push_back(std::move(way));
}

Observer::Ways Observer::both(const Ways& a, const Ways& b) {
  Ways result;
  for (const Way& first : a) {
    for (const Way& second : b) {
      add_way(result, {unite(first.owed, second.owed), unite(first.postponed, second.postponed)});
    }
  }
  return result;
}

Observer::Ways Observer::ways(FormulaId formula) {
  const Formulas::Node& node = formulas_[formula];
  if (!node.is_temporal) return Ways(is_true(formula) ? 1 : 0);
  if (const auto known = ways_.find(formula); known != ways_.end()) return known->second;
  Ways result;
  const auto allow = [&](Ways more) {
    for (Way& way : more) add_way(result, std::move(way));
  };
  if (node.kind == FormulaKind::And) {
    result.resize(1);
    for (const FormulaId operand : node.operands) {
      if (!result.empty()) result = both(result, ways(operand));
    }
  } else if (node.kind == FormulaKind::Or) {
    for (const FormulaId operand : node.operands) allow(ways(operand));
  } else if (node.kind == FormulaKind::Next) {
    result.push_back({node.operands, {}});
  } else if (node.kind == FormulaKind::Until) {
    result = ways(node.operands[1]);
    allow(both(ways(node.operands[0]), {Way{{formula}, {formula}}}));
  } else {
    result = ways(node.operands[0]);
    add_way(result, {{formula}, {}});
    result = both(result, ways(node.operands[1]));
  }
  return ways_[formula] = std::move(result);
}

void Observer::find_moves(NodeId node, Letter letter) {
  const auto fluent = [&](FormulaId id) -> const Fluent& { return formulas_.fluent(formulas_[id]); };
  const auto [valuation, debt] = nodes_[node];
  StateSet lasting = valuations_[valuation];
  budget_.charge(32 + lasting.size());
  std::erase_if(lasting, [&](FormulaId id) { return !fluent(id).after(samples_[letter], true); });
  lasting = holding_ = unite(lasting, initiated_[letter]);
  std::erase_if(lasting, [&](FormulaId id) { return fluent(id).is_momentary; });
  const StateId next_valuation = valuations_.number(lasting);

  values_.clear();
  ways_.clear();
  Ways all(1);
  for (const FormulaId owed : debts_[debt]) all = both(all, ways(owed));
  const auto first = static_cast<std::uint32_t>(moves_.size());
  for (Way& way : all)
    moves_.push_back({node_of(next_valuation, std::move(way.owed)), promises_.number(way.postponed)});
  table_[place(node, letter)] = {first, static_cast<std::uint32_t>(all.size())};
}

}  // namespace proviso::lts
