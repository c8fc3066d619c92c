#pragma once
#include "agreason/session.hpp"

namespace proviso::agreason {

/// What it costs to learn some assumptions under one query filter.
struct LearningCost {
  std::uint64_t queries = 0;
  std::uint64_t teacher_queries = 0;
  std::uint64_t teacher_steps = 0;
  std::uint64_t solver_calls = 0;
  std::uint64_t conjectures = 0;
  /// Of the largest assumption.
  std::uint64_t assumption_states = 0;
  std::uint64_t assumption_actions = 0;
  /// In the learner, the filter and the teacher's path queries. The premises cost the same under every filter.
  double seconds = 0;
};

/// Learns each lesson again from its counterexamples, with a fresh teacher. Throws std::logic_error unless that gives
/// the very same automaton.
[[nodiscard]] LearningCost relearn(const std::vector<Lesson>& lessons, lstar::Inference inference, Budget& budget);

}  // namespace proviso::agreason
