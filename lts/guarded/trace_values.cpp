#include "lts/guarded/trace_values.hpp"

#include <stdexcept>

namespace proviso::lts::guarded {

std::vector<StepValues> values_of(const Network& network, const Trace& trace) {
  std::map<ComponentId, Machine> machines;
  std::vector<StepValues> steps;
  for (const Step& step : trace) {
    StepValues& values = steps.emplace_back(StepValues{std::string(network.actions->label(step.action))});
    for (const Move& move : step.moves) {
      if (!move.firing) continue;
      const Automaton& automaton = *network.components[move.component].guarded;
      Machine& machine = machines.try_emplace(move.component, automaton).first->second;
      const Command* command = machine.take(*move.firing);
      if (command == nullptr) throw std::logic_error("a trace does not replay");
      const ActionId written = command->action == tau ? command->written : command->action;
      values.label = fill_wildcards(network.actions->label(written), machine.indices());
      StepValues::State& state = values.states.emplace_back(StepValues::State{move.component, "ERROR"});
      if (move.target == error_state) continue;
      state.location = automaton.locations[move.target].name;
      for (const VariableId id : automaton.locations[move.target].shown) {
        state.variables.emplace_back(automaton.variables[id].name, machine.values()[id].value());
      }
    }
  }
  return steps;
}

}  // namespace proviso::lts::guarded
