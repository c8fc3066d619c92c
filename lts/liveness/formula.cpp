#include "lts/liveness/formula.hpp"

#include <algorithm>

#include <boost/dynamic_bitset.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

namespace proviso::lts {

FormulaId Formulas::add(Kind kind, Kind dual, std::vector<FormulaId> operands, std::uint32_t fluent) {
  const auto [entry, is_new] = numbers_.try_emplace({kind, operands, fluent}, nodes_.size());
  if (!is_new) return entry->second;
  for (const Kind own : {kind, dual}) {
    Node node{own, operands, fluent, own >= Kind::Until, own != Kind::Until};
    for (FormulaId& operand : operands) {
      node.is_temporal |= nodes_[operand].is_temporal;
      node.is_safety &= nodes_[operand].is_safety;
      operand = negation(operand);
    }
    nodes_.push_back(std::move(node));
  }
  return entry->second;
}

FormulaId Formulas::holds(const Fluent& fluent) {
  const auto [entry, is_new] = fluent_numbers_.try_emplace(fluent, fluents_.size());
  if (is_new) fluents_.push_back(fluent);
  return add(Kind::Holds, Kind::Fails, {}, entry->second);
}

FormulaId Formulas::all_of(const std::vector<FormulaId>& operands) {
  std::vector<FormulaId> flat;
  for (const FormulaId operand : operands) {
    const Node& node = nodes_[operand];
    if (operand == falsity) return falsity;
    if (node.kind == Kind::And) {
      flat.append_range(node.operands);
    } else if (operand != truth) {
      flat.push_back(operand);
    }
  }
  std::ranges::sort(flat);
  flat.erase(std::unique(flat.begin(), flat.end()), flat.end());
  if (flat.size() <= 1) return flat.empty() ? truth : flat.front();
  return add(Kind::And, Kind::Or, std::move(flat));
}

FormulaId Formulas::any_of(std::vector<FormulaId> operands) {
  for (FormulaId& operand : operands) operand = negation(operand);
  return negation(all_of(operands));
}

FormulaId Formulas::next(FormulaId formula) {
  if (formula <= falsity) return formula;
  const FormulaId sign = formula & 1U;
  return add(Kind::Next, Kind::Next, {formula ^ sign}) ^ sign;
}

FormulaId Formulas::until(FormulaId first, FormulaId then) {
  const bool repeats = nodes_[then].kind == Kind::Until && nodes_[then].operands.front() == first;
  if (then <= falsity || first == falsity || first == then || repeats) return then;
  return add(Kind::Until, Kind::Release, {first, then});
}

std::vector<FormulaId> Formulas::conjuncts(FormulaId formula) {
  std::vector<FormulaId> result, open{formula};
  boost::unordered_flat_set<FormulaId> seen;
  while (!open.empty()) {
    const FormulaId id = open.back();
    open.pop_back();
    if (!seen.insert(id).second) continue;
    const Node node = nodes_[id];
    if (node.kind == Kind::And) {
      open.append_range(node.operands);
    } else if (node.kind == Kind::Release && node.operands[0] == falsity &&
               nodes_[node.operands[1]].kind == Kind::And) {
      for (const FormulaId operand : std::vector(nodes_[node.operands[1]].operands)) open.push_back(always(operand));
    } else {
      result.push_back(id);
    }
  }
  std::ranges::reverse(result);
  return result;
}

std::vector<FormulaId> Formulas::subformulas(FormulaId formula) const {
  std::vector<FormulaId> found{formula};
  boost::unordered_flat_set<FormulaId> seen{formula};
  for (std::size_t at = 0; at < found.size(); ++at) {
    for (const FormulaId operand : nodes_[found[at]].operands) {
      if (seen.insert(operand).second) found.push_back(operand);
    }
  }
  std::ranges::sort(found);
  return found;
}

Alphabet Formulas::alphabet(FormulaId formula) const {
  std::vector<ActionId> all;
  for (const FormulaId id : subformulas(formula)) {
    if (nodes_[id].kind != Kind::Holds && nodes_[id].kind != Kind::Fails) continue;
    const Fluent& named = fluent(nodes_[id]);
    all.append_range(named.initiating);
    all.append_range(named.terminating);
  }
  return make_alphabet(std::move(all));
}

bool Formulas::holds_on(FormulaId formula, std::span<const ActionId> prefix, std::span<const ActionId> cycle) const {
  // Fluents repeat only from the second round of the cycle on.
  std::vector<ActionId> word(prefix.begin(), prefix.end());
  word.append_range(cycle);
  const std::size_t loop = word.size();
  word.append_range(cycle);
  const auto after = [&](std::size_t time) { return time + 1 == word.size() ? loop : time + 1; };

  boost::unordered_flat_map<FormulaId, boost::dynamic_bitset<>> times;
  for (const FormulaId id : subformulas(formula)) {
    const Node& node = nodes_[id];
    boost::dynamic_bitset<> own(word.size());
    if (node.kind == Kind::True || node.kind == Kind::And || node.kind == Kind::Release) own.set();
    if (node.kind == Kind::Holds || node.kind == Kind::Fails) {
      bool value = fluent(node).initially;
      for (std::size_t time = 0; time < word.size(); ++time) own[time] = value = fluent(node).after(word[time], value);
      if (node.kind == Kind::Fails) own.flip();
    } else if (node.kind == Kind::Next) {
      for (std::size_t time = 0; time < word.size(); ++time) own[time] = times.at(node.operands[0])[after(time)];
    } else if (node.kind == Kind::Until || node.kind == Kind::Release) {
      const auto &left = times.at(node.operands[0]), &right = times.at(node.operands[1]);
      for (std::size_t step = 2 * word.size(); step-- > 0;) {  // Two sweeps reach the fixed point.
        const std::size_t time = step % word.size();
        const bool later = own[after(time)];
        own[time] =
            node.kind == Kind::Until ? right[time] || (left[time] && later) : right[time] && (left[time] || later);
      }
    } else {
      for (const FormulaId operand : node.operands) {
        own = node.kind == Kind::And ? own & times.at(operand) : own | times.at(operand);
      }
    }
    times[id] = std::move(own);
  }
  return times.at(formula)[0];
}

}  // namespace proviso::lts
