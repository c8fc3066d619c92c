#include "solver/queries/unrolling.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace proviso::solver {

using lts::StateId;
using lts::guarded::Command;
using lts::guarded::VariableId;

Unrolling::Unrolling(const ControlFlow& flow, const Translation& translation, RoundsEnd rounds_end)
    : flow_(flow), translation_(translation), rounds_end_(rounds_end), constraints_(translation.context()) {}

z3::expr Unrolling::fresh(VariableId variable) {
  const lts::guarded::Variable& declared = flow_.automaton().variables[variable];
  return translation_.declare(fmt::format("{}!{}", declared.name, names_++), declared.read, constraints_);
}

z3::expr Unrolling::fresh_flag() { return translation_.context().bool_const(fmt::format("at!{}", names_++).c_str()); }

Valuation Unrolling::any_values(StateId location) {
  Valuation values;
  for (const VariableId variable : flow_.live(location)) values.emplace(variable, fresh(variable));
  return values;
}

Unrolling::Effect Unrolling::effect(const Command& command, Valuation values) {
  std::vector<z3::expr> inputs;
  for (const VariableId input : command.inputs) {
    values.erase(input);
    values.emplace(input, inputs.emplace_back(fresh(input)));
  }
  Effect result{translation_.term(command.guard, values), std::move(inputs)};
  for (const VariableId variable : flow_.live(command.target)) {
    const auto update = std::ranges::find(command.updates, variable, &lts::guarded::Update::variable);
    result.values.emplace(
        variable, update == command.updates.end() ? values.at(variable) : translation_.term(update->value, values));
  }
  return result;
}

void Unrolling::start() {
  Arrival first{translation_.context().bool_val(true)};
  for (const VariableId variable : flow_.live(0)) {
    first.values.emplace(variable, translation_.term(flow_.automaton().variables[variable].initial, {}));
  }
  arrive(0, false, std::move(first));
}

Unrolling::Visit Unrolling::start_anywhere_at(StateId location) {
  visits_.push_back({location, fresh_flag(), any_values(location)});
  ways_in_.emplace_back();
  leave(visits_.size() - 1);
  return visits_.back();
}

void Unrolling::arrive(StateId target, bool closes_loop, Arrival arrival) {
  arrivals_.push_back(std::move(arrival));
  if (target == lts::error_state) return failures_.push_back(arrivals_.size() - 1);
  const bool ends_round = rounds_end_ == RoundsEnd::AtCutPoints ? flow_.is_cut(target) : closes_loop;
  (ends_round ? next_round_ : this_round_)[flow_.rank(target)].push_back(arrivals_.size() - 1);
}

void Unrolling::leave(std::size_t visit) {
  const Visit& from = visits_[visit];
  flow_.for_each_command(from.location, [&](const Command& command, std::uint32_t number) {
    Effect step = effect(command, from.values);
    const z3::expr taken = step.guard.is_true() ? from.reached : from.reached && step.guard;
    arrive(command.target,
           command.target != lts::error_state && flow_.rank(command.target) <= flow_.rank(from.location),
           {taken, std::move(step.values), visit, number, std::move(step.inputs)});
  });
}

std::size_t Unrolling::merge(StateId location, std::vector<std::size_t> arrivals) {
  const Arrival& first = arrivals_[arrivals.front()];
  const bool needs_flag = arrivals.size() > 1 || !first.taken.is_const();
  Visit visit{location, needs_flag ? fresh_flag() : first.taken};
  std::vector<VariableId> differing;
  for (const VariableId variable : flow_.live(location)) {
    const z3::expr& value = first.values.at(variable);
    const auto agrees = [&](std::size_t other) { return z3::eq(arrivals_[other].values.at(variable), value); };
    const bool is_agreed = std::ranges::all_of(arrivals, agrees);
    visit.values.emplace(variable, is_agreed ? value : fresh(variable));
    if (!is_agreed) differing.push_back(variable);
  }
  z3::expr_vector ways(translation_.context());
  for (const std::size_t index : arrivals) {
    Arrival& arrival = arrivals_[index];
    z3::expr_vector conditions(translation_.context());
    conditions.push_back(arrival.taken);
    for (const VariableId variable : differing)
      conditions.push_back(visit.values.at(variable) == arrival.values.at(variable));
    const z3::expr way = differing.empty() ? arrival.taken : z3::mk_and(conditions);
    ways.push_back(way);
    arrival.taken = way;
  }
  if (needs_flag) constraints_.push_back(z3::implies(visit.reached, ways.size() == 1 ? ways[0] : z3::mk_or(ways)));
  visits_.push_back(std::move(visit));
  ways_in_.push_back(std::move(arrivals));
  return visits_.size() - 1;
}

std::vector<Unrolling::Visit> Unrolling::round() {
  while (!this_round_.empty()) {
    auto next = this_round_.extract(this_round_.begin());
    leave(merge(flow_.order()[next.key()], std::move(next.mapped())));
  }
  ends_.clear();
  std::vector<Visit> ends;
  for (auto& [rank, arrivals] : std::exchange(next_round_, {})) {
    ends_.push_back(merge(flow_.order()[rank], std::move(arrivals)));
    ends.push_back(visits_.back());
  }
  return ends;
}

void Unrolling::resume() {
  for (const std::size_t end : std::exchange(ends_, {})) {
    arrivals_.push_back({visits_[end].reached, visits_[end].values, end, stays});
    this_round_[flow_.rank(visits_[end].location)].push_back(arrivals_.size() - 1);
  }
}

z3::expr Unrolling::take_failure() {
  last_failures_ = std::exchange(failures_, {});
  z3::expr_vector ways(translation_.context());
  for (const std::size_t failure : last_failures_) ways.push_back(arrivals_[failure].taken);
  return ways.empty() ? translation_.context().bool_val(false) : z3::mk_or(ways);
}

lts::guarded::Run Unrolling::run_of(const z3::model& model) const {
  lts::guarded::Run run;
  const auto is_taken = [&](std::size_t arrival) { return model.eval(arrivals_[arrival].taken, true).is_true(); };
  for (const std::vector<std::size_t>* ways = &last_failures_;;) {
    const auto way = std::ranges::find_if(*ways, is_taken);
    if (way == ways->end()) throw std::logic_error("Z3's model has a visit that nothing leads to");
    const Arrival& arrival = arrivals_[*way];
    if (arrival.source == none) break;
    ways = &ways_in_[arrival.source];
    if (arrival.command == stays) continue;
    const Command& command = flow_.automaton().locations[visits_[arrival.source].location].commands[arrival.command];
    lts::guarded::Firing& firing = run.emplace_back(lts::guarded::Firing{arrival.command});
    for (std::size_t i = 0; i < command.inputs.size(); ++i) {
      const lts::guarded::Type type = flow_.automaton().variables[command.inputs[i]].read.type();
      firing.inputs.push_back(translation_.value(model, arrival.inputs[i], type));
    }
  }
  std::ranges::reverse(run);
  return run;
}

}  // namespace proviso::solver
