#pragma once
#include <optional>

#include "program/synth/learner.hpp"
#include "program/synth/log.hpp"

namespace proviso::program::synth {

/// Rows of a log that have the same inputs, one for each of their different outputs.
using Conflict = Rows;

/// A function that stands in for the one that was logged.
struct Model {
  /// Its result is converted to the type of the log's output.
  Term function;
  /// If the log has conflicts, the result is any value between these, and `function` gives a typical one.
  std::optional<std::pair<Term, Term>> bounds;
  std::vector<Conflict> conflicts;

  /// Rows that were held back, and how many of them were right before any was used.
  std::size_t tested = 0, passed = 0;
  /// The rows of the whole log that the final model gets wrong.
  std::size_t errors = 0;
  /// Rows that it was fitted to, and candidates that were made.
  std::size_t fitted = 0, rounds = 0;
  bool reaches_goal = false;
  /// Why the search was cut short, if it was.
  std::optional<std::string> stop;

  [[nodiscard]] double accuracy() const {
    return tested == 0 ? 0 : static_cast<double>(passed) / static_cast<double>(tested);
  }
  [[nodiscard]] std::size_t size() const {
    return bounds ? bounds->first.size() + bounds->second.size() : function.size();
  }
  /// The examples that it neither gives nor allows, with results of this type.
  [[nodiscard]] Rows misses(const Examples& examples, Type result) const;
  [[nodiscard]] std::size_t matches(const Examples& examples, Type result) const {
    return examples.size() - misses(examples, result).size();
  }
};

/// How many rows of a log are held back to measure the accuracy.
[[nodiscard]] constexpr std::size_t held_back(std::size_t rows) { return (rows + 3) / 5; }

/// Holds back a fifth of the rows, learns from the rest, and measures. Then it learns from the rows that it missed.
/// At a limit it returns the best model so far.
[[nodiscard]] Model synthesise(const Log& log, const Goal& goal, lts::Budget& budget);

/// The lightest term found that gives these outputs, from all the rows. It may get some wrong.
[[nodiscard]] Term fit(const Examples& examples, const Goal& goal, lts::Budget& budget,
                       unsigned most_effort = highest_effort);

/// One row for each input, with its commonest output, in the order of their first rows.
[[nodiscard]] Examples distinct_inputs(const Examples& examples);

}  // namespace proviso::program::synth
