#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "solver/policy/preset.hpp"

namespace proviso::solver {

/// How a preset is learned. The initial values are Feyzi and Esnaashari's. A step is one action in one episode.
struct Recipe {
  std::int64_t hidden_layers = 3;
  std::int64_t hidden_width = 64;
  double discount = 0.9;
  double learning_rate = 0.001;
  double last_learning_rate = 0.001;
  double weight_decay = 0;
  /// Exploration falls from 1 by this factor at every update, down to `least_epsilon`.
  double epsilon_decay = 0.999;
  double least_epsilon = 0.1;
  std::size_t replay_capacity = 500'000;
  std::size_t batch_size = 64;
  std::uint64_t first_update_step = 1'000;
  std::uint64_t steps_between_updates = 10;
  std::uint64_t steps_between_targets = 10;
  bool double_q = false;
  /// The spread of noise on the counts, so that the network cannot tell formulas apart by their exact sizes.
  double count_noise = 0;
  /// The share of episodes that are played without a clock, as the model checker plays them.
  double clockless_share = 0;

  [[nodiscard]] static Recipe of(const Preset& preset) {
    if (preset.follows_paper) return {};
    return {.discount = 1,
            .learning_rate = 0.002,
            .last_learning_rate = 0.0001,
            .weight_decay = 0.05,
            .epsilon_decay = 0.9997,
            .least_epsilon = 0.3,
            .batch_size = 128,
            .steps_between_updates = 4,
            .steps_between_targets = 400,
            .double_q = true,
            .count_noise = 0.05,
            .clockless_share = 0.25};
  }

  [[nodiscard]] double epsilon(std::uint64_t steps) const {
    const std::uint64_t updates = steps / steps_between_updates;
    return std::max(least_epsilon, std::pow(epsilon_decay, static_cast<double>(updates)));
  }
};

}  // namespace proviso::solver
