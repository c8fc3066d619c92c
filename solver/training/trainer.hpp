#pragma once
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "solver/policy/policy.hpp"
#include "solver/training/checkpoint.hpp"
#include "solver/training/game.hpp"
#include "solver/training/recipe.hpp"
#include "solver/training/replay.hpp"

namespace proviso::solver {

struct TrainingPlan {
  std::uint64_t seed = 1;
  std::uint64_t episodes = 0;
  /// This share of the formulas is never learned from, only scored.
  std::uint64_t held_out_percent = 0;
};

/// Deep Q-learning of a policy, one episode at a time. If the laboratory throws lts::Stopped, the trainer stays as it
/// was before that episode, so a checkpoint can always be taken.
class Trainer {
 public:
  /// Throws lts::InputError if no formula is left to learn from.
  Trainer(Laboratory& laboratory, std::span<const Formula> corpus, const TrainingPlan& plan);

  /// For a trainer that has not yet begun. Throws lts::InputError.
  void resume(const lts::Source& checkpoint);
  [[nodiscard]] std::string checkpoint();

  [[nodiscard]] std::uint64_t episodes() const { return progress_.episodes.size(); }
  [[nodiscard]] bool is_done() const { return episodes() >= plan_.episodes && !is_curve_due(); }
  /// Plays an episode and learns from it. Returns the points that this added to the curve.
  std::span<const CurvePoint> advance();

  [[nodiscard]] Perceptron network() const { return learner_.perceptron(); }
  [[nodiscard]] const std::vector<CurvePoint>& curve() const { return progress_.curve; }
  [[nodiscard]] std::span<const Formula> training_formulas() const { return training_; }

 private:
  [[nodiscard]] std::uint64_t steps() const { return memory_.added(); }
  [[nodiscard]] std::mt19937_64 random_for(std::uint64_t purpose, std::uint64_t index) const;
  [[nodiscard]] std::vector<Transition> play(PlayedEpisode& episode,
                                             const std::function<std::size_t(const Situation&)>& choose);
  void learn();
  [[nodiscard]] bool is_curve_due() const;
  void extend_curve();

  Laboratory& laboratory_;
  const Preset& preset_;
  TrainingPlan plan_;
  Recipe recipe_;
  std::vector<Formula> training_;
  std::vector<Formula> held_out_;
  Learner learner_;
  ReplayMemory memory_;
  Checkpoint progress_;
};

}  // namespace proviso::solver
