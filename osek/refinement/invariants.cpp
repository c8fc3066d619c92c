// Where lemmas keep coming, a loop needs an invariant that no path shows. The control graph of the abstraction then
// goes to the solver as one guarded automaton.
#include <algorithm>

#include "osek/refinement/inquiry.hpp"

namespace proviso::osek {
namespace {

namespace guarded = lts::guarded;

/// Over the tracked variables. Any other that a step reads is an input of that step.
class AutomatonMaker {
 public:
  AutomatonMaker(const System& system, const Precision& precision, std::size_t locations)
      : system_(system), precision_(precision) {
    automaton_.locations.resize(locations);
  }

  [[nodiscard]] const guarded::Automaton& automaton() const { return automaton_; }

  void add(const lts::Transition& transition, const Effect& effect) {
    guarded::Command command{.action = transition.action, .target = transition.target};
    const auto renamed = [&](const Expr& expression) {
      return substitute(expression, [&](const Expr& read) {
        const bool is_input =
            !precision_.tracked.contains(read.id()) || std::ranges::contains(effect.chosen, read.id());
        const VariableId id = number(read.id(), is_input);
        if (is_input && !std::ranges::contains(command.inputs, id)) command.inputs.push_back(id);
        return automaton_.variables[id].read;
      });
    };
    command.guard = renamed(effect.guard);
    std::vector<program::Update> updates = effect.updates;
    for (const VariableId chosen : effect.chosen) {
      if (!std::ranges::contains(updates, chosen, &program::Update::variable))
        updates.push_back({chosen, system_.read(chosen)});
    }
    for (const program::Update& update : updates) {
      if (!precision_.tracked.contains(update.variable)) continue;
      const VariableId id = number(update.variable, false);
      const Expr value = renamed(update.value);
      command.updates.push_back({id, value});
      if (value.type().is_array()) continue;
      const Range range = automaton_.variables[id].read.range();
      command.guard = command.guard && at_most(Expr::constant(value.type(), range.low), value) &&
                      at_most(value, Expr::constant(value.type(), range.high));
    }
    automaton_.locations[transition.source].commands.push_back(std::move(command));
  }

 private:
  VariableId number(VariableId id, bool is_input) {
    const auto [known, is_new] = numbers_.try_emplace({id, is_input}, automaton_.variables.size());
    if (!is_new) return known->second;
    const program::Variable& variable = system_.program.variables[id];
    const Range range = system_.narrowed(variable.read).range();
    automaton_.variables.push_back({"v" + std::to_string(known->second),
                                    Expr::variable(known->second, variable.read.type(), range), variable.initial});
    return known->second;
  }

  const System& system_;
  const Precision& precision_;
  guarded::Automaton automaton_;
  std::map<std::pair<VariableId, bool>, VariableId> numbers_;
};

/// An invariant mostly speaks of the conditions under which the tracked variables are written, too.
void track_conditions(const Subjects& subjects, Precision& precision) {
  const System& system = subjects.system;
  std::vector<VariableId> open(precision.tracked.begin(), precision.tracked.end());
  std::set<std::pair<ThreadId, LocationId>> seen;
  const auto look_at = [&](this const auto& self, ThreadId thread, LocationId location) -> void {
    if (!seen.emplace(thread, location).second) return;
    const program::Flow& flow = system.flows[thread];
    for (const Statement& statement : system.code(thread).from(location)) {
      for (const VariableId read : flow.reads(system.code(thread).id_of(statement))) {
        if (read >= system.first_kernel_variable || !precision.tracked.insert(read).second) continue;
        open.push_back(read);
      }
    }
    for (const LocationId controller : flow.controllers(location)) self(thread, controller);
  };
  constexpr std::size_t most_tracked = 60;
  for (std::size_t next = 0; next < open.size() && open.size() < most_tracked; ++next) {
    for (const auto& [thread, id] : subjects.uses.writes[open[next]]) {
      if (precision.cone[thread]) look_at(thread, system.statement(thread, id).source);
    }
  }
}

}  // namespace

bool Inquiry::ask_for_invariants() {
  constexpr std::size_t most_states = 3000;
  constexpr Integer longest_unrolled = 130, fewest_followed = 4;
  constexpr lts::Work search_work = 1 << 20;
  Precision control = precision_;
  control.lemmas.clear();
  track_conditions(shop_.subjects, control);
  const solver::Effort effort = times_asked_++ < 2 ? solver::Effort::Brief : solver::Effort::Full;
  // Following the counters of short loops unrolls them, and without loops one formula decides. Every other time
  // only flags are followed, which keeps the graph small.
  const Integer most_values = times_asked_ % 2 == 1 ? longest_unrolled : fewest_followed;
  std::erase_if(control.setbacks, [this](const auto& entry) { return entry.first < system_.first_kernel_variable; });
  for (const VariableId id : std::set(control.tracked)) {
    const bool is_counter = system_.program.variables[id].storage == program::Storage::Local &&
                            std::ranges::any_of(shop_.subjects.uses.writes[id], [&](const Line& line) {
                              return std::ranges::contains(system_.flows[line.thread].reads(line.statement), id) ||
                                     system_.statement(line.thread, line.statement).value.is_constant();
                            });
    const Integer values = system_.ranges.values[id].size();
    if (!system_.read(id).type().is_array() && values <= (is_counter ? most_values : fewest_followed))
      control.follow_values(system_, id);
  }
  Space space(shop_.subjects, sites_, control, shop_.queries, shop_.budget);
  lts::Search search(space, {.graph = true});
  if (!shop_.budget.attempt(search_work, [&] { run_search(search, shop_.budget); })) return false;
  if (search.progress().states > most_states) return false;

  AutomatonMaker maker(system_, control, search.progress().states);
  const guarded::Automaton& automaton = maker.automaton();
  std::vector<lts::Transition> transitions = search.take_transitions();
  std::ranges::sort(transitions, {}, &lts::Transition::action);
  for (const lts::Transition& transition : transitions) {
    const Effect& effect = space.move(transition.action).effect;
    maker.add(transition, space.data().notices(effect) ? effect : Effect());
  }
  const solver::Reachability answer = shop_.queries.reach(automaton, effort);
  ++shop_.report.statistics.reachability_queries;
  if (answer.invariants) {
    hold("smt");
    return true;
  }
  if (!answer.run) {
    shop_.queries.charge(shop_.budget);  // Now, or it would cut short the search that comes next.
    return false;
  }
  lts::Path path;
  lts::StateId at = 0;
  for (const guarded::Firing& firing : *answer.run) {
    const guarded::Command& command = automaton.locations[at].commands[firing.command];
    path.states.emplace_back(search.state(at), search.state(at) + space.initial().size());
    path.actions.push_back(command.action);
    at = command.target;
  }
  return examine(space, Counterexample(system_, space, path)) != Finding::Refined;
}

}  // namespace proviso::osek
