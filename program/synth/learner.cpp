#include "program/synth/learner.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace proviso::program::synth {
namespace {

constexpr std::size_t first_sample = 10, largest_sample = 2048;

/// By effort: the rows to start with, and the most candidates to make.
constexpr std::array<std::size_t, highest_effort + 1> least_samples{first_sample, 256, 800}, most_rounds{40, 12, 5};

Rows wrong_rows(const Term& term, const Examples& examples) {
  const Column values = term.on(examples);
  return rows_where(values.size(), [&](RowId row) { return values[row] != examples.output[row]; });
}

}  // namespace

Learner::Learner(Examples examples, const Goal& goal, lts::Budget& budget)
    : examples_(std::move(examples)), goal_(goal), budget_(budget), is_sampled_(examples_.size()) {
  best_ = tally(pick(examples_.output, all_rows(std::min(examples_.size(), largest_sample)))).front().value;
  errors_ = error_count(best_, examples_);
}

void Learner::add(const Examples& more) {
  const std::size_t before = examples_.size();
  for (RowId row = 0; row < more.size(); ++row) examples_.add(more.arguments(row), more.output[row]);
  is_sampled_.resize(examples_.size());
  Rows wrong = wrong_rows(best_, more);
  errors_ += wrong.size();
  for (RowId& row : wrong) row += before;
  take(wrong, std::max(first_sample, sample_.size() / 2));
}

void Learner::suggest(const Term& candidate) {
  if (candidate.size() > goal_.max_size || !goal_.grammar.allows(candidate)) return;
  hints_.push_back(candidate);
  consider(candidate, error_count(candidate, examples_));
}

bool Learner::is_enough(std::size_t errors) const {
  return static_cast<double>(errors) <= (1 - goal_.accuracy) * static_cast<double>(examples_.size()) + 1e-9;
}

bool Learner::is_convincing(unsigned effort) const {
  // A light function that many rows confirm is hardly a coincidence, and more effort could save little.
  const std::size_t light = effort == 0 ? 24 : 64;
  return reaches_goal() &&
         (goal_.accuracy < 1 || best_.size() <= std::clamp<std::size_t>(examples_.size() / 2, 5, light));
}

std::size_t Learner::take(const Rows& rows, std::size_t most) {
  const std::size_t before = sample_.size();
  for (const RowId row : rows) {
    if (sample_.size() >= std::min(before + most, largest_sample)) break;
    if (!is_sampled_[row]) sample_.push_back(row);
    is_sampled_[row] = true;
  }
  return sample_.size() - before;
}

void Learner::consider(const Term& candidate, std::size_t errors) {
  // Short of the goal, a term that only memorises rows is no progress: that takes more than three nodes a row.
  const auto rank = [&](const Term& term, std::size_t wrong) {
    return std::pair(!is_enough(wrong), term.weight() + (is_enough(wrong) ? 0 : wrong * 3 * Term::node_weight));
  };
  if (rank(candidate, errors) >= rank(best_, errors_)) return;
  best_ = candidate;
  errors_ = errors;
}

void Learner::refine(unsigned effort) {
  const std::size_t least = std::min(least_samples[effort], examples_.size());
  if (sample_.size() < least) take(all_rows(least), least - sample_.size());
  for (std::size_t round = 0; round < most_rounds[effort]; ++round) {
    ++rounds_;
    const Found found = search(examples_.pick(sample_), goal_.grammar, goal_.max_size, effort, hints_, budget_);
    hints_ = found.pieces;
    budget_.charge(examples_.size() * found.function.size() / 16);
    const Rows wrong = wrong_rows(found.function, examples_);
    consider(found.function, wrong.size());
    if (is_enough(wrong.size())) return;
    const bool fits_sample = std::ranges::none_of(wrong, [&](RowId row) { return is_sampled_[row]; });
    // More rows may show the pieces that are missing; beyond some hundred, only more effort will.
    if (!fits_sample && sample_.size() >= least_samples.back()) return;
    if (take(wrong, std::max(first_sample, sample_.size() * (effort + 1) / 2)) == 0) return;
  }
}

void Learner::learn(unsigned most_effort) {
  if (errors_ == 0 && best_.is_constant()) return;
  for (unsigned effort = 0; effort <= most_effort; ++effort) {
    refine(effort);
    if (is_convincing(effort)) return;
  }
}

}  // namespace proviso::program::synth
