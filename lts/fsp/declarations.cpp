#include "lts/fsp/declarations.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lts/fsp/limits.hpp"
#include "lts/liveness/monitor.hpp"

namespace proviso::lts::fsp {
namespace {

std::string indexed_name(const Name& name, std::span<const Value> indices) {
  return fmt::format("{}{}{}", name.text, indices.empty() ? "" : ".", Evaluator::join(indices));
}

}  // namespace

DeclarationCompiler::DeclarationCompiler(const ParsedFile& file, Evaluator& evaluator, Actions& actions, Budget& budget,
                                         Renaming renaming)
    : file_(file), evaluator_(evaluator), actions_(actions), budget_(budget), renaming_(std::move(renaming)) {}

Alphabet DeclarationCompiler::actions_in(const Label& label, Environment environment) {
  std::vector<ActionId> actions;
  for (const std::string& text : evaluator_.texts(label, environment)) {
    const ActionId written = actions_.intern(text);
    const auto renamed = renaming_.find(written);
    actions.push_back(renamed == renaming_.end() ? written : renamed->second);
  }
  return make_alphabet(std::move(actions));
}

const DeclarationCompiler::Instances& DeclarationCompiler::fluents() {
  if (fluents_) return *fluents_;
  Instances all;
  for (const FluentDefinition& definition : syntax_.fluents) {
    Bindings bindings;
    evaluator_.expand(definition.indices, nullptr, bindings, [&](std::span<const Value> indices, Environment inner) {
      const std::string name = indexed_name(definition.name, indices);
      const Fluent fluent{actions_in(definition.initiating, inner), actions_in(definition.terminating, inner),
                          definition.initially && evaluator_.number(*definition.initially, inner) != 0};
      if (const Alphabet both = intersect(fluent.initiating, fluent.terminating); !both.empty()) {
        evaluator_.fail(definition.name.offset, fmt::format("the action '{}' both starts and ends the fluent {}",
                                                            actions_.label(both.front()), name));
      }
      if (!all.emplace(name, fluent).second) {
        evaluator_.fail(definition.name.offset, fmt::format("the fluent {} is already defined", name));
      }
    });
  }
  return fluents_.emplace(std::move(all));
}

void DeclarationCompiler::add_progress(const ProgressDefinition& definition, std::vector<Declaration>& all) {
  Bindings bindings;
  evaluator_.expand(definition.indices, nullptr, bindings, [&](std::span<const Value> indices, Environment inner) {
    ProgressProperty property{actions_in(definition.actions, inner)};
    if (definition.condition) property.condition = actions_in(*definition.condition, inner);
    all.push_back({indexed_name(definition.name, indices), {syntax_.source, definition.name.offset}, property});
  });
}

std::vector<Declaration> DeclarationCompiler::declarations() {
  std::ignore = fluents();
  std::vector<Declaration> all;
  for (const ProgressDefinition& definition : syntax_.progress) {
    try {
      add_progress(definition, all);
    } catch (const InputError& error) {
      all.push_back({std::string(definition.name.text), {}, ProgressProperty(), error.diagnostics()});
    }
  }
  for (const AssertionDefinition& definition : syntax_.assertions) {
    if (definition.is_constraint) continue;
    all.push_back({std::string(definition.name.text), {syntax_.source, definition.name.offset}, Assertion()});
    try {
      all.back().claim = assertion(definition, {});
    } catch (const InputError& error) {
      all.back().errors = error.diagnostics();
    }
  }
  return all;
}

Assertion DeclarationCompiler::assertion(const AssertionDefinition& definition, std::span<const Value> arguments) {
  Bindings bindings;
  const Environment parameters = evaluator_.bind(definition.parameters, arguments, bindings);
  depth_ = size_ = 0;
  open_ = {&definition};
  finished_.clear();  // Or a chain of assertions could get round the limit on depth.
  const FormulaId root = formula(definition.formula, parameters);
  const Alphabet extension = definition.extension ? actions_in(*definition.extension, parameters) : Alphabet();
  return {formulas_, root, unite(formulas_->alphabet(root), extension)};
}

Lts DeclarationCompiler::constraint(const AssertionDefinition& definition, std::span<const Value> arguments) {
  const Assertion claim = assertion(definition, arguments);
  if (!(*formulas_)[claim.formula].is_safety) {
    evaluator_.fail(definition.name.offset,
                    fmt::format("the constraint {} must be a safety formula, but it waits for something with <> or U",
                                definition.name.text));
  }
  const Lts allowed = without_error_edges(watching(monitor_of(*formulas_, claim.formula, budget_), claim.alphabet));
  // LTSA leaves two actions of its automaton in the alphabet, where they never happen.
  const Alphabet leaked =
      make_alphabet({actions_.intern("*"), actions_.intern(fmt::format("@{}", definition.name.text))});
  return reachable_lts(allowed.state_count(), 0, no_state, unite(allowed.alphabet(), leaked),
                       [&](StateId state, const auto& emit) {
                         for (const Edge& edge : allowed.edges(state)) emit(edge.action, edge.target);
                       });
}

FormulaId DeclarationCompiler::formula(const Formula& syntax, Environment environment) {
  using Kind = Formula::Kind;
  if (++depth_ > max_instance_depth || ++size_ > max_formula_size) {
    evaluator_.fail(syntax.name.offset,
                    fmt::format("once expanded, this formula has more than the limit of {} levels or {} operators",
                                max_instance_depth, max_formula_size));
  }
  budget_.charge(16);
  FormulaId result = Formulas::truth;
  if (syntax.kind == Kind::Actions) {
    result = formulas_->holds({.initiating = actions_in(syntax.label, environment), .is_momentary = true});
  } else if (syntax.kind == Kind::Named) {
    result = named(syntax, environment);
  } else if (syntax.kind == Kind::Rigid) {
    result = evaluator_.number(syntax.expressions.front(), environment) != 0 ? Formulas::truth : Formulas::falsity;
  } else if (syntax.kind == Kind::Forall || syntax.kind == Kind::Exists) {
    std::vector<FormulaId> instances;
    Bindings bindings;
    evaluator_.expand(syntax.label, environment, bindings, [&](std::span<const Value>, Environment inner) {
      instances.push_back(formula(syntax.operands.front(), inner));
    });
    result = syntax.kind == Kind::Forall ? formulas_->all_of(instances) : formulas_->any_of(instances);
  } else {
    result = connective(syntax, environment);
  }
  --depth_;
  return result;
}

FormulaId DeclarationCompiler::connective(const Formula& syntax, Environment environment) {
  using Kind = Formula::Kind;
  Formulas& make = *formulas_;
  const FormulaId a = formula(syntax.operands.front(), environment);
  const FormulaId b = syntax.operands.size() > 1 ? formula(syntax.operands.back(), environment) : a;
  const auto implies = [&](FormulaId cause, FormulaId effect) {
    return make.any_of({Formulas::negation(cause), effect});
  };
  switch (syntax.kind) {
    case Kind::Not:
      return Formulas::negation(a);
    case Kind::Next:
      return make.next(a);
    case Kind::Eventually:
      return make.until(Formulas::truth, a);
    case Kind::Always:
      return make.always(a);
    case Kind::And:
      return make.all_of({a, b});
    case Kind::Or:
      return make.any_of({a, b});
    case Kind::Implies:
      return implies(a, b);
    case Kind::Equivalent:
      return make.all_of({implies(a, b), implies(b, a)});
    case Kind::Until:
      return make.until(a, b);
    default:
      return make.release(b, make.any_of({a, b}));
  }
}

FormulaId DeclarationCompiler::fluent_use(const Formula& syntax, Environment environment) {
  if (!syntax.expressions.empty()) {
    evaluator_.fail(syntax.name.offset,
                    fmt::format("the fluent {} takes indices in '[]', not arguments", syntax.name.text));
  }
  std::vector<FormulaId> instances;
  Bindings bindings;
  evaluator_.expand(syntax.label, environment, bindings, [&](std::span<const Value> indices, Environment) {
    const std::string name = indexed_name(syntax.name, indices);
    const auto found = fluents().find(name);
    if (found == fluents().end()) {
      evaluator_.fail(syntax.name.offset,
                      fmt::format("there is no fluent {}; {} is defined with other indices", name, syntax.name.text));
    }
    instances.push_back(formulas_->holds(found->second));
  });
  return formulas_->any_of(instances);
}

FormulaId DeclarationCompiler::named(const Formula& syntax, Environment environment) {
  const std::string_view name = syntax.name.text;
  if (file_.has_fluent(name)) return fluent_use(syntax, environment);
  const AssertionDefinition* definition = file_.assertion(name);
  if (definition == nullptr) {
    std::vector<std::string> known;
    known.reserve(syntax_.fluents.size() + syntax_.assertions.size());
    for (const FluentDefinition& fluent : syntax_.fluents) known.emplace_back(fluent.name.text);
    for (const AssertionDefinition& other : syntax_.assertions) known.emplace_back(other.name.text);
    evaluator_.fail(syntax.name.offset,
                    fmt::format("there is no fluent or assertion '{}'{}", name, did_you_mean(name, known)));
  }
  if (!syntax.label.empty() ||
      (!syntax.expressions.empty() && syntax.expressions.size() != definition->parameters.size())) {
    evaluator_.fail(syntax.name.offset, fmt::format("the assertion {} has {} parameter(s); give all in '()', or none",
                                                    name, definition->parameters.size()));
  }
  if (std::ranges::contains(open_, definition)) {
    evaluator_.fail(syntax.name.offset, fmt::format("the assertion {} is defined in terms of itself", name));
  }
  std::vector<Value> arguments;
  arguments.reserve(syntax.expressions.size());
  for (const Expression& argument : syntax.expressions) arguments.push_back(evaluator_.value(argument, environment));
  const std::string instance = fmt::format("{}({})", name, Evaluator::join(arguments, ","));
  if (const auto found = finished_.find(instance); found != finished_.end()) return found->second;
  Bindings bindings;
  open_.push_back(definition);
  const FormulaId result = formula(definition->formula, evaluator_.bind(definition->parameters, arguments, bindings));
  open_.pop_back();
  return finished_[instance] = result;
}

}  // namespace proviso::lts::fsp
