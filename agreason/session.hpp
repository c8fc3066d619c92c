#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lstar/learner.hpp"
#include "lts/base/budget.hpp"
#include "lts/result.hpp"

namespace proviso::agreason {

using lts::ActionId;
using lts::Alphabet;
using lts::Budget;
using lts::ComponentId;
using lts::Lts;
using lts::SharedLts;
using lts::Work;

/// Actions in sequence, without tau.
using Word = std::vector<ActionId>;

/// The optimisations of the compositional engine. Each changes speed only, never a verdict.
struct Techniques {
  lstar::Inference inference = lstar::Inference::Full;
  /// Learn over a part of the interface first.
  bool alphabet_refinement = true;
  /// Take in only the components that a counterexample calls for.
  bool cone = true;
  /// Shrink clusters before cutting.
  bool reduction = true;
  /// Learn assumptions across cuts, and do not just search the clusters.
  bool learning = true;
  /// Check the second premise by this engine again, not by one search.
  bool recursion = true;
  /// Keep reduced clusters, columns of tables and counterexamples for later.
  bool reuse = true;
};

/// One conjecture and what became of it.
struct Round {
  enum class Outcome { FirstPremiseFails, TooStrong, AlphabetGrows, Violation, Proved };
  /// How many cuts lie around this one.
  std::size_t depth;
  const Alphabet& alphabet;
  const lstar::Learner& learner;
  /// Null if not even the empty word is safe.
  const Lts* conjecture;
  Outcome outcome;
  const Word& counterexample;
};

class Teacher;
using TeacherFactory = std::function<std::unique_ptr<Teacher>(lstar::Inference, Budget&)>;

/// All that is needed to learn one assumption again.
struct Lesson {
  /// The learning over one alphabet.
  struct Stage {
    Alphabet alphabet;
    std::vector<lstar::Word> first_suffixes, counterexamples;
    lstar::Dfa learned;
  };
  TeacherFactory make_teacher;
  std::vector<Stage> stages;
};

/// What the parts of the compositional engine share during one run.
struct Session {
  Budget& budget;
  lts::Statistics& statistics;
  Techniques techniques;
  std::function<void(const Round&)> on_round;
  /// Called for each cut that is learned to its end.
  std::function<void(Lesson)> on_lesson;
  /// The user asked for assumptions, so a plain search may decide only once learning has had a long try.
  bool insists = false;
  std::size_t depth = 0;
};

}  // namespace proviso::agreason
