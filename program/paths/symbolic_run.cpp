#include "program/paths/symbolic_run.hpp"

#include <algorithm>
#include <random>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "program/analysis/tables.hpp"
#include "program/memory.hpp"

namespace proviso::program {

using lts::guarded::Op;

bool is_input(const Program& program, VariableId id, const PathOptions& options) {
  const Variable& variable = program.variables[id];
  if (variable.storage == Storage::Local) return std::ranges::contains(program.threads.front().parameters, id);
  return !options.starts_from_initial_values && !variable.is_const && !variable.name.empty();
}

SymbolicRun::SymbolicRun(const Program& program, const PathOptions& options)
    : program_(&program), thread_(&program.threads.front()), options_(&options) {
  for (const VariableId parameter : thread_->parameters) std::ignore = value_of(parameter);
}

Expr SymbolicRun::add_input(VariableId variable, Range range, std::optional<StatementId> statement, Expr guard) {
  const Expr symbol = Expr::variable(inputs_.size(), program_->variables[variable].read.type(), range);
  inputs_.push_back({symbol, variable, statement, std::move(guard)});
  return symbol;
}

SymbolicRun::Symbolic SymbolicRun::value_of(VariableId id) {
  if (const auto known = values_.find(id); known != values_.end()) return known->second;
  const Variable& variable = program_->variables[id];
  if (!is_input(*program_, id, *options_)) return {variable.initial};
  Range range = variable.is_bool ? Range{0, 1} : variable.read.range();
  if (const auto stated = options_->ranges.find(variable.name); stated != options_->ranges.end()) {
    if (!range.meets(stated->second)) {
      throw lts::InputError(
          fmt::format("the range of '{}' lies outside its type's {}..{}", variable.name, range.low, range.high));
    }
    range = {std::max(range.low, stated->second.low), std::min(range.high, stated->second.high)};
  }
  return values_[id] = {add_input(id, range, std::nullopt, {})};
}

SymbolicRun::Symbolic SymbolicRun::now(const Expr& expression) {
  if (expression.is_constant()) return {expression};
  boost::unordered_flat_map<const void*, Symbolic> images;
  for_each_part(expression, [&](const Expr& part) {
    Symbolic image = part.op() == Op::Variable ? value_of(part.id()) : Symbolic{part};
    if (!part.operands().empty()) {
      std::vector<Expr> operands;
      operands.reserve(part.operands().size());
      for (const Expr& operand : part.operands()) {
        const Symbolic& known = images.at(operand.identity());
        operands.push_back(known.value);
        image.depth = std::max(image.depth, known.depth + 1);
        image.has_many_cases |= known.has_many_cases;
      }
      if (part.op() == Op::Select) {
        image.value = selected(operands[0], operands[1]);
        image.has_many_cases = image.value.op() == Op::IfThenElse;
      } else if (image.has_many_cases && part.op() == Op::Equal && operands[1].is_constant()) {
        image.value = equal_by_cases(operands[0], operands[1].value());
      } else {
        image.value = Expr::make(part.op(), part.type(), std::move(operands));
      }
      if (image.value.operands().empty()) image.depth = 0;
    }
    images.emplace(part.identity(), std::move(image));
  });
  return images.at(expression.identity());
}

void SymbolicRun::require(const Expr& condition, StatementId origin) {
  if (condition.is_true()) return;
  conditions_.push_back(condition);
  origins_.push_back({origin, writers_of(thread_->statements()[origin])});
}

SymbolicRun::Writers SymbolicRun::united(WriterSet set) {
  if (!set.own && (set.left == 0 || set.right == 0 || set.left == set.right)) return std::max(set.left, set.right);
  writer_sets_.push_back(set);
  return writer_sets_.size() - 1;
}

SymbolicRun::Writers SymbolicRun::writers_of(const Statement& reader) {
  Writers all = 0;
  for (const VariableId id : reader.reads()) {
    if (const auto known = writers_.find(id); known != writers_.end()) all = united({{}, all, known->second});
  }
  return all;
}

std::vector<StatementId> SymbolicRun::assignments(std::size_t condition) const {
  std::vector<StatementId> all;
  std::set<Writers> seen;
  for (std::vector<Writers> open{origins_[condition].writers}; !open.empty();) {
    const Writers next = open.back();
    open.pop_back();
    if (!seen.insert(next).second) continue;
    const auto& [own, left, right] = writer_sets_[next];
    if (own) all.push_back(*own);
    open.insert(open.end(), {left, right});
  }
  return all;
}

void SymbolicRun::decide(StatementId decision) {
  require(now(thread_->statements()[decision].condition).value, decision);
}

void SymbolicRun::execute(const Statement& statement, const Symbolic& guard) {
  const StatementId id = thread_->id_of(statement);
  if (statement.writes().empty()) return require(!guard.value || now(statement.condition).value, id);
  constexpr std::size_t many_cases = 64;
  const bool is_assignment = statement.kind == Statement::Kind::Assign;
  Symbolic result =
      is_assignment ? now(statement.value) : Symbolic{add_input(statement.variable, statement.range, id, guard.value)};
  // A value that is only passed on needs no mention, and a store leaves the other cells as they were.
  const bool is_own = is_assignment && statement.value.op() != Op::Variable &&
                      (result.value.is_constant() || !program_->variables[statement.variable].name.empty());
  WriterSet writers{is_own ? std::optional(id) : std::nullopt,
                    is_own && result.value.op() != Op::Store ? 0 : writers_of(statement)};
  if (!guard.value.is_true()) {
    const Symbolic old = value_of(statement.variable);
    result = {Expr::make(Op::IfThenElse, {guard.value, result.value, old.value}),
              std::max({guard.depth, result.depth, old.depth}) + 1,
              result.has_many_cases || old.has_many_cases || old.depth > many_cases};
    writers.right = writers_[statement.variable];
  }
  greatest_depth_ = std::max(greatest_depth_, result.depth);
  values_.insert_or_assign(statement.variable, std::move(result));
  writers_[statement.variable] = united(writers);
}

std::vector<SymbolicRun::Departure> SymbolicRun::follow(LocationId start, const Routes::Leg& leg, const Routes& routes,
                                                        const std::function<bool(const Expr&)>& may_hold,
                                                        lts::Budget& budget) {
  // Expressions are walked and destroyed by recursion.
  constexpr std::size_t most_steps = 250'000, deepest = 32'000;
  const std::size_t most_open_rounds = std::max(16U, options_->unroll);
  std::vector<Departure> departures;
  // The guards exclude each other. The earliest location goes first, so that arms meet before they go on.
  struct Arrivals {
    std::vector<Expr> guards;
    std::size_t depth = 0;
  };
  std::map<LocationId, Arrivals> pending{{start, {{Expr()}}}};
  for (std::size_t open_rounds = 0; true;) {
    const auto next = std::ranges::find_if(pending, [&](const auto& at) { return at.first != leg.end; });
    if (next == pending.end()) break;
    const LocationId location = next->first;
    Symbolic guard;
    if (const auto& [guards, depth] = next->second; pending.size() > 1 || !departures.empty()) {
      guard = guards.size() == 1 ? Symbolic{guards.front(), depth} : Symbolic{Expr::make(Op::Or, guards), depth + 2};
    }
    pending.erase(next);
    for (const Statement& statement : thread_->from(location)) {
      budget.charge(32 + greatest_depth_ / 64);
      const StatementId id = thread_->id_of(statement);
      const bool is_branch = statement.kind == Statement::Kind::Branch;
      const bool ends_run =
          !is_branch && (statement.kind == Statement::Kind::Unsupported || statement.condition.is_false());
      const Symbolic test = is_branch ? now(statement.condition) : Symbolic();
      const Expr onward = test.value.is_true() ? guard.value : guard.value && test.value;
      if (onward.is_false()) continue;
      const bool goes_round = statement.target <= location && !onward.is_true();
      if (goes_round && !may_hold(onward)) continue;
      if ((ends_run && id != leg.statements.back()) || routes.is_decision(location) || ++steps_ > most_steps ||
          std::max(greatest_depth_, guard.depth) > deepest || (goes_round && ++open_rounds > most_open_rounds)) {
        departures.push_back({onward, id});
        continue;
      }
      if (!is_branch && !ends_run) execute(statement, guard);
      Arrivals& arrivals = pending[statement.target];
      arrivals.guards.push_back(onward);
      arrivals.depth = std::max({arrivals.depth, guard.depth, test.depth + 1});
    }
  }
  return departures;
}

std::optional<StatementId> SymbolicRun::approximation() const {
  for (const VariableId id : variables_of(Expr::make(Op::And, conditions_))) {
    const auto statement = inputs_[id].statement;
    if (statement && thread_->statements()[*statement].choice == Choice::Approximation) return statement;
  }
  return std::nullopt;
}

Expr SymbolicRun::under(const Model& model, const Expr& expression) {
  return substitute(expression, [&](const Expr& symbol) {
    const auto known = model.find(symbol.id());
    if (known != model.end()) return known->second;
    return Expr::constant(symbol.type(), std::clamp<Integer>(0, symbol.range().low, symbol.range().high));
  });
}

std::optional<SymbolicRun::Model> SymbolicRun::guess(lts::Budget& budget) const {
  constexpr std::size_t deep = 1000, tries = 16;
  if (greatest_depth_ < deep) return std::nullopt;
  const Expr condition = Expr::make(Op::And, conditions_);
  std::minstd_rand random(conditions_.size());
  for (std::size_t i = 0; i < tries; ++i) {
    budget.charge(16 * greatest_depth_);
    Model model;
    for (const Input& input : inputs_) {
      const Range& range = input.symbol.range();
      const Integer value = std::clamp<Integer>(Integer{random() % 201} - 100, range.low, range.high);
      model.emplace(input.symbol.id(), Expr::constant(input.symbol.type(), value));
    }
    if (under(model, condition).is_true()) return model;
  }
  return std::nullopt;
}

void SymbolicRun::name_inputs(const Model& model, Path& path) const {
  std::set<VariableId> mentioned;
  std::map<VariableId, std::set<Integer>> cells;
  for_each_part(Expr::make(Op::And, conditions_), [&](const Expr& part) {
    if (part.op() == Op::Variable) mentioned.insert(part.id());
    if (part.op() != Op::Select) return;
    for (std::vector<Expr> arrays{part[0]}; !arrays.empty();) {
      const Expr array = arrays.back();
      arrays.pop_back();
      if (array.op() == Op::Variable) cells[array.id()].insert(under(model, part[1]).value());
      if (array.op() == Op::Store) arrays.push_back(array[0]);
      if (array.op() == Op::IfThenElse) arrays.push_back(array[1].op() == Op::Store ? array[2] : array[1]);
    }
  });

  std::map<std::string, int> uses;
  const auto add = [&](const std::string& name, const Expr& value) {
    const int use = ++uses[name];
    path.inputs.emplace_back(use == 1 ? name : fmt::format("{}#{}", name, use), value.value());
  };
  for (const Input& input : inputs_) {
    const Statement* statement = input.statement ? &thread_->statements()[*input.statement] : nullptr;
    const Choice choice = statement != nullptr ? statement->choice : Choice::Input;
    const bool is_always_shown = choice == Choice::Input && !program_->variables[input.variable].is_pointer;
    if (under(model, input.guard).is_false() || (!is_always_shown && !mentioned.contains(input.symbol.id()))) continue;
    std::string name = program_->variables[input.variable].name;
    if (statement != nullptr) {
      name = choice == Choice::Clobber ? fmt::format("{} after {}", name, statement->text) : statement->text;
    }
    const Expr value = under(model, input.symbol);
    if (!value.type().is_array()) add(name, value);
    for (const Integer index : cells[input.symbol.id()]) {
      std::string cell = name;
      cell.insert(std::min(name.rfind("[]") + 1, name.size()), fmt::format("{}", index));
      add(cell, Expr::make(Op::Select, {value, Expr::constant({value.type().index_width}, index)}));
    }
  }
}

bool SymbolicRun::replay(const Model& model, const Routes& routes, Path& path) const {
  Memory memory(program_->variables);
  std::map<StatementId, std::vector<Expr>> choices;
  for (auto input = inputs_.rbegin(); input != inputs_.rend(); ++input) {
    if (!input->statement) memory.assign(input->variable, under(model, input->symbol));
    if (input->statement && under(model, input->guard).is_true()) {
      choices[*input->statement].push_back(under(model, input->symbol));
    }
  }
  std::size_t decisions = 0;
  LocationId location = 0;
  bool returns = true;
  for (std::size_t left = steps_ + path.route.decisions.size(); location != thread_->exit(); --left) {
    if (path.is_cut_off && decisions == path.route.decisions.size()) break;
    if (left == 0) return false;
    const auto arms = thread_->from(location);
    const auto is_open = [&](const Statement& arm) { return memory.holds(arm.condition); };
    const Statement& statement = arms.size() == 1 ? arms.front() : *std::ranges::find_if(arms, is_open);
    const StatementId id = thread_->id_of(statement);
    if (routes.is_decision(location)) {
      if (decisions == path.route.decisions.size() || path.route.decisions[decisions] != id) return false;
      ++decisions;
    }
    returns = !statement.condition.is_false();
    if (returns && !is_open(statement)) return false;
    if (statement.kind == Statement::Kind::Assign) memory.assign(statement.variable, statement.value);
    if (statement.kind == Statement::Kind::Choose) {
      if (choices[id].empty()) return false;
      memory.assign(statement.variable, choices[id].back());
      choices[id].pop_back();
    }
    location = statement.target;
  }
  name_inputs(model, path);
  if (thread_->result && returns && !path.is_cut_off && values_.contains(*thread_->result)) {
    const auto is_given = [&](VariableId id) {
      return !inputs_[id].statement || thread_->statements()[*inputs_[id].statement].choice == Choice::Input;
    };
    if (std::ranges::all_of(variables_of(values_.at(*thread_->result).value), is_given)) {
      path.result = memory.value(program_->variables[*thread_->result].read);
    }
  }
  return decisions == path.route.decisions.size();
}

}  // namespace proviso::program
