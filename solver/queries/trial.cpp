#include "solver/queries/trial.hpp"

#include <algorithm>
#include <deque>
#include <set>

namespace proviso::solver {

using lts::guarded::Expr;
using lts::guarded::Firing;
using lts::guarded::Integer;
using lts::guarded::Op;

namespace {

constexpr Integer max_tried_values = 8;
constexpr std::size_t max_tried_choices = 512, max_listed_states = 2000;

std::vector<Firing> firings_of(const lts::guarded::Automaton& automaton, const lts::guarded::Command& command,
                               std::uint32_t number) {
  std::vector<Firing> firings{{number}};
  for (const lts::guarded::VariableId input : command.inputs) {
    const lts::guarded::Range range = automaton.variables[input].read.range();
    const Integer stride = range.size() <= max_tried_values ? 1 : range.size() - 1;
    for (const Firing& before : std::exchange(firings, {})) {
      for (Integer value = range.low; value <= range.high && firings.size() < max_tried_choices; value += stride) {
        firings.emplace_back(before).inputs.push_back(value);
      }
    }
  }
  return firings;
}

/// A location, and the values of its live variables.
using TrialState = std::pair<lts::StateId, std::vector<Integer>>;

Invariants listing(const ControlFlow& flow, const std::set<TrialState>& states) {
  Invariants invariants;
  for (const lts::StateId location : flow.order()) {
    if (!flow.is_cut(location)) continue;
    std::vector<Expr> listed;
    for (auto state = states.lower_bound({location, {}}); state != states.end() && state->first == location; ++state) {
      Expr is_state;
      for (std::size_t i = 0; i < state->second.size(); ++i) {
        const Expr& read = flow.automaton().variables[flow.live(location)[i]].read;
        is_state = is_state && equal(read, Expr::constant(read.type(), state->second[i]));
      }
      listed.push_back(is_state);
    }
    invariants.emplace(location, Expr::make(Op::Or, std::move(listed)));
  }
  return invariants;
}

}  // namespace

Reachability try_values(const ControlFlow& flow, std::size_t firings, const lts::Limits& limits) {
  const lts::guarded::Automaton& automaton = flow.automaton();
  if (std::ranges::any_of(automaton.variables, [](const auto& variable) { return variable.read.type().is_array(); }))
    return {};
  std::set<TrialState> seen;
  const auto is_new = [&](const lts::guarded::Machine& machine) {
    TrialState state{machine.location(), {}};
    for (const lts::guarded::VariableId id : flow.live(state.first))
      state.second.push_back(machine.values()[id].value());
    return seen.insert(std::move(state)).second;
  };
  std::deque<lts::guarded::Machine> queue{lts::guarded::Machine(automaton)};
  is_new(queue.front());
  std::vector<std::pair<std::size_t, Firing>> origins(1);  // How each state was first reached.
  bool has_failed = false;
  for (std::size_t source = 0, tried = 0; !queue.empty() && !has_failed; queue.pop_front(), ++source) {
    if (tried >= firings || limits.stop_reason() != nullptr) return {};
    flow.for_each_command(queue.front().location(), [&](const lts::guarded::Command& command, std::uint32_t number) {
      for (Firing& firing : firings_of(automaton, command, number)) {
        lts::guarded::Machine next = queue.front();
        ++tried;
        if (has_failed || next.take(firing) == nullptr || !is_new(next)) continue;
        has_failed = command.target == lts::error_state;
        origins.emplace_back(source, std::move(firing));
        queue.push_back(std::move(next));
      }
    });
  }
  if (!has_failed)
    return seen.size() <= max_listed_states ? Reachability{.invariants = listing(flow, seen)} : Reachability();
  lts::guarded::Run run;
  for (std::size_t state = origins.size() - 1; state != 0; state = origins[state].first)
    run.push_back(origins[state].second);
  std::ranges::reverse(run);
  return {std::move(run)};
}

}  // namespace proviso::solver
