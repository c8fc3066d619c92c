#pragma once
#include "program/synth/reference.hpp"
#include "program/synth/synthesis.hpp"

namespace proviso::program::synth {

/// How a model compares with its reference.
struct Equivalence {
  bool is_proved = false;
  /// Over which inputs it is proved, or why it is not.
  std::string detail;
  /// Inputs on which the solver told a candidate from the reference.
  std::size_t counterexamples = 0;
};

/// Starts from the log, which takes the reference's types, and asks the solver for an input on which the candidate
/// differs, until there is none. Throws lts::InputError if the log contradicts the reference.
[[nodiscard]] std::pair<Model, Equivalence> synthesise(Log& log, const Reference& reference, Goal goal,
                                                       solver::Queries& queries, lts::Budget& budget);

}  // namespace proviso::program::synth
