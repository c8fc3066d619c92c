#include "program/analysis/tables.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace proviso::program {

void spell_out_tables(Program& program) {
  using lts::guarded::Op;
  constexpr std::uint64_t longest = 16;
  std::vector<bool> is_table;
  is_table.reserve(program.variables.size());
  for (const Variable& variable : program.variables)
    is_table.push_back(variable.length > 0 && variable.length <= longest);
  for (const Thread& thread : program.threads) {
    for (const Statement& statement : thread.statements()) {
      for (const VariableId written : statement.writes()) is_table[written] = false;
    }
  }
  if (std::ranges::count(is_table, true) == 0) return;

  bool has_changed = false;
  const auto spelled = [&](const auto& self, const Expr& part) -> Expr {
    if (part.operands().empty()) return part;
    std::vector<Expr> operands;
    for (const Expr& operand : part.operands()) operands.push_back(self(self, operand));
    if (part.op() != Op::Select || part[0].op() != Op::Variable || !is_table[part[0].id()]) {
      return Expr::make(part.op(), part.type(), std::move(operands));
    }
    has_changed = true;
    // An index beyond the end has failed its Check before.
    const Variable& table = program.variables[part[0].id()];
    const auto at = [&](std::uint64_t cell) { return Expr::constant(operands[1].type(), cell); };
    Expr choice = Expr::make(Op::Select, {table.initial, at(table.length - 1)});
    for (std::uint64_t cell = table.length - 1; cell-- > 0;) {
      choice = Expr::make(Op::IfThenElse,
                          {equal(operands[1], at(cell)), Expr::make(Op::Select, {table.initial, at(cell)}), choice});
    }
    return choice;
  };
  for (Thread& thread : program.threads) {
    std::vector<Statement> statements(thread.statements().begin(), thread.statements().end());
    for (Statement& statement : statements) {
      if (std::ranges::none_of(statement.reads(), [&](VariableId id) { return is_table[id]; })) continue;
      statement.condition = spelled(spelled, statement.condition);
      statement.value = spelled(spelled, statement.value);
    }
    if (!std::exchange(has_changed, false)) continue;
    Thread changed(thread.name, std::move(statements), 0, thread.exit());
    std::tie(changed.place, changed.end, changed.parameters, changed.result) =
        std::tie(thread.place, thread.end, thread.parameters, thread.result);
    thread = std::move(changed);
  }
}

}  // namespace proviso::program
