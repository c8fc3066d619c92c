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
      effect.chosen.push_back(effect.updates.front().variable);
      effect = {effect.chosen};
    }
    for (const VariableId id : effect.variables()) {
      if (!is_free(id)) continue;
      loose.freed.insert(id);
      if (!std::ranges::contains(effect.chosen, id)) effect.chosen.push_back(id);
    }
  }
  return loose;
}

Counterexample Counterexample::sliced(const System& system, Guards kept) const {
  Counterexample slice = *this;
  std::set<VariableId> live;
  std::map<std::pair<ThreadId, LocationId>, std::vector<StatementId>> regions;
  const auto decides = [&](const Stride& stride) {
    if (kept == Guards::Data || stride.statement == none) return false;
    const ThreadId thread = stride.move->thread;
    const Statement& branch = system.statement(thread, stride.statement);
    if (kept == Guards::Kernel || branch.kind != Statement::Kind::Branch) return branch.kind == Statement::Kind::Call;
    const auto [region, is_new] = regions.try_emplace({thread, branch.source});
    if (is_new) region->second = system.flows[thread].region(branch.source);
    return std::ranges::any_of(region->second, [&](StatementId id) {
      return (thread == strides.back().move->thread && id == strides.back().statement) ||
             std::ranges::any_of(system.statement(thread, id).writes(),
                                 [&](VariableId written) { return live.contains(written); });
    });
  };
  for (std::size_t stride = effects.size(); stride-- > 0;) {
    Effect& effect = slice.effects[stride];
    std::vector<VariableId> needed;
    const auto need = [&](const Expr& expression) {
      std::ranges::copy(variables_of(expression), std::back_inserter(needed));
    };
    const auto is_live = [&](VariableId id) { return live.contains(id); };
    const bool stays = effect.guard.is_true() || stride + 1 == effects.size() ||
                       std::ranges::any_of(variables_of(effect.guard), is_live) || decides(strides[stride]);
    if (!stays || reads_clock(system, stride)) effect.guard = {};
    need(effect.guard);
    for (const program::Update& update : effect.updates) {
      if (live.erase(update.variable) != 0) need(update.value);
    }
    live.insert(needed.begin(), needed.end());
    for (const VariableId chosen : effect.chosen) live.erase(chosen);
  }
  return slice;
}

Counterexample Counterexample::untimed(const System& system) const {
  Counterexample loose = *this;
  for (std::size_t stride = 0; stride < effects.size(); ++stride) {
    if (reads_clock(system, stride)) loose.effects[stride].guard = {};
  }
  return loose;
}

}  // namespace proviso::osek
