#include "osek/abstraction/data.hpp"

#include <algorithm>

namespace proviso::osek {
namespace {

using lts::guarded::Op;

constexpr lts::Work new_successor_work = 20, solver_call_work = 15'000;

bool meets(std::span<const VariableId> variables, const std::set<VariableId>& others) {
  return std::ranges::any_of(variables, [&](VariableId id) { return others.contains(id); });
}

bool meets(std::span<const VariableId> variables, const std::vector<VariableId>& few) {
  return std::ranges::find_first_of(variables, few) != variables.end();
}

/// Moves into `taken` the conditions that are linked to `variables` through shared variables, and adds theirs.
void take_linked(std::vector<Expr>& conditions, std::set<VariableId>& variables, std::vector<Expr>& taken) {
  const auto take = [&](const Expr& condition) {
    const std::vector<VariableId> own = variables_of(condition);
    if (!meets(own, variables)) return false;
    variables.insert(own.begin(), own.end());
    taken.push_back(condition);
    return true;
  };
  while (std::erase_if(conditions, take) != 0) continue;
}

}  // namespace

Data::Data(const System& system, const Precision& precision, solver::Queries& queries, lts::Budget& budget)
    : system_(system), precision_(precision), queries_(queries), budget_(budget) {
  for (const Expr& lemma : precision.lemmas) {
    const std::vector<VariableId>& variables = lemma_variables_.emplace_back(variables_of(lemma));
    in_lemmas_.insert(variables.begin(), variables.end());
  }
  Effect start;
  for (const VariableId id : precision.tracked) {
    const program::Variable& variable = system.program.variables[id];
    if (variable.storage != program::Storage::Local) start.updates.push_back({id, variable.initial});
  }
  changes_.push_back({.effect = start, .variables = start.variables(), .touches_lemmas = true});
  std::ignore = successor({{}, lemma_sets_.number({})}, 1);
}

bool Data::notices(const Effect& effect) const {
  const auto is_tracked = [this](VariableId id) { return precision_.tracked.contains(id); };
  return std::ranges::any_of(effect.chosen, is_tracked) ||
         std::ranges::any_of(variables_of(effect.guard), is_tracked) ||
         std::ranges::any_of(effect.updates, is_tracked, &program::Update::variable);
}

Data::Step Data::step(const Effect& effect, std::vector<VariableId> dead) {
  Effect seen = notices(effect) || effect.guard.is_false() ? effect : Effect();
  std::erase_if(seen.updates, [this](const auto& update) { return !precision_.tracked.contains(update.variable); });
  if (dead.empty() && seen.chosen.empty() && seen.updates.empty() && seen.guard.is_true()) return idle;
  const auto [known, is_new] = steps_.try_emplace({effects_.number(seen), dead}, changes_.size());
  if (is_new) {
    std::vector<VariableId> variables = seen.variables();
    const bool touches_lemmas = meets(variables, in_lemmas_) || meets(dead, in_lemmas_);
    changes_.push_back({std::move(seen), std::move(dead), std::move(variables), touches_lemmas});
  }
  return known->second;
}

Data::State Data::after(State state, Step step) {
  if (step == idle) return state;
  if (const auto known = successors_.find({state, step}); known != successors_.end()) return known->second;
  const State next = successor(states_[state], step);
  successors_.emplace(std::pair(state, step), next);
  return next;
}

std::size_t Data::value_count(VariableId variable) const {
  const auto found = admitted_.find(variable);
  return found == admitted_.end() ? 0 : found->second.size();
}

std::optional<Integer> Data::value_of(const Expr& expression, const Values& values) const {
  const Op op = expression.op();
  if (op == Op::Constant) return expression.value();
  if (op == Op::Variable) {
    const auto found = values.find(expression.id());
    if (found == values.end()) return std::nullopt;
    return lts::guarded::apply(Op::Add, expression.type(), found->second, 0);
  }
  if (op == Op::And || op == Op::Or || op >= Op::Fill) return std::nullopt;
  const std::optional<Integer> a = value_of(expression[0], values);
  if (!a) return std::nullopt;
  if (op == Op::Not) return 1 - *a;
  if (op == Op::Cast) return lts::guarded::apply(Op::Add, expression.type(), *a, 0);
  if (op == Op::IfThenElse) return value_of(expression[*a != 0 ? 1 : 2], values);
  const std::optional<Integer> b = value_of(expression[1], values);
  return b ? std::optional(lts::guarded::apply(op, expression[0].type(), *a, *b)) : std::nullopt;
}

Expr Data::with_values(const Expr& expression, const Values& values) const {
  if (const auto value = value_of(expression, values)) return Expr::constant(expression.type(), *value);
  return substitute(expression, [&](const Expr& variable) {
    const auto found = values.find(variable.id());
    return found == values.end() ? variable : Expr::constant(variable.type(), found->second);
  });
}

// A value that is once followed always is, and one that is once refused too, so a step has the same successor each
// time.
void Data::admit(Values& values, VariableId variable, const Expr& value) {
  values.erase(variable);
  const std::size_t limit = precision_.value_limit(system_, variable);
  if (limit == 0 || !value.is_constant()) return;
  const auto bits = static_cast<std::int64_t>(value.value());
  std::set<std::int64_t>& admitted = admitted_[variable];
  if (admitted.size() < limit) admitted.insert(bits);
  if (admitted.contains(bits)) {
    values[variable] = bits;
  } else {
    overflowed_.insert(variable);
  }
}

Data::State Data::successor(const Knowledge& before, Step step) {
  budget_.charge(new_successor_work);
  const Change& change = changes_[step];
  const Effect& effect = change.effect;
  Values values = before.values;
  for (const VariableId id : effect.chosen) values.erase(id);
  const Expr guard = with_values(effect.guard, values);
  if (guard.is_false()) return none;

  std::uint32_t lemmas = before.lemmas;
  if (change.touches_lemmas) {
    std::pair key(Knowledge{{}, lemmas}, step);
    std::ranges::copy_if(
        before.values, std::inserter(key.first.values, key.first.values.end()), [&](const auto& entry) {
          return in_lemmas_.contains(entry.first) || std::ranges::binary_search(change.variables, entry.first);
        });
    const auto known = lemma_successors_.find(key);
    lemmas = known != lemma_successors_.end() ? known->second : lemmas_after(lemmas, change, guard, before.values);
    lemma_successors_.emplace(std::move(key), lemmas);
    if (lemmas == none) return none;
  } else if (!is_possible(guard)) {
    return none;
  }

  for (const Expr& fact : program::conjuncts_of(guard)) {
    if (fact.op() != Op::Equal || !(fact[0].is_constant() || fact[1].is_constant())) continue;
    const Expr& term = fact[fact[0].is_constant() ? 1 : 0];
    const Expr& variable = term.op() == Op::Cast && !term.may_wrap() ? term[0] : term;
    if (variable.op() == Op::Variable) admit(values, variable.id(), fact[fact[0].is_constant() ? 0 : 1]);
  }
  Knowledge after{values, lemmas};
  for (const program::Update& update : effect.updates) {
    if (update.value.type().is_integer()) admit(after.values, update.variable, with_values(update.value, values));
  }
  for (const VariableId id : change.dead) after.values.erase(id);
  return states_.number(std::move(after));
}

/// What is known once the chosen variables have their new values. A lemma with a ghost holds for each of those too.
std::vector<Expr> Data::hypotheses(const Lemmas& known, const Change& change, const Values& values) const {
  const std::size_t first_ghost = system_.program.variables.size();
  std::vector<Expr> facts;
  for (const std::uint32_t lemma : known) {
    if (meets(lemma_variables_[lemma], change.effect.chosen)) continue;
    const Expr fact = facts.emplace_back(with_values(precision_.lemmas[lemma], values));
    for (const VariableId ghost : lemma_variables_[lemma]) {
      if (ghost < first_ghost || std::ranges::count(change.effect.chosen, precision_.ghosts[ghost - first_ghost]) == 0)
        continue;
      const Expr chosen = system_.narrowed(system_.read(precision_.ghosts[ghost - first_ghost]));
      facts.push_back(
          substitute(fact, [&](const Expr& variable) { return variable.id() == ghost ? chosen : variable; }));
    }
  }
  return facts;
}

std::uint32_t Data::lemmas_after(std::uint32_t known_set, const Change& change, const Expr& guard,
                                 const Values& old_values) {
  const Effect& effect = change.effect;
  const Lemmas& known = lemma_sets_[known_set];
  Values values = old_values;
  std::vector<VariableId> written = effect.chosen;
  for (const VariableId id : effect.chosen) values.erase(id);
  for (const program::Update& update : effect.updates) written.push_back(update.variable);
  std::vector<Expr> unused = hypotheses(known, change, values), used{guard};
  if (std::ranges::any_of(unused, &Expr::is_false)) return none;
  const std::vector<VariableId> guarded = variables_of(guard);
  std::set<VariableId> linked(guarded.begin(), guarded.end());
  take_linked(unused, linked, used);
  if (!is_possible(Expr::make(Op::And, used))) return none;

  Lemmas holding, candidates;
  std::vector<Expr> goals;
  const std::set<VariableId> informed = linked;
  const std::vector<Expr> facts = hypotheses(known, change, values);
  for (std::uint32_t lemma = 0; lemma < precision_.lemmas.size(); ++lemma) {
    const std::vector<VariableId>& variables = lemma_variables_[lemma];
    if (meets(variables, change.dead)) continue;
    if (!meets(variables, written)) {
      const bool is_known = std::ranges::binary_search(known, lemma);
      if (is_known) holding.push_back(lemma);
      if (is_known || !meets(variables, informed)) continue;
    }
    const Expr goal = with_values(effect.before(precision_.lemmas[lemma]), values);
    const auto is_stated = [&](const Expr& condition) {
      const auto is_same = [&](const Expr& fact) { return program::SameForm()(fact, condition); };
      return condition.is_true() || is_same(guard) || std::ranges::any_of(facts, is_same);
    };
    if (is_stated(goal)) holding.push_back(lemma);
    if (is_stated(goal) || is_stated(!goal)) continue;
    candidates.push_back(lemma);
    goals.push_back(goal);
    for (const VariableId id : variables_of(goal)) linked.insert(id);
  }
  take_linked(unused, linked, used);
  const std::vector<bool> follows = implied(Expr::make(Op::And, used), goals);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (follows[i]) holding.push_back(candidates[i]);
  }
  std::ranges::sort(holding);
  return lemma_sets_.number(std::move(holding));
}

