#include "program/analysis/effect.hpp"

#include <algorithm>

#include <boost/container_hash/hash.hpp>

namespace proviso::program {

using lts::guarded::Op;

void Effect::set(VariableId variable, Expr value) {
  std::erase_if(updates, [&](const Update& update) { return update.variable == variable; });
  updates.push_back({variable, std::move(value)});
}

Expr Effect::before(const Expr& expression) const {
  if (updates.empty()) return expression;
  return substitute(expression, [this](const Expr& variable) {
    const auto update = std::ranges::find(updates, variable.id(), &Update::variable);
    return update == updates.end() ? variable : update->value;
  });
}

std::vector<VariableId> Effect::variables() const {
  std::vector<VariableId> ids = variables_of(guard);
  ids.append_range(chosen);
  for (const Update& update : updates) {
    const std::vector<VariableId> read = variables_of(update.value);
    ids.append_range(read);
    ids.push_back(update.variable);
  }
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

Effect effect_of(const Statement& statement, std::span<const Variable> variables) {
  switch (statement.kind) {
    case Statement::Kind::Assign:
      return {.updates = {{statement.variable, statement.value}}};
    case Statement::Kind::Choose: {
      const Expr& chosen = variables[statement.variable].read;
      if (chosen.type().is_array()) return {{statement.variable}};
      return {{statement.variable},
              at_most(Expr::constant(chosen.type(), statement.range.low), chosen) &&
                  at_most(chosen, Expr::constant(chosen.type(), statement.range.high))};
    }
    case Statement::Kind::Unsupported:
      return {.guard = Expr::truth(false)};
    default:
      return {.guard = statement.condition};
  }
}

std::size_t SameForm::operator()(const Expr& expression) const {
  std::size_t hash = static_cast<std::size_t>(expression.op()) * 128 + expression.type().width;
  boost::hash_combine(hash, expression.is_constant() ? static_cast<std::size_t>(expression.value()) : expression.id());
  for (const Expr& operand : expression.operands()) boost::hash_combine(hash, (*this)(operand));
  return hash;
}

bool SameForm::operator()(const Expr& a, const Expr& b) const {
  return a.identity() == b.identity() ||
         (a.op() == b.op() && a.type() == b.type() && a.id() == b.id() && a.range() == b.range() &&
          std::ranges::equal(a.operands(), b.operands(), *this));
}

std::size_t SameForm::operator()(const Effect& effect) const {
  std::size_t hash = (*this)(effect.guard);
  boost::hash_combine(hash, effect.chosen);
  for (const Update& update : effect.updates) boost::hash_combine(hash, (*this)(update.value) + update.variable);
  return hash;
}

bool SameForm::operator()(const Effect& a, const Effect& b) const {
  return a.chosen == b.chosen && (*this)(a.guard, b.guard) &&
         std::ranges::equal(a.updates, b.updates, [this](const Update& x, const Update& y) {
           return x.variable == y.variable && (*this)(x.value, y.value);
         });
}

bool is_within(const Expr& expression, std::size_t size) {
  const auto count = [&](this const auto& self, const Expr& part) -> bool {
    return size-- > 0 && std::ranges::all_of(part.operands(), [&](const Expr& operand) { return self(operand); });
  };
  return count(expression);
}

}  // namespace proviso::program
