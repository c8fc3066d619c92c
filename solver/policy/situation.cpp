#include "solver/policy/situation.hpp"

#include <cmath>

namespace proviso::solver {
namespace {

/// Brings counts from 0 to millions into the range where a freshly initialised network responds.
float squashed(std::uint64_t count) { return std::log1p(static_cast<float>(count)) / 4; }

}  // namespace

Situation::Situation(const Preset& preset, Observation first, bool has_clock)
    : preset_(&preset), observation_(std::move(first)), first_terms_(observation_.census[Count::Terms]) {
  for (std::size_t action = 0; action < preset.finish(); ++action) {
    if (preset.actions[action].needs_clock && !has_clock) mask(action);
  }
}

ActionSet Situation::legal() const {
  const ActionSet finish = just(preset_->finish());
  // No policy has been trained on other theories, and not every tactic is known to respect them.
  if (steps_ >= preset_->max_steps || observation_.census[Count::Foreign] > 0) return finish;
  ActionSet open = 0;
  for (std::size_t index = 0; index < preset_->finish(); ++index) {
    const Action& action = preset_->actions[index];
    if (action.kind == Action::Kind::Rewrite && rewrites_ >= preset_->max_rewrites) continue;
    if (action.suits(observation_.census)) open |= just(index);
  }
  open &= ~closed_;
  return preset_->follows_paper && open != 0 ? open : open | finish;
}

std::size_t Situation::input_size(const Preset& preset) { return Situation(preset, {}, true).encode().size(); }

std::vector<float> Situation::encode() const {
  std::vector<float> input;
  if (preset_->follows_paper) {
    for (const std::uint64_t probe : observation_.probes) input.push_back(squashed(probe));
    input.resize(paper_probe_count);
    return input;
  }
  for (const std::uint64_t count : observation_.census.counts) input.push_back(squashed(count));
  input.insert(input.end(), {squashed(first_terms_), squashed(effort_spent_), squashed(steps_)});
  for (std::size_t action = 0; action < preset_->finish(); ++action) {
    input.push_back((closed_ & just(action)) != 0 ? 1 : 0);
  }
  return input;
}

std::uint64_t Situation::budget(const Action& action) const {
  // One unit of effort reads the formula a few times over and then searches for about 3 ms.
  constexpr std::uint64_t base = 10'000;
  constexpr std::uint64_t per_term = 20;
  return action.effort * (base + per_term * first_terms_);
}

void Situation::record(std::size_t action) {
  const Action& taken = preset_->actions[action];
  ++steps_;
  rewrites_ += taken.kind == Action::Kind::Rewrite ? 1 : 0;
  effort_spent_ += taken.effort;
  if (preset_->follows_paper) return;
  for (std::size_t index = 0; index < preset_->finish(); ++index) {
    const Action& other = preset_->actions[index];
    if (other.tactics == taken.tactics && other.effort <= taken.effort) mask(index);
  }
}

}  // namespace proviso::solver
