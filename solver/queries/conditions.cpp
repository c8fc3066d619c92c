// The queries about single conditions.
#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "solver/queries/dispatcher.hpp"
#include "solver/queries/translation.hpp"

namespace proviso::solver {

using lts::guarded::Expr;
using lts::guarded::Op;

namespace {

/// An array gets the model's values at every index that the condition reads of any array, and zero elsewhere.
Expr value_in(const z3::model& model, const Expr& variable, std::span<const Expr> indices,
              const Translation& translation, const Valuation& terms) {
  const lts::guarded::Type type = variable.type();
  const z3::expr& term = terms.at(variable.id());
  if (!type.is_array()) return Expr::constant(type, translation.value(model, term, type));
  std::map<lts::guarded::Integer, lts::guarded::Integer> cells;
  for (const Expr& index : indices) {
    if (index.type().width != type.index_width) continue;
    const z3::expr at = translation.term(index, terms);
    cells[translation.value(model, at, index.type())] = translation.value(model, z3::select(term, at), type.element());
  }
  Expr array = Expr::constant(type, 0);
  for (const auto& [index, element] : cells) {
    array = Expr::make(Op::Store,
                       {array, Expr::constant({type.index_width}, index), Expr::constant(type.element(), element)});
  }
  return array;
}

}  // namespace

Solution Queries::decide(const Expr& condition, Purpose purpose, bool wants_values) {
  if (condition.is_constant()) return {condition.is_true()};
  Solution solution;
  with_z3([&](Dispatcher& dispatcher) {
    Translation translation(dispatcher.context());
    translation.prepare_for(condition);
    z3::expr_vector assertions(dispatcher.context());
    Valuation terms;
    std::vector<Expr> variables, indices;
    for_each_part(condition, [&](const Expr& part) {
      if (part.op() == Op::Select) indices.push_back(part[1]);
      if (part.op() != Op::Variable || terms.contains(part.id())) return;
      terms.emplace(part.id(), translation.declare(fmt::format("x!{}", terms.size()), part, assertions));
      variables.push_back(part);
    });
    assertions.push_back(translation.term(condition, terms));
    // An abstraction asks thousands of easy questions, for which a fresh solver would cost most of the time.
    const Decision decision = wants_values && purpose == Purpose::Guard
                                  ? dispatcher.decide_after(dispatcher.context().bool_val(true), z3::mk_and(assertions),
                                                            purpose, Effort::Brief)
                                  : dispatcher.decide(assertions, purpose);
    Solution found{is_sat(decision.answer)};
    if (wants_values && decision.answer == Answer::Sat) {
      for (const Expr& variable : variables) {
        found.values.emplace(variable.id(), value_in(*decision.model, variable, indices, translation, terms));
      }
      if (!substitute(condition, [&](const Expr& variable) { return found.values.at(variable.id()); }).is_true())
        return;
    }
    solution = std::move(found);
  });
  return solution;
}

std::optional<bool> Queries::satisfiable(const Expr& condition) {
  return decide(condition, Purpose::Guard, false).is_satisfiable;
}

Solution Queries::solve(const Expr& condition, Purpose purpose) { return decide(condition, purpose, true); }

// Junker's QuickXplain: a few calls for each condition that is needed, however many there are.
std::vector<std::size_t> Queries::clash(std::span<const Expr> conditions) {
  std::vector<Expr> assumed;
  std::vector<std::size_t> needed;
  const auto narrow = [&](this const auto& self, std::size_t first, std::size_t last, bool has_grown) -> void {
    if (has_grown && decide(Expr::make(Op::And, assumed), Purpose::Path, false).is_satisfiable == false) return;
    if (last - first == 1) return needed.push_back(first);
    const std::size_t middle = first + (last - first) / 2, base = assumed.size(), found = needed.size();
    assumed.insert(assumed.end(), conditions.begin() + middle, conditions.begin() + last);
    self(first, middle, true);
    assumed.resize(base);
    for (const std::size_t place : std::span(needed).subspan(found)) assumed.push_back(conditions[place]);
    self(middle, last, needed.size() > found);
    assumed.resize(base);
  };
  if (!conditions.empty()) narrow(0, conditions.size(), false);
  return needed;
}

}  // namespace proviso::solver