bool Data::is_possible(const Expr& condition) {
  if (condition.is_constant()) return condition.is_true();
  if (const auto known = possible_.find(condition); known != possible_.end()) return known->second;
  budget_.charge(solver_call_work);
  return possible_[condition] = queries_.solve(condition, solver::Purpose::Guard).is_satisfiable.value_or(true);
}

// As in Houdini, each model strikes out all the goals that it makes false.
std::vector<bool> Data::implied(const Expr& hypothesis, std::span<const Expr> goals) {
  std::vector<bool> stands(goals.size(), true);
  while (true) {
    std::vector<Expr> open;
    for (std::size_t i = 0; i < goals.size(); ++i) {
      if (stands[i]) open.push_back(goals[i]);
    }
    if (open.empty()) return stands;
    budget_.charge(solver_call_work);
    const solver::Solution solution = queries_.solve(hypothesis && !Expr::make(Op::And, open), solver::Purpose::Guard);
    if (solution.is_satisfiable == false) return stands;
    const auto in_model = [&](const Expr& variable) {
      const auto found = solution.values.find(variable.id());
      return found != solution.values.end() ? found->second : variable;
    };
    for (std::size_t i = 0; i < goals.size(); ++i) {
      if (!stands[i]) continue;
      stands[i] =
          solution.is_satisfiable ? substitute(goals[i], in_model).is_true() : !is_possible(hypothesis && !goals[i]);
    }
    if (!solution.is_satisfiable) return stands;
  }
}

}  // namespace proviso::osek
