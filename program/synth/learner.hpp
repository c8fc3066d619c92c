#pragma once
#include "program/synth/search.hpp"

namespace proviso::program::synth {

struct Goal {
  Grammar grammar;
  /// The share of rows that must be right.
  double accuracy = 1;
  std::size_t max_size = 2000;
};

/// Fits a function to ten rows, adds rows that it gets wrong, and fits again. Only the evaluation of candidates looks
/// at all the examples, so time and memory grow linearly with them.
class Learner {
 public:
  /// The inputs of the examples must be distinct, and their order random. There is at least one.
  Learner(Examples examples, const Goal& goal, lts::Budget& budget);

  /// More examples, with new inputs.
  void add(const Examples& more);

  /// Takes a function that was found in another way, if it is better.
  void suggest(const Term& candidate);

  /// Tries more effort while the function is wrong, or heavier than its rows justify. If it throws lts::Stopped, the
  /// best function so far remains.
  void learn(unsigned most_effort = highest_effort);

  [[nodiscard]] const Term& function() const { return best_; }
  [[nodiscard]] bool reaches_goal() const { return is_enough(errors_); }
  [[nodiscard]] const Examples& examples() const { return examples_; }
  /// How many rows the function was fitted to, and how many candidates there were.
  [[nodiscard]] std::size_t sample_size() const { return sample_.size(); }
  [[nodiscard]] std::size_t rounds() const { return rounds_; }

 private:
  [[nodiscard]] bool is_enough(std::size_t errors) const;
  [[nodiscard]] bool is_convincing(unsigned effort) const;
  /// Returns how many it took.
  std::size_t take(const Rows& rows, std::size_t most);
  void consider(const Term& candidate, std::size_t errors);
  void refine(unsigned effort);

  Examples examples_;
  const Goal& goal_;
  lts::Budget& budget_;
  Rows sample_;
  std::vector<bool> is_sampled_;
  std::vector<Term> hints_;
  Term best_;
  std::size_t errors_ = 0, rounds_ = 0;
};

}  // namespace proviso::program::synth
