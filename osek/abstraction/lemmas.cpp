#include "osek/abstraction/lemmas.hpp"

#include <algorithm>

namespace proviso::osek {
namespace {

using lts::guarded::Op;

constexpr lts::Work lemma_work = 100, query_work = 3000;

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

Lemmas::Lemmas(const System& system, const Precision& precision, const Values& values, solver::Queries& queries,
               lts::Budget& budget)
    : system_(system), precision_(precision), values_(values), queries_(queries), budget_(budget) {
  variables_.reserve(precision.lemmas.size());
  for (const Expr& lemma : precision.lemmas) variables_.push_back(variables_of(lemma));
}

Lemmas::State Lemmas::initial() {
  const std::vector<program::Variable>& variables = system_.program.variables;
  const auto is_local = [&](VariableId id) {
    return id < variables.size() && variables[id].storage == program::Storage::Local;
  };
  Set holding;
  for (std::uint32_t lemma = 0; lemma < variables_.size(); ++lemma) {
    if (std::ranges::any_of(variables_[lemma], is_local)) continue;
    const auto at_first = [&](const Expr& read) {
      return read.id() < variables.size() ? variables[read.id()].initial : read;
    };
    if (!is_possible(!substitute(precision_.lemmas[lemma], at_first))) holding.push_back(lemma);
  }
  return sets_.number(std::move(holding));
}

std::vector<VariableId> Lemmas::linked_to(std::span<const VariableId> variables) const {
  std::set<VariableId> linked(variables.begin(), variables.end());
  for (VariableId ghost = 0; ghost < precision_.ghosts.size(); ++ghost) {
    if (linked.contains(precision_.ghosts[ghost])) linked.insert(system_.program.variables.size() + ghost);
  }
  std::vector<Expr> rest = precision_.lemmas, taken;
  take_linked(rest, linked, taken);
  return taken.empty() ? std::vector<VariableId>() : std::vector(linked.begin(), linked.end());
}

/// What is known once the chosen variables have their new values. A lemma with a ghost holds for each of those too.
std::vector<Expr> Lemmas::hypotheses(const Set& known, const Effect& effect, const Values::State& values) const {
  const std::size_t first_ghost = system_.program.variables.size();
  std::vector<Expr> facts;
  for (const std::uint32_t lemma : known) {
    if (meets(variables_[lemma], effect.chosen)) continue;
    facts.push_back(precision_.lemmas[lemma]);
    for (const VariableId ghost : variables_[lemma]) {
      if (ghost < first_ghost || !std::ranges::contains(effect.chosen, precision_.ghosts[ghost - first_ghost]))
        continue;
      const Expr chosen = system_.narrowed(system_.read(precision_.ghosts[ghost - first_ghost]));
      facts.push_back(
          substitute(precision_.lemmas[lemma], [&](const Expr& read) { return read.id() == ghost ? chosen : read; }));
    }
  }
  for (Expr& fact : facts) fact = values_.narrowed(fact, values);
  return facts;
}

Lemmas::State Lemmas::after(State state, const Effect& effect, const std::vector<VariableId>& dead,
                            const Values::State& values) {
  const Set& known = sets_[state];
  budget_.charge(lemma_work * (1 + known.size()));
  queries_.charge(budget_);
  std::vector<VariableId> written = effect.chosen;
  for (const program::Update& update : effect.updates) written.push_back(update.variable);
  const Expr guard = values_.narrowed(effect.guard, values);
  const std::vector<Expr> facts = hypotheses(known, effect, values);
  if (std::ranges::any_of(facts, &Expr::is_false)) return none;
  // The values may have taken in all that the guard says, and then the lemmas learn it from them.
  const std::vector<VariableId> guarded = variables_of(effect.guard);
  std::set<VariableId> linked(guarded.begin(), guarded.end());
  std::vector<Expr> unused = facts, used{guard};
  take_linked(unused, linked, used);
  if (!is_possible(Expr::make(Op::And, used))) return none;
  std::set<VariableId> informed = linked;
  for (const std::uint32_t lemma : known) {
    if (meets(variables_[lemma], guarded)) informed.insert(variables_[lemma].begin(), variables_[lemma].end());
  }

  Set holding, candidates;
  std::vector<Expr> goals;
  for (std::uint32_t lemma = 0; lemma < variables_.size(); ++lemma) {
    if (meets(variables_[lemma], dead)) continue;
    if (!meets(variables_[lemma], written)) {
      const bool is_known = std::ranges::binary_search(known, lemma);
      if (is_known) holding.push_back(lemma);
      if (is_known || !meets(variables_[lemma], informed)) continue;
    }
    const Expr goal = values_.narrowed(effect.before(precision_.lemmas[lemma]), values);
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
  return sets_.number(std::move(holding));
}

Expr Lemmas::description(State state) const {
  Expr all;
  for (const std::uint32_t lemma : sets_[state]) {
    if (variables_[lemma].back() < system_.program.variables.size()) all = all && precision_.lemmas[lemma];
  }
  return all;
}

bool Lemmas::is_possible(const Expr& condition) {
  if (condition.is_constant()) return condition.is_true();
  if (const auto known = possible_.find(condition); known != possible_.end()) return known->second;
  budget_.charge(query_work);
  std::optional<bool> answer = queries_.solve(condition, solver::Purpose::Guard).is_satisfiable;
  if (!answer) answer = queries_.satisfiable(condition);  // With the effort that the path query had.
  return possible_[condition] = answer.value_or(true);
}

// As in Houdini, each model strikes out all the goals that it makes false.
std::vector<bool> Lemmas::implied(const Expr& hypothesis, std::span<const Expr> goals) {
  std::vector<bool> stands(goals.size(), true);
  while (true) {
    std::vector<Expr> open;
    for (std::size_t i = 0; i < goals.size(); ++i) {
      if (stands[i]) open.push_back(goals[i]);
    }
    if (open.empty()) return stands;
    budget_.charge(query_work);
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
