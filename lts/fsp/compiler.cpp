#include "lts/fsp/compiler.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "lts/fsp/families.hpp"
#include "lts/fsp/label_maps.hpp"
#include "lts/fsp/large_process.hpp"
#include "lts/fsp/limits.hpp"
#include "lts/fsp/process_builder.hpp"
#include "lts/reduce/bisimulation.hpp"
#include "lts/reduce/determinise.hpp"
#include "lts/reduce/tau_shortcut.hpp"
#include "lts/search/compose.hpp"

namespace proviso::lts::fsp {
namespace {

/// Ends the whole compilation, where an InputError ends only one operand.
struct Runaway : std::exception {
  explicit Runaway(Diagnostic cause) : diagnostic(std::move(cause)) {}
  Diagnostic diagnostic;
};

std::string name_of_instance(const Definition& definition, std::span<const Value> arguments) {
  if (arguments.empty()) return std::string(definition.name.text);
  return fmt::format("{}({})", definition.name.text, Evaluator::join(arguments, ","));
}

/// FSP's `deterministic`, which leaves a deterministic process as it is.
Lts made_deterministic(Lts lts, Budget& budget) {
  return lts.is_deterministic() ? std::move(lts) : minimise(determinise(lts, budget), budget);
}

void prefix_operands(std::span<Network> operands, std::span<const std::string> prefixes, const std::string& shown) {
  for (Network& operand : operands) {
    operand.name.insert(0, shown);
    for (Scope& scope : operand.scopes) scope.name.insert(0, shown);
    for (Component& component : operand.components) {
      component.name.insert(0, shown);
      add_prefixes(component, prefixes, *operand.actions);
    }
  }
}

std::string shown_set(std::span<const std::string> labels) {
  if (labels.size() == 1) return labels.front();
  return fmt::format("{{{},{}{}}}", labels.front(), labels.size() > 2 ? "..," : "", labels.back());
}

}  // namespace

/// One more level of definitions within definitions.
class Compiler::Descent {
 public:
  Descent(Compiler& compiler, std::uint32_t offset) : compiler_(compiler) {
    if (compiler.depth_ == max_instance_depth) {
      throw Runaway(Diagnostic::at(*compiler.source_, offset,
                                   fmt::format("this recursion does not end within {} levels", max_instance_depth)));
    }
    ++compiler.depth_;
  }
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;
  ~Descent() { --compiler_.depth_; }

