#include "program/analysis/tables.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

namespace proviso::program {
namespace {

using lts::guarded::Op;
using Cell = std::pair<Integer, Expr>;

/// `cells` are sorted, and lie in `indices`, as does `index`.
Expr search_tree(const Expr& index, Range indices, std::span<const Cell> cells, const Expr& elsewhere) {
  if (cells.empty()) return elsewhere;
  if (indices.size() == 1) return cells.front().second;
  const std::size_t half = (cells.size() + 1) / 2;
  const Expr last = Expr::constant(index.type(), cells[half - 1].first);
  if (cells.size() == 1) return Expr::make(Op::IfThenElse, {equal(index, last), cells.front().second, elsewhere});
  return Expr::make(
      Op::IfThenElse,
      {at_most(index, last), search_tree(index, {indices.low, last.value()}, cells.first(half), elsewhere),
       search_tree(index, {last.value() + 1, indices.high}, cells.subspan(half), elsewhere)});
}

using Answers = boost::unordered_flat_map<const void*, Expr>;

Expr leaves_equal(const Expr& tree, Integer constant, Answers& answers) {
  // Merged values are long chains of last operands, so those are followed in a loop.
  std::vector<const Expr*> chain;
  const Expr* rest = &tree;
  const auto may_equal = [&] { return rest->range().meets({constant, constant}); };
  for (; rest->op() == Op::IfThenElse && may_equal() && !answers.contains(rest->identity()); rest = &(*rest)[2]) {
    chain.push_back(rest);
  }
  const auto known = answers.find(rest->identity());
  Expr answer = known != answers.end() ? known->second : equal(*rest, Expr::constant(rest->type(), constant));
  for (const Expr* choice : std::views::reverse(chain)) {
    const Expr then = leaves_equal((*choice)[1], constant, answers);
    if (then.identity() != answer.identity()) answer = Expr::make(Op::IfThenElse, {(*choice)[0], then, answer});
    answers.emplace(choice->identity(), answer);
  }
  return answer;
}

}  // namespace

Expr equal_by_cases(const Expr& value, Integer constant) {
  if (!value.range().meets({constant, constant})) return Expr::truth(false);
  if (value.op() == Op::Cast && !value.may_wrap()) return equal_by_cases(value[0], constant);
  if (value.op() == Op::Add && value[1].is_constant()) {
    return equal_by_cases(value[0], lts::guarded::apply(Op::Subtract, value.type(), constant, value[1].value()));
  }
  Answers answers;
  return leaves_equal(value, constant, answers);
}

Expr selected(const Expr& array, const Expr& index) {
  constexpr std::size_t longest_chain = 32;
  std::map<Integer, Expr> cells;
  std::size_t stores = 0;
  const Expr* rest = &array;
  for (; rest->op() == Op::Store && (*rest)[1].is_constant(); rest = &(*rest)[0], ++stores) {
    if (!index.range().holds((*rest)[1].range())) continue;
    if (index.is_constant()) return (*rest)[2];
    cells.emplace((*rest)[1].value(), (*rest)[2]);
  }
  if (stores <= longest_chain) return Expr::make(Op::Select, {array, index});
  return search_tree(index, index.range(), std::vector<Cell>(cells.begin(), cells.end()),
                     Expr::make(Op::Select, {*rest, index}));
}

void spell_out_tables(Program& program) {
  constexpr std::uint64_t longest = 16;
  std::vector<bool> is_table;
  is_table.reserve(program.variables.size());
  for (const Variable& variable : program.variables)
    is_table.push_back(variable.length > 0 && variable.length <= longest);
  const auto strike_out_written = [&](std::span<const Statement> statements) {
    for (const Statement& statement : statements) {
      for (const VariableId written : statement.writes()) is_table[written] = false;
    }
  };
  strike_out_written(program.setup);
  for (const Thread& thread : program.threads) strike_out_written(thread.statements());
  if (!std::ranges::contains(is_table, true)) return;

  bool has_changed = false;
  const auto spelled = [&](this const auto& self, const Expr& part) -> Expr {
    if (part.operands().empty()) return part;
    std::vector<Expr> operands;
    for (const Expr& operand : part.operands()) operands.push_back(self(operand));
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
      statement.condition = spelled(statement.condition);
      statement.value = spelled(statement.value);
    }
    if (std::exchange(has_changed, false)) thread = thread.with(std::move(statements), 0);
  }
}

}  // namespace proviso::program
