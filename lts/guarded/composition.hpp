#pragma once
#include <map>

#include "lts/base/budget.hpp"
#include "lts/guarded/automaton.hpp"
#include "lts/trace.hpp"

namespace proviso::lts::guarded {

/// A finite LTS, or a guarded automaton with its skeleton.
struct Part {
  const Lts* lts;
  const Automaton* automaton = nullptr;

  [[nodiscard]] static Part of(const Component& component) { return {component.lts.get(), component.guarded.get()}; }
};

/// A composition has outgrown what the solver could deal with.
class TooManyLocations : public Stopped {
 public:
  using Stopped::Stopped;
};

/// Parts in parallel as one automaton: a location for each reachable tuple of their locations, and their variables
/// side by side. Its ERROR is what a check looks for. Throws TooManyLocations.
class Composition {
 public:
  /// ERROR is that of the first part. That of another part only stops that part.
  Composition(std::vector<Part> parts, Budget& budget);

  /// ERROR follows each state that has no step, unless `has_ended` says so of its locations. A part's own ERROR ends
  /// the run.
  struct Deadlock {
    std::function<bool(std::span<const StateId>)> has_ended;
    Satisfiable satisfiable;
  };
  Composition(std::vector<Part> parts, const Deadlock& deadlock, Budget& budget);

  [[nodiscard]] const Automaton& automaton() const { return automaton_; }
  [[nodiscard]] const std::vector<StateId>& tuple_of(StateId location) const { return tuples_[location]; }
  [[nodiscard]] std::optional<StateId> location_of(const std::vector<StateId>& tuple) const;

  /// The steps of the parts behind a run. Components are numbered as parts.
  [[nodiscard]] Trace trace_of(const Run& run) const;

 private:
  /// A command or an edge of one part.
  struct Share {
    std::uint32_t part;
    std::uint32_t index;
  };

  void explore(const Deadlock* deadlock, Budget& budget);
  [[nodiscard]] std::span<const Command> commands(std::uint32_t part, StateId state);
  [[nodiscard]] Expr add_commands(StateId location, ActionId action, std::span<const std::uint32_t> participants,
                                  bool errors_end_runs);
  [[nodiscard]] StateId number(const std::vector<StateId>& tuple);

  std::vector<Part> parts_;
  std::vector<VariableId> first_variable_;
  /// By part and state, over the variables of the composition.
  std::map<std::pair<std::uint32_t, StateId>, std::vector<Command>> own_commands_;
  Automaton automaton_;
  std::vector<std::vector<StateId>> tuples_;
  std::map<std::vector<StateId>, StateId> numbers_;
  /// By location and command.
  std::vector<std::vector<std::vector<Share>>> shares_;
  std::size_t command_count_ = 0;
};

}  // namespace proviso::lts::guarded
