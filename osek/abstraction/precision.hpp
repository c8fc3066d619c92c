#pragma once
#include <map>
#include <set>

#include "osek/kernel/system.hpp"

namespace proviso::osek {

/// A statement of a system.
struct Line {
  ThreadId thread;
  StatementId statement;
  auto operator<=>(const Line&) const = default;
};

/// What an abstraction keeps of a system. Any choice is sound; refinement adds to it.
struct Precision {
  /// Values are followed again, and more of them, at each multiple of `setbacks_a_level`.
  static constexpr unsigned setbacks_a_level = 4, most_setbacks = 3 * setbacks_a_level;
  /// A variable with at most this many values can be split into them.
  static constexpr Integer few_values = 16;

  explicit Precision(const System& system);

  /// By thread: it is followed step by step. Of the others, any statement that touches the cone may come whenever
  /// their priority allows.
  std::vector<bool> cone;
  /// The variables that have had their values followed, each with the number of times that this was not enough.
  std::map<VariableId, unsigned> setbacks;
  /// Conditions, of which a state knows those that certainly hold.
  std::vector<Expr> lemmas;
  /// A variable beyond the program's stands, in a lemma, for every value that one of these may yet be given.
  std::vector<VariableId> ghosts;
  /// All the variables that the abstraction looks at.
  std::set<VariableId> tracked;
  /// The variables whose products, quotients and look-ups in tables the lemmas see.
  std::set<VariableId> exact;
  /// Statements that may not be sliced away, nor passed without a stop.
  std::set<Line> kept;
  /// Values that the environment can choose on purpose, to show that a task can be woken.
  std::map<VariableId, std::set<Integer>> samples;

  /// How many different values of a variable are followed. After a setback lemmas get some tries; then more values.
  [[nodiscard]] std::size_t value_limit(const System& system, VariableId variable) const;
  /// The value is too hard to ask the solver about idly, so for the lemmas the variable gets any value instead.
  [[nodiscard]] bool is_blurred(const program::Update& update) const;

  /// Each returns whether that was new. The values of a long array are not followed.
  bool follow_values(const System& system, VariableId variable);
  bool add_lemma(const Expr& lemma, std::size_t variable_count);
  bool take_in(ThreadId thread);

  /// Takes in the threads without which the rest would not be sound.
  void close(const System& system);
};

}  // namespace proviso::osek
