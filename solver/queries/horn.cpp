#include <fmt/format.h>

#include "solver/queries/inference.hpp"

namespace proviso::solver {

using lts::StateId;
using lts::guarded::Expr;

namespace {

/// A predicate for each location, over its live variables, and a clause for each command.
class HornSystem {
 public:
  HornSystem(const ControlFlow& flow, const Translation& translation, const Invariants& known)
      : flow_(flow), translation_(translation), clauses_(translation.context()) {
    Valuation initial;
    for (const lts::guarded::VariableId id : flow.live(0)) {
      initial.emplace(id, translation.term(flow.automaton().variables[id].initial, {}));
    }
    clauses_.push_back(holds_at(0, initial));
    for (const StateId location : flow.order()) {
      const auto invariant = known.find(location);
      flow.for_each_command(location, [&](const lts::guarded::Command& command, std::uint32_t) {
        add_clause(location, invariant == known.end() ? Expr() : invariant->second, command);
      });
    }
  }

  [[nodiscard]] const z3::expr_vector& clauses() const { return clauses_; }

  [[nodiscard]] std::optional<Expr> invariant(StateId location, const z3::model& model) const {
    const Valuation values = Unrolling(flow_, translation_, {}).any_values(location);
    return lift(model.eval(holds_at(location, values), false).simplify(), values, flow_.automaton().variables);
  }

 private:
  [[nodiscard]] z3::expr holds_at(StateId location, const Valuation& values) const {
    z3::context& context = translation_.context();
    if (location == lts::error_state) return context.bool_val(false);
    z3::sort_vector sorts(context);
    z3::expr_vector arguments(context);
    for (const auto& [id, value] : values) {
      sorts.push_back(value.get_sort());
      arguments.push_back(value);
    }
    return context.function(fmt::format("location!{}", location).c_str(), sorts, context.bool_sort())(arguments);
  }

  void add_clause(StateId location, const Expr& invariant, const lts::guarded::Command& command) {
    Unrolling step(flow_, translation_, {});
    const Valuation values = step.any_values(location);
    const Unrolling::Effect effect = step.effect(command, values);
    z3::expr_vector bound(translation_.context());
    for (const auto& [id, value] : values) bound.push_back(value);
    for (const z3::expr& input : effect.inputs) bound.push_back(input);
    const z3::expr body = holds_at(location, values) && translation_.term(invariant, values) &&
                          z3::mk_and(step.constraints()) && effect.guard;
    const z3::expr clause = z3::implies(body, holds_at(command.target, effect.values));
    clauses_.push_back(bound.empty() ? clause : z3::forall(bound, clause));
  }

  const ControlFlow& flow_;
  const Translation& translation_;
  z3::expr_vector clauses_;
};

}  // namespace

HornResult infer_with_spacer(const ControlFlow& flow, const Translation& translation, const Invariants& known,
                             std::uint32_t work, Dispatcher& dispatcher, Purpose purpose) {
  const HornSystem system(flow, translation, known);
  const Decision decision = dispatcher.solve_horn(system.clauses(), work, purpose);
  if (decision.answer != Answer::Sat) return {.is_unsafe = decision.answer == Answer::Unsat};
  Invariants invariants = known;
  for (const StateId location : flow.order()) {
    if (!flow.is_cut(location)) continue;
    const std::optional<Expr> found = system.invariant(location, *decision.model);
    invariants[location] = invariants[location] && found.value_or(Expr());
  }
  return {std::move(invariants)};
}

}  // namespace proviso::solver
