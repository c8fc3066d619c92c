#pragma once
#include <optional>
#include <string>

#include "lts/guarded/expression.hpp"
#include "lts/lts.hpp"

namespace proviso::lts::guarded {

/// Whether some values of the variables, each within its range, make a condition true. Nothing if that is not known.
using Satisfiable = std::function<std::optional<bool>(const Expr&)>;

struct Variable {
  std::string name;
  /// The expression that reads it, which has its type and range.
  Expr read;
  Expr initial;
};

struct Update {
  VariableId variable;
  Expr value;
};

/// First the inputs take any values of their ranges. Then the guard must hold. Then all updates happen at once; the
/// guard must keep each value within the range of its variable.
struct Command {
  ActionId action = tau;
  StateId target = 0;
  std::vector<VariableId> inputs;
  Expr guard;
  std::vector<Update> updates;
  /// Reads no input. It holds if the guard can; and if it holds, so can the guard of some command of this location
  /// with this action. So deadlock needs no quantifier.
  Expr offered;
  /// The values for the wildcards in the name of the action, read when the guard is.
  std::vector<Expr> indices;
  /// The action before it became tau.
  ActionId written = tau;
};

struct Location {
  /// Sorted by action.
  std::vector<Command> commands;
  /// For traces: the definition that it is part of, and the variables in scope.
  std::string name;
  std::vector<VariableId> shown;
};

/// One action that stands for many, such as `drain.*` for `drain[d:0..1000000]`. No other component may know any.
struct Family {
  ActionId action;
  /// Of each wildcard.
  std::vector<Range> ranges;
  /// Where the label is written.
  std::size_t offset;
};

inline constexpr std::string_view wildcard = "*";

/// Location 0 is initial. As in an Lts, error_state is only a target.
struct Automaton {
  std::vector<Variable> variables;
  std::vector<Location> locations;
  Alphabet alphabet;
  StateId end = no_state;
  std::vector<Family> families;
  /// At most how many transitions the LTS that it stands for has.
  double enumerated_size = 0;

  [[nodiscard]] std::vector<Expr> initial_values() const;
  /// Drops the locations that no commands lead to from `initial`, which becomes location 0.
  void keep_reachable(StateId initial);
};

/// A command of the current location, with a value for each of its inputs.
struct Firing {
  std::uint32_t command = 0;
  std::vector<Integer> inputs;
};

using Run = std::vector<Firing>;

/// Runs an automaton on concrete values.
class Machine {
 public:
  explicit Machine(const Automaton& automaton) : automaton_(&automaton), values_(automaton.initial_values()) {}

  /// Returns the command that was taken, or null if the firing is not possible. The machine is then of no more use.
  const Command* take(const Firing& firing);

  [[nodiscard]] StateId location() const { return location_; }
  [[nodiscard]] const std::vector<Expr>& values() const { return values_; }
  /// Those of the last command taken.
  [[nodiscard]] const std::vector<Integer>& indices() const { return indices_; }
  [[nodiscard]] bool offers(ActionId action) const;

 private:
  const Automaton* automaton_;
  StateId location_ = 0;
  std::vector<Expr> values_;
  std::vector<Integer> indices_;
};

/// The LTS that ignores all guards, with the locations as states. It has every trace of the automaton, and more.
[[nodiscard]] Lts skeleton(const Automaton& automaton);

/// An LTS as one location, with a variable for its state.
[[nodiscard]] Automaton with_state_variable(const Lts& lts);

/// As for an Lts.
[[nodiscard]] Automaton map_actions(const Automaton& automaton,
                                    const std::function<void(ActionId, std::vector<ActionId>&)>& images);
[[nodiscard]] Automaton complete_with_error(Automaton automaton);

/// Puts `indices` in the place of the last wildcards of a dotted name.
[[nodiscard]] std::string fill_wildcards(std::string_view name, std::span<const Integer> indices);

}  // namespace proviso::lts::guarded
