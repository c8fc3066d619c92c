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

program::PathAnswer Counterexample::ask(const System& system, solver::Queries& queries, lts::Budget& budget) const {
  const auto any = [&](VariableId id) { return system.narrowed(system.read(id)); };
  return program::ask_path(effects, system.program.variables, any, queries, budget);
}

Counterexample Counterexample::loosened(const std::function<bool(VariableId)>& is_free,
                                        const Precision* precision) const {
  Counterexample loose = *this;
  for (Effect& effect : loose.effects) {
    std::erase_if(effect.updates, [&](const program::Update& update) { return is_free(update.variable); });
    if (precision != nullptr && effect.updates.size() == 1 && precision->is_blurred(effect.updates.front())) {
      effect = {{effect.updates.front().variable}};
    }
    for (const VariableId id : effect.variables()) {
      if (!is_free(id)) continue;
      loose.freed.insert(id);
      if (std::ranges::count(effect.chosen, id) == 0) effect.chosen.push_back(id);
    }
  }
  return loose;
}

Counterexample Counterexample::untimed(const System& system) const {
  Counterexample loose = *this;
  for (std::size_t stride = 0; stride < effects.size(); ++stride) {
    if (reads_clock(system, stride)) loose.effects[stride].guard = {};
  }
  return loose;
}

}  // namespace proviso::osek
