#include "osek/refinement/counterexample.hpp"

#include <algorithm>

namespace proviso::osek {

Counterexample::Counterexample(const System& system, const Space& space, const lts::Path& path) {
  for (std::size_t i = 0; i < path.actions.size(); ++i) {
    const Move& move = space.move(path.actions[i]);
    const ThreadId current = space.current(path.states[i].data());
    const LocationId location = current == none ? 0 : space.location(path.states[i].data(), current);
    starts.push_back(strides.size());
    strides.push_back({&move, move.statements.empty() ? none : move.statements.front(), current, location});
    effects.push_back(move.effect);
    for (std::size_t k = 1; k < move.statements.size(); ++k) {
      strides.push_back({&move, move.statements[k], current, location});
      effects.push_back(space.effect_of(move.thread, system.statement(move.thread, move.statements[k])));
    }
  }
}

bool Counterexample::reads_clock(const System& system, std::size_t stride) const {
  return std::ranges::any_of(variables_of(effects[stride].guard), [&](VariableId id) { return system.is_clock[id]; });
}

program::PathAnswer Counterexample::ask(const System& system, bool clocks, solver::Queries& queries,
                                        lts::Budget& budget) const {
  std::vector<Effect> path = effects;
  for (std::size_t i = 0; !clocks && i < path.size(); ++i) {
    if (reads_clock(system, i)) path[i].guard = {};
  }
  const auto any = [&](VariableId id) { return system.narrowed(system.read(id)); };
  return program::ask_path(path, system.program.variables, any, queries, budget);
}

}  // namespace proviso::osek
