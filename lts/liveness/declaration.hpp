#pragma once
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "lts/liveness/formula.hpp"
#include "lts/network.hpp"

namespace proviso::lts {

/// Whatever terminal set of states a run enters, one of `actions` must happen in it.
struct ProgressProperty {
  Alphabet actions;
  /// If given, only terminal sets in which one of these happens count.
  std::optional<Alphabet> condition;
  /// Every one of `actions` must happen.
  bool needs_all = false;
};

/// Which runs can break an assertion.
enum class Choice {
  /// Runs count only if together they have a chance, when every choice is made at random.
  Fair,
  /// Every run counts.
  Free
};

struct Assertion {
  std::shared_ptr<Formulas> formulas;
  FormulaId formula = Formulas::truth;
  /// The actions of the formula and of its extension. Those that no component knows can happen at any time.
  Alphabet alphabet;
};

/// An `assert`, or one instance of a `progress`.
struct Declaration {
  std::string name;
  Origin origin;
  std::variant<ProgressProperty, Assertion> claim;
  /// What is wrong with it. As with a process, that matters only to a run that uses it.
  std::vector<Diagnostic> errors;
};

}  // namespace proviso::lts
