#include "lts/guarded/composition.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace proviso::lts::guarded {
namespace {

constexpr std::size_t max_composed_commands = 500'000;

Expr shifted(const Expr& expression, VariableId shift) {
  if (shift == 0) return expression;
  return substitute(expression,
                    [&](const Expr& read) { return Expr::variable(read.id() + shift, read.type(), read.range()); });
}

Command shifted(const Command& command, VariableId shift) {
  Command moved{command.action, command.target, {}, shifted(command.guard, shift), {}, shifted(command.offered, shift)};
  for (const VariableId input : command.inputs) moved.inputs.push_back(input + shift);
  for (const Update& update : command.updates) {
    moved.updates.push_back({update.variable + shift, shifted(update.value, shift)});
  }
  return moved;
}

}  // namespace

Composition::Composition(std::vector<Part> parts, Budget& budget) : parts_(std::move(parts)) {
  explore(nullptr, budget);
}

Composition::Composition(std::vector<Part> parts, const Deadlock& deadlock, Budget& budget) : parts_(std::move(parts)) {
  explore(&deadlock, budget);
}

std::optional<StateId> Composition::location_of(const std::vector<StateId>& tuple) const {
  const auto found = numbers_.find(tuple);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

StateId Composition::number(const std::vector<StateId>& tuple) {
  const auto [entry, is_new] = numbers_.emplace(tuple, tuples_.size());
  if (is_new) tuples_.push_back(tuple);
  return entry->second;
}

std::span<const Command> Composition::commands(std::uint32_t part, StateId state) {
  if (state == error_state) return {};
  const auto [entry, is_new] = own_commands_.try_emplace({part, state});
  if (is_new && parts_[part].automaton != nullptr) {
    for (const Command& command : parts_[part].automaton->locations[state].commands) {
      entry->second.push_back(shifted(command, first_variable_[part]));
    }
  } else if (is_new) {
    for (const Edge& edge : parts_[part].lts->edges(state)) entry->second.push_back({edge.action, edge.target});
  }
  return entry->second;
}

void Composition::explore(const Deadlock* deadlock, Budget& budget) {
  std::map<ActionId, std::vector<std::uint32_t>> participants;
  for (std::uint32_t part = 0; part < parts_.size(); ++part) {
    for (const ActionId action : parts_[part].lts->alphabet()) participants[action].push_back(part);
    const VariableId shift = first_variable_.emplace_back(automaton_.variables.size());
    if (parts_[part].automaton == nullptr) continue;
    for (const Variable& variable : parts_[part].automaton->variables) {
      automaton_.variables.push_back({variable.name, shifted(variable.read, shift), variable.initial});
    }
  }
  for (const auto& entry : participants) automaton_.alphabet.push_back(entry.first);

  for (StateId location = number(std::vector<StateId>(parts_.size())); location < tuples_.size(); ++location) {
    automaton_.locations.emplace_back();
    shares_.emplace_back();
    std::vector<Expr> refusals;
    std::vector<ActionId> led;  // By the first part that knows them.
    for (std::uint32_t part = 0; part < parts_.size(); ++part) {
      refusals.push_back(!add_commands(location, tau, {&part, 1}, deadlock != nullptr));
      for (const Command& command : commands(part, tuples_[location][part])) {
        if (command.action != tau && participants[command.action].front() == part) led.push_back(command.action);
      }
    }
    for (const ActionId action : make_alphabet(std::move(led))) {
      refusals.push_back(!add_commands(location, action, participants[action], deadlock != nullptr));
    }
    budget.count_states(1);
    budget.charge(8 * parts_.size() * (1 + shares_.back().size()));
    if (deadlock == nullptr || deadlock->has_ended(tuples_[location])) continue;
    const Expr stuck = Expr::make(Op::And, std::move(refusals));
    if (stuck.is_false() || !deadlock->satisfiable(stuck).value_or(true)) continue;
    std::vector<Command>& own = automaton_.locations.back().commands;
    own.insert(own.begin(), {.target = error_state, .guard = stuck, .offered = stuck});
    shares_.back().emplace(shares_.back().begin());
  }
}

/// Returns the condition under which the participants can take the action together.
Expr Composition::add_commands(StateId location, ActionId action, std::span<const std::uint32_t> participants,
                               bool errors_end_runs) {
  struct Joint {
    Command command;
    std::vector<Share> shares;
    std::vector<StateId> tuple;
  };
  const auto options_of = [&](std::uint32_t part) {
    return std::ranges::equal_range(commands(part, tuples_[location][part]), action, {}, &Command::action);
  };
  if (std::ranges::any_of(participants, [&](std::uint32_t part) { return options_of(part).empty(); })) {
    return Expr::truth(false);
  }
  std::vector<Joint> joints{{{action}, {}, tuples_[location]}};
  Expr offered;
  for (const std::uint32_t part : participants) {
    const Command* first = commands(part, tuples_[location][part]).data();
    const std::vector<Joint> before = std::exchange(joints, {});
    std::vector<Expr> offers;
    for (const Command& option : options_of(part)) {
      if (offers.empty() || offers.back().identity() != option.offered.identity()) offers.push_back(option.offered);
      if (errors_end_runs && option.target == error_state) continue;
      for (Joint joint : before) {
        Command& command = joint.command;
        command.guard = command.guard && option.guard;
        command.offered = command.offered && option.offered;
        command.inputs.append_range(option.inputs);
        command.updates.append_range(option.updates);
        joint.shares.push_back({part, static_cast<std::uint32_t>(&option - first)});
        joint.tuple[part] = option.target;
        joints.push_back(std::move(joint));
      }
      if ((command_count_ + joints.size()) * (1 + parts_.size() / 16) > max_composed_commands) {
        throw TooManyLocations(
            fmt::format("with more than {} control states, {} components are too many for the solver", tuples_.size(),
                        parts_.size()));
      }
    }
    offered = offered && Expr::make(Op::Or, std::move(offers));
  }
  command_count_ += joints.size();
  for (Joint& joint : joints) {
    joint.command.target = joint.tuple.front() == error_state ? error_state : number(joint.tuple);
    automaton_.locations[location].commands.push_back(std::move(joint.command));
    shares_[location].push_back(std::move(joint.shares));
  }
  return offered;
}

Trace Composition::trace_of(const Run& run) const {
  Trace trace;
  StateId location = 0;
  for (const Firing& firing : run) {
    const Command& command = automaton_.locations[location].commands[firing.command];
    Step step{command.action};
    auto input = firing.inputs.begin();
    for (const Share& share : shares_[location][firing.command]) {
      const Command& own = own_commands_.at({share.part, tuples_[location][share.part]})[share.index];
      Move& move = step.moves.emplace_back(Move{share.part, own.target});
      if (parts_[share.part].automaton == nullptr) continue;
      move.firing = std::make_shared<const Firing>(Firing{share.index, {input, input + own.inputs.size()}});
      input += own.inputs.size();
    }
    if (!step.moves.empty()) trace.push_back(std::move(step));
    location = command.target;
  }
  return trace;
}

}  // namespace proviso::lts::guarded
