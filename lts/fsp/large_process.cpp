#include "lts/fsp/large_process.hpp"

#include <fmt/format.h>

#include "lts/fsp/families.hpp"
#include "lts/fsp/guarded_builder.hpp"
#include "lts/fsp/label_maps.hpp"
#include "lts/fsp/open_terms.hpp"
#include "lts/fsp/process_size.hpp"

namespace proviso::lts::fsp {
namespace {

void apply_label_maps(const ProcessDefinition& definition, Environment parameters, const ProcessContext& context,
                      Component& component) {
  if (!definition.relabels.empty()) {
    Relabelling(definition.relabels, context.evaluator, parameters, context.actions).apply(component);
  }
  if (!definition.hiding) return;
  const Alphabet hidden =
      hidden_with_families(definition, {&component, 1}, context.evaluator, parameters, context.actions);
  component.map_actions([&](ActionId action, std::vector<ActionId>& images) {
    images.push_back(contains(hidden, action) ? tau : action);
  });
}

void complete_property(const ProcessDefinition& definition, const guarded::Satisfiable& satisfiable,
                       Component& component) {
  const auto may_hold = [&](const guarded::Expr& condition) { return satisfiable(condition).value_or(true); };
  for (const guarded::Location& location : component.guarded->locations) {
    const std::vector<guarded::Command>& commands = location.commands;
    for (auto first = commands.begin(); first != commands.end(); ++first) {
      bool has_choice = first->action == tau;
      for (auto second = first + 1; second != commands.end() && second->action == first->action; ++second) {
        has_choice = has_choice || may_hold(first->guard && second->guard);
      }
      if (has_choice) throw NotSymbolic(definition.name.offset, "it is a property that may not be deterministic");
    }
  }
  component.set_automaton(complete_with_error(*component.guarded));
}

}  // namespace

bool lower_if_large(const ProcessDefinition& definition, Environment parameters, const ProcessContext& context,
                    const guarded::Lowering& lowering, Component& component) {
  const auto is_enumerated = [&](std::size_t offset) {
    return lowering.enumerated.contains({component.origin.source.get(), offset});
  };
  if (!lowering.satisfiable || is_enumerated(definition.name.offset)) return false;
  const double size = estimate_size(definition, parameters, context.evaluator);
  if (size <= lowering.threshold) return false;
  try {
    if (definition.minimal || definition.deterministic) {
      throw NotSymbolic(definition.name.offset, "it is `minimal` or `deterministic`");
    }
    guarded::Automaton automaton = build_guarded(definition, parameters, context, lowering.satisfiable, is_enumerated);
    automaton.enumerated_size = size;
    Component lowered = component;
    lowered.set_automaton(std::move(automaton));
    apply_label_maps(definition, parameters, context, lowered);
    if (definition.property) complete_property(definition, lowering.satisfiable, lowered);
    component = std::move(lowered);
    return true;
  } catch (const NotSymbolic& obstacle) {
    if (size <= guarded::max_enumeration_estimate) return false;
    context.evaluator.fail(
        obstacle.offset,
        fmt::format("{} has up to {:.2g} transitions, too many to enumerate, and cannot stay symbolic: {}",
                    component.name, size, obstacle.reason));
  }
}

}  // namespace proviso::lts::fsp
