#include "program/memory.hpp"

#include <algorithm>

namespace proviso::program {

using lts::guarded::Op;

Memory::Memory(std::span<const Variable> variables) : integers_(variables.size()) {
  for (VariableId id = 0; id < variables.size(); ++id) assign(id, variables[id].initial);
}

Integer Memory::value(const Expr& expression) const {
  const auto is_true = [this](const Expr& operand) { return holds(operand); };
  switch (expression.op()) {
    case Op::Constant:
      return expression.value();
    case Op::Variable:
      return integers_[expression.id()];
    case Op::Not:
      return holds(expression[0]) ? 0 : 1;
    case Op::And:
      return std::ranges::all_of(expression.operands(), is_true) ? 1 : 0;
    case Op::Or:
      return std::ranges::any_of(expression.operands(), is_true) ? 1 : 0;
    case Op::IfThenElse:
      return value(expression[holds(expression[0]) ? 1 : 2]);
    case Op::Select:
      return cell(expression[0], value(expression[1]));
    case Op::Cast:
      return lts::guarded::apply(Op::Add, expression.type(), value(expression[0]), 0);
    default:
      return lts::guarded::apply(expression.op(), expression[0].type(), value(expression[0]), value(expression[1]));
  }
}

Integer Memory::cell(const Expr& array, Integer index) const {
  const Expr* rest = &array;
  while (rest->op() == Op::Store && value((*rest)[1]) != index) rest = &(*rest)[0];
  if (rest->op() == Op::IfThenElse) return cell((*rest)[holds((*rest)[0]) ? 1 : 2], index);
  if (rest->op() != Op::Variable) return value(rest->operands().back());
  const Array& stored = arrays_.at(rest->id());
  const auto found = stored.cells.find(index);
  return found == stored.cells.end() ? stored.rest : found->second;
}

Memory::Array Memory::contents(const Expr& array) const {
  std::map<Integer, Integer> stored;
  const Expr* rest = &array;
  for (; rest->op() == Op::Store; rest = &(*rest)[0]) stored.emplace(value((*rest)[1]), value((*rest)[2]));
  Array result = rest->op() == Op::Fill       ? Array{value((*rest)[0])}
                 : rest->op() == Op::Variable ? arrays_.at(rest->id())
                                              : contents((*rest)[holds((*rest)[0]) ? 1 : 2]);
  for (const auto& [index, element] : stored) result.cells[index] = element;
  return result;
}

void Memory::assign(VariableId variable, const Expr& value) {
  if (!value.type().is_array()) {
    set(variable, this->value(value));
  } else if (value.op() == Op::Store && value[0].op() == Op::Variable && value[0].id() == variable) {
    const Integer index = this->value(value[1]), element = this->value(value[2]);
    arrays_.at(variable).cells[index] = element;
  } else {
    arrays_[variable] = contents(value);
  }
}

}  // namespace proviso::program
