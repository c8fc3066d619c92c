#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "solver/policy/features.hpp"

namespace proviso::solver {

/// The goals on which an action can be of use.
enum class Domain : std::uint8_t { Any, Arithmetic, Nonlinear, NonlinearIntegers, Discrete, BitVectors };

struct Action {
  enum class Kind : std::uint8_t {
    Rewrite,    ///< Replaces the goal by an equisatisfiable one, which may be trivial.
    Solve,      ///< Decides the goal within a budget, or leaves it as it was.
    FindModel,  ///< As Solve, but it searches only a part of the space, so its `unsat` means nothing.
    Search,     ///< As FindModel, but by find_small_model instead of Z3's tactics.
    Finish,     ///< Z3's default solver, without a budget.
  };

  std::string name;
  Kind kind;
  /// Z3 tactics in sequence, each with its parameters: "simplify som=true; smt". "probe?" fails unless it holds.
  std::string tactics;
  Domain domain = Domain::Any;
  /// The budget, in units that grow with the formula.
  std::uint32_t effort = 0;
  /// Its use of Z3's resource counter is too erratic to bound its time, so it needs a clock.
  bool needs_clock = false;

  [[nodiscard]] bool suits(const Census& census) const;
};

/// The rules of the game that a policy plays: what it sees, what it may do, and for how long.
struct Preset {
  std::string name;
  /// The last action, and no other, is of kind Finish. New ones go just before it, so that older policies load.
  std::vector<Action> actions;
  std::uint32_t max_steps = 0;
  std::uint32_t max_rewrites = 0;
  /// Feyzi and Esnaashari's rules: the state is their 27 probes, actions may repeat, the policy cannot give up early,
  /// and Z3 finishes the rewritten goal instead of the original.
  bool follows_paper = false;

  [[nodiscard]] static const Preset& standard();
  [[nodiscard]] static const Preset& paper();
  /// Null if there is none of that name.
  [[nodiscard]] static const Preset* named(std::string_view name);

  [[nodiscard]] std::size_t finish() const { return actions.size() - 1; }
  [[nodiscard]] std::vector<std::string> action_names() const;
};

}  // namespace proviso::solver
