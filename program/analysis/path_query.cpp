#include "program/analysis/path_query.hpp"

#include <algorithm>

#include <boost/pending/disjoint_sets.hpp>

namespace proviso::program {
namespace {

using lts::guarded::Op;

/// A path as conditions on its inputs, which are numbered from 0.
class PathFormula {
 public:
  struct Condition {
    std::size_t step;
    Expr holds;
    /// One of its inputs.
    VariableId input = 0;
  };

  PathFormula(std::span<const Variable> variables, const std::function<Expr(VariableId)>& any)
      : variables_(variables), any_(any) {}

  void add(std::size_t step, const Effect& effect) {
    for (const VariableId id : effect.chosen) {
      if (id == effect.chosen.front()) first_chosen_.emplace(input_count_, step);
      values_.insert_or_assign(id, fresh(id));
    }
    if (Expr guard = now(effect.guard); !guard.is_true()) conditions_.push_back({step, std::move(guard)});
    std::vector<Expr> results;
    results.reserve(effect.updates.size());
    for (const Update& update : effect.updates) results.push_back(now(update.value));
    for (std::size_t i = 0; i < results.size(); ++i) {
      const VariableId id = effect.updates[i].variable;
      values_.insert_or_assign(id, results[i]);
      if (!results[i].type().is_integer() || is_within(results[i], deepest)) continue;
      // A name for the value keeps the expressions of a long path shallow.
      const Expr name = Expr::variable(input_count_++, results[i].type(), results[i].range());
      conditions_.push_back({step, equal(name, results[i])});
      values_.insert_or_assign(id, name);
    }
  }

  /// The conditions from the place `first` on, in groups that share no input. The group that ends last comes first.
  [[nodiscard]] std::vector<std::vector<Condition>> groups(std::size_t first) {
    boost::disjoint_sets_with_storage<> linked(input_count_);
    const std::span<Condition> conditions = std::span(conditions_).subspan(first);
    for (Condition& condition : conditions) {
      const std::vector<VariableId> inputs = variables_of(condition.holds);
      condition.input = inputs.front();
      for (const VariableId input : inputs) linked.union_set(std::size_t{input}, std::size_t{inputs.front()});
    }
    std::map<std::size_t, std::vector<Condition>> by_input;
    for (const Condition& condition : conditions)
      by_input[linked.find_set(std::size_t{condition.input})].push_back(condition);
    std::vector<std::vector<Condition>> all;
    all.reserve(by_input.size());
    for (auto& entry : by_input) all.push_back(std::move(entry.second));
    std::ranges::sort(all, std::greater(), [](const auto& group) { return group.back().step; });
    return all;
  }

  [[nodiscard]] const std::vector<Condition>& conditions() const { return conditions_; }
  [[nodiscard]] const std::map<VariableId, std::size_t>& first_chosen() const { return first_chosen_; }

 private:
  static constexpr std::size_t deepest = 4000;

  Expr fresh(VariableId id) {
    const Expr like = any_(id);
    return Expr::variable(input_count_++, like.type(), like.range());
  }

  Expr now(const Expr& expression) {
    return substitute(expression, [this](const Expr& read) {
      if (const auto known = values_.find(read.id()); known != values_.end()) return known->second;
      const Variable& variable = variables_[read.id()];
      return values_.emplace(read.id(), variable.initial).first->second;
    });
  }

  std::span<const Variable> variables_;
  const std::function<Expr(VariableId)>& any_;
  std::map<VariableId, Expr> values_;
  std::vector<Condition> conditions_;
  std::map<VariableId, std::size_t> first_chosen_;
  VariableId input_count_ = 0;
};

}  // namespace

PathAnswer ask_path(std::span<const Effect> path, std::span<const Variable> variables,
                    const std::function<Expr(VariableId)>& any, solver::Queries& queries, lts::Budget& budget) {
  constexpr lts::Work step_work = 20, query_work = 2000;
  PathFormula formula(variables, any);
  for (std::size_t step = 0; step < path.size(); ++step) {
    budget.charge(step_work);
    formula.add(step, path[step]);
  }
  std::size_t first = formula.conditions().size();
  while (first > 0 && !formula.conditions()[first - 1].holds.is_false()) --first;

  PathAnswer answer{true};
  for (const auto& group : formula.groups(first)) {
    std::vector<Expr> conditions;
    conditions.reserve(group.size());
    for (const PathFormula::Condition& condition : group) conditions.push_back(condition.holds);
    budget.charge(query_work);
    queries.charge(budget);
    const solver::Solution solution = queries.solve(Expr::make(Op::And, conditions));
    if (!solution.is_satisfiable) answer.is_feasible.reset();
    if (solution.is_satisfiable == false) {
      answer = {false};
      for (const std::size_t place : queries.clash(conditions)) answer.clash.push_back(group[place].step);
      return answer;
    }
    for (const auto& [input, value] : solution.values) {
      const auto chosen = formula.first_chosen().find(input);
      if (chosen != formula.first_chosen().end()) answer.inputs.emplace(chosen->second, value);
    }
  }
  if (first != 0) return {.is_feasible = false, .clash = {formula.conditions()[first - 1].step}, .is_plain = true};
  return answer;
}

}  // namespace proviso::program