 private:
  Compiler& compiler_;
};

Compiler::Compiler(ParsedFile& file, const Overrides& overrides, std::shared_ptr<Actions> actions, Budget& budget,
                   guarded::Lowering lowering)
    : file_(file),
      source_(file.syntax().source),
      actions_(std::move(actions)),
      budget_(budget),
      lowering_(std::move(lowering)),
      evaluator_(*source_, file.globals(overrides, budget), budget) {}

std::vector<Declaration> Compiler::declarations(DeclarationCompiler::Renaming renaming) {
  return DeclarationCompiler(file_, evaluator_, *actions_, budget_, std::move(renaming)).declarations();
}

Network Compiler::compile(std::string_view target) {
  errors_.clear();
  instances_ = 0;
  Network network{std::string(target), actions_};
  try {
    if (const CompositeDefinition* definition = file_.composite(target)) {
      network = composite(*definition, {});
    } else if (file_.has_target(target)) {
      const ProcessDefinition* only = file_.process(target);
      CompositeBody all;
      for (const Definition& each : only != nullptr ? std::span(only, 1) : std::span(file_.syntax().processes)) {
        all.parts.push_back({.kind = CompositeBody::Kind::Call, .call = {each.name}});
      }
      if (all.parts.empty()) throw InputError(*source_, 0, "the file defines no process");
      Operands operands;
      add_operands(all, nullptr, operands);
      for (Network& operand : operands) network.append(std::move(operand));
    } else {
      throw InputError(
          fmt::format("there is no process or composite '{}'{}", target, did_you_mean(target, file_.targets())),
          source_->name);
    }
  } catch (const Runaway& runaway) {
    if (!std::ranges::contains(errors_, runaway.diagnostic)) errors_.push_back(runaway.diagnostic);
  }
  if (!errors_.empty()) throw InputError(errors_);
  return network;
}

void Compiler::warn(std::uint32_t offset, const std::function<std::string()>& message) {
  if (warned_.size() < max_errors && warned_.insert(offset).second) {
    warnings_.push_back(Diagnostic::at(*source_, offset, message()));
  }
}

Network Compiler::single(Component component) const { return {component.name, actions_, {component}}; }

Network Compiler::called(const Call& call, Environment environment) {
  const Descent descent(*this, call.name.offset);
  const std::string_view name = call.name.text;
  if (++instances_ > max_components) {
    throw Runaway(Diagnostic::at(*source_, call.name.offset,
                                 fmt::format("the target has more than the limit of {} components", max_components)));
  }
  std::vector<Value> arguments;
  arguments.reserve(call.arguments.size());
  for (const Expression& argument : call.arguments) arguments.push_back(evaluator_.value(argument, environment));
  const auto check_arity = [&](const Definition& definition) {
    if (arguments.empty() || arguments.size() == definition.parameters.size()) return;
    evaluator_.fail(call.name.offset, fmt::format("{} has {} parameter(s), but {} given; give all or none", name,
                                                  definition.parameters.size(), arguments.size()));
  };
  if (const ProcessDefinition* definition = file_.process(name)) {
    check_arity(*definition);
    return single(process(*definition, arguments));
  }
  if (const CompositeDefinition* definition = file_.composite(name)) {
    check_arity(*definition);
    Network network = composite(*definition, arguments);
    if (!errors_.empty()) return network;
    for (Component& component : network.components) {
      if (component.within.empty() || component.within.back() != name) component.within.emplace_back(name);
    }
    if (definition->hiding && !network.priority) network.close_hiding();
    make_nestable(network, budget_);
    return network;
  }
  if (const AssertionDefinition* assertion = file_.assertion(name); assertion != nullptr && assertion->is_constraint) {
    const Definition head{assertion->name, assertion->parameters};
    check_arity(head);
    const SharedLts lts = share(constraints_.constraint(*assertion, arguments));
    return single({name_of_instance(head, arguments), lts, false, {source_, assertion->name.offset}});
  }
  evaluator_.fail(call.name.offset,
                  fmt::format("there is no process or composite '{}'{}", name, did_you_mean(name, file_.targets())));
}

Component Compiler::process(const ProcessDefinition& definition, std::span<const Value> arguments) {
  const std::string name = name_of_instance(definition, arguments);
  if (const auto found = finished_.find({&definition, name}); found != finished_.end()) return found->second;
  const Descent descent(*this, definition.name.offset);
  Bindings bindings;
  const Environment parameters = evaluator_.bind(definition.parameters, arguments, bindings);
  const auto sequence_part = [&](const Call& call, Environment environment) {
    const Descent deeper(*this, call.name.offset);
    const Network part = called(call, environment);
    const bool is_process = file_.process(call.name.text) != nullptr;
    if (!errors_.empty() && !is_process) throw InputError(std::vector<Diagnostic>());
    guarded::require_finite(part, "be part of a sequence");
    return is_process ? part.components.front().lts : share(compose(part, budget_));
  };
  const ProcessContext context{evaluator_, *actions_, sequence_part, std::bind_front(&Compiler::warn, this)};
  Component component{name, nullptr, definition.property, {source_, definition.name.offset}};
  if (lower_if_large(definition, parameters, context, lowering_, component)) {
    return finished_[{&definition, name}] = component;
  }
  Lts lts = build_process(definition, parameters, context);
  if (!definition.relabels.empty())
    lts = Relabelling(definition.relabels, evaluator_, parameters, *actions_).apply(lts);
  if (definition.hiding) {
    const Alphabet hidden = hidden_by(definition, lts.alphabet(), evaluator_, parameters, *actions_);
    lts = restrict_to(lts, subtract(lts.alphabet(), hidden));
  }
  if (definition.property) {
    if (!lts.is_deterministic()) {
      evaluator_.fail(definition.name.offset,
                      fmt::format("the property {} must be deterministic, but it has {}", name,
                                  lts.has_tau() ? "a hidden action" : "two ways on from one state by the same action"));
    }
    lts = complete_with_error(lts);
  }
  if (definition.minimal) lts = minimise(lts, budget_);
  if (definition.deterministic) lts = made_deterministic(std::move(lts), budget_);
  component.lts = share(std::move(lts));
  return finished_[{&definition, name}] = component;
}

Network Compiler::composite(const CompositeDefinition& definition, std::span<const Value> arguments) {
  Network network{name_of_instance(definition, arguments), actions_};
  if (const auto found = finished_.find({&definition, network.name}); found != finished_.end()) {
    return single(found->second);
  }
  Bindings bindings;
  const Environment parameters = evaluator_.bind(definition.parameters, arguments, bindings);
  Operands operands;
  add_operands(definition.body, parameters, operands);
  for (Network& operand : operands) network.append(std::move(operand));
  if (!errors_.empty()) return network;
  if (network.components.empty() && depth_ == 0) {
    evaluator_.fail(definition.name.offset, fmt::format("{} has no components", network.name));
  }
  if (definition.priority) guarded::require_finite(network, "apply a priority");
  if (definition.hiding && network.has_guarded()) {
    refuse_shared_families(network);
    network.hidden = hidden_with_families(definition, network.components, evaluator_, parameters, *actions_);
  } else if (definition.priority || definition.hiding) {
    const Alphabet visible = network.visible_actions();
    if (definition.priority) {
      network.priority = {matching(visible, evaluator_.texts(*definition.priority, parameters), *actions_),
                          definition.priority_is_low};
    }
    network.hidden = hidden_by(definition, visible, evaluator_, parameters, *actions_);
  }
  if (!definition.deterministic && !definition.minimal && !definition.property && !definition.compose) return network;

  Lts lts = compose(network, budget_);
  if (definition.deterministic || definition.property) {
    lts = made_deterministic(std::move(lts), budget_);
  } else if (definition.minimal) {
    lts = minimise(shortcut_tau(std::move(lts), budget_), budget_);
  }
  if (definition.property) lts = complete_with_error(lts);
  return single(finished_[{&definition, network.name}] = {
                    network.name, share(std::move(lts)), definition.property, {source_, definition.name.offset}});
}

void Compiler::add_operands(const CompositeBody& body, Environment environment, Operands& operands) {
  const Descent descent(*this, body.offset);
  const std::size_t first = operands.size();
  try {
    add_labelled(body, environment, operands);
    if (!body.relabels.empty()) relabel(body, environment, std::span(operands).subspan(first));
  } catch (const InputError& error) {
    for (const Diagnostic& diagnostic : error.diagnostics()) {
      if (errors_.size() + 1 >= max_errors) throw Runaway(diagnostic);
      const auto same_place = [&](const Diagnostic& known) {
        return known.line == diagnostic.line && known.column == diagnostic.column;
      };
      if (std::ranges::none_of(errors_, same_place)) errors_.push_back(diagnostic);
    }
  }
}

void Compiler::add_labelled(const CompositeBody& body, Environment environment, Operands& operands) {
  const std::size_t first = operands.size();
  if (body.labelling) {
    Bindings bindings;
    evaluator_.expand(*body.labelling, environment, bindings, [&](std::span<const Value> values, Environment inner) {
      const std::size_t first_of_copy = operands.size();
      add_unlabelled(body, inner, operands);
      const std::string prefix = Evaluator::join(values);
      prefix_operands(std::span(operands).subspan(first_of_copy), {&prefix, 1}, prefix + ":");
    });
  } else {
    add_unlabelled(body, environment, operands);
  }
  if (!body.sharing) return;
  const std::vector<std::string> prefixes = evaluator_.texts(*body.sharing, environment);
  if (prefixes.empty()) evaluator_.fail(body.offset, "this set is empty, so nobody shares the process");
  prefix_operands(std::span(operands).subspan(first), prefixes, shown_set(prefixes) + "::");
}

void Compiler::add_unlabelled(const CompositeBody& body, Environment environment, Operands& operands) {
  using Kind = CompositeBody::Kind;
  switch (body.kind) {
    case Kind::Call:
      return operands.push_back(called(body.call, environment));
    case Kind::Conditional:
      return add_operands(body.parts[evaluator_.number(body.condition, environment) != 0 ? 0 : 1], environment,
                          operands);
    case Kind::Parallel:
      for (const CompositeBody& part : body.parts) add_operands(part, environment, operands);
      return;
    case Kind::Forall:
      Bindings bindings;
      evaluator_.expand(body.ranges, environment, bindings, [&](std::span<const Value>, Environment inner) {
        add_operands(body.parts.front(), inner, operands);
      });
  }
}

void Compiler::relabel(const CompositeBody& body, Environment environment, std::span<Network> operands) {
  const Relabelling relabelling(body.relabels, evaluator_, environment, *actions_);
  for (Network& operand : operands) {
    // Actions of a named composite that are merged afterwards did not synchronise inside it.
    if (errors_.empty() && operand.components.size() > 1 && relabelling.merges(operand.visible_actions())) {
      operand = single({operand.name, share(compose(operand, budget_))});
    }
    refuse_shared_families(operand);
    for (Component& component : operand.components) relabelling.apply(component);
  }
}

}  // namespace proviso::lts::fsp
