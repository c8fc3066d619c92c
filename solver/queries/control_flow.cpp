#include "solver/queries/control_flow.hpp"

#include <algorithm>
#include <set>

#include "lts/base/buckets.hpp"

namespace proviso::solver {

using lts::StateId;
using lts::guarded::Command;
using lts::guarded::VariableId;

ControlFlow::ControlFlow(const lts::guarded::Automaton& automaton, const Invariants& cuts)
    : automaton_(automaton),
      matters_(automaton.locations.size()),
      is_cut_(automaton.locations.size()),
      rank_(automaton.locations.size()),
      live_(automaton.locations.size()) {
  find_what_matters();
  sort_locations();
  for (const auto& [location, invariant] : cuts) {
    is_cut_[location] = true;
    live_[location] = variables_of(invariant);
  }
  find_live_variables();
}

bool ControlFlow::has_cuts() const {
  return std::ranges::any_of(order_, [&](StateId location) { return is_cut(location); });
}

std::span<const VariableId> ControlFlow::live(StateId target) const {
  return target == lts::error_state ? std::span<const VariableId>() : live_[target];
}

void ControlFlow::for_each_command(StateId location,
                                   const std::function<void(const Command&, std::uint32_t)>& visit) const {
  const std::vector<Command>& commands = automaton_.locations[location].commands;
  for (std::uint32_t number = 0; number < commands.size(); ++number) {
    if (matters(commands[number].target)) visit(commands[number], number);
  }
}

void ControlFlow::find_what_matters() {
  const auto count = static_cast<StateId>(matters_.size());  // Stands for ERROR.
  const lts::Buckets<StateId> sources(count + 1, [&](const auto& put) {
    for (StateId location = 0; location < count; ++location) {
      for (const Command& command : automaton_.locations[location].commands) {
        put(std::min(command.target, count), location);
      }
    }
  });
  for (std::vector<StateId> stack{count}; !stack.empty();) {
    const StateId target = stack.back();
    stack.pop_back();
    for (const StateId source : sources[target]) {
      if (!matters_[source]) stack.push_back(source);
      matters_[source] = true;
    }
  }
}

void ControlFlow::sort_locations() {
  if (!matters_[0]) return;
  enum class Mark : std::uint8_t { New, Open, Closed };
  std::vector<Mark> marks(matters_.size(), Mark::New);
  marks[0] = Mark::Open;
  for (std::vector<std::pair<StateId, std::size_t>> stack{{0, 0}}; !stack.empty();) {
    const StateId location = stack.back().first;
    const std::vector<Command>& commands = automaton_.locations[location].commands;
    if (stack.back().second == commands.size()) {
      marks[location] = Mark::Closed;
      order_.push_back(location);
      stack.pop_back();
      continue;
    }
    const StateId target = commands[stack.back().second++].target;
    if (target == lts::error_state || !matters_[target]) continue;
    if (marks[target] == Mark::Open) is_cut_[target] = true;
    if (marks[target] != Mark::New) continue;
    marks[target] = Mark::Open;
    stack.emplace_back(target, 0);
  }
  std::ranges::reverse(order_);
  for (std::uint32_t rank = 0; rank < order_.size(); ++rank) rank_[order_[rank]] = rank;
}

void ControlFlow::find_live_variables() {
  for (bool has_grown = !automaton_.variables.empty(); std::exchange(has_grown, false);) {
    for (auto location = order_.rbegin(); location != order_.rend(); ++location) {
      std::set<VariableId> needed(live_[*location].begin(), live_[*location].end());
      for_each_command(*location, [&](const Command& command, std::uint32_t) {
        const auto need = [&](const std::vector<VariableId>& variables) {
          for (const VariableId id : variables) {
            if (!std::ranges::contains(command.inputs, id)) needed.insert(id);
          }
        };
        need(variables_of(command.guard));
        for (const VariableId id : live(command.target)) {
          const auto update = std::ranges::find(command.updates, id, &lts::guarded::Update::variable);
          need(update == command.updates.end() ? std::vector{id} : variables_of(update->value));
        }
      });
      has_grown = has_grown || needed.size() > live_[*location].size();
      live_[*location].assign(needed.begin(), needed.end());
    }
  }
}

}  // namespace proviso::solver
