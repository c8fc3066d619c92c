#pragma once
#include <cstdint>
#include <string>
#include <vector>

#include "lts/base/diagnostic.hpp"

namespace proviso::solver {

/// The moves of one episode. With the memo they give back its transitions, in a hundredth of the space.
struct PlayedEpisode {
  std::size_t formula = 0;
  bool has_clock = true;
  std::vector<std::size_t> actions;
};

/// How the greedy policy did on the formulas of one folder, at one point of training.
struct CurvePoint {
  std::uint64_t episodes = 0;
  std::uint64_t steps = 0;
  double epsilon = 0;
  double loss = 0;
  std::size_t folder = 0;
  bool held_out = false;
  std::size_t formulas = 0;
  std::size_t solved = 0;
  std::size_t solved_by_plain = 0;
  double speed_up = 0;
};

/// All that a run needs, beside the memo, to go on as if it had never stopped.
struct Checkpoint {
  std::uint64_t setup = 0;  ///< A digest of the formulas and the options.
  std::vector<PlayedEpisode> episodes;
  std::vector<CurvePoint> curve;
  double loss = 0;  ///< A moving average.
  std::string learner;
};

[[nodiscard]] std::string checkpoint_text(const Checkpoint& checkpoint);
/// Throws lts::InputError, also if the checkpoint is of another setup or was changed.
[[nodiscard]] Checkpoint parse_checkpoint(const lts::Source& source, std::uint64_t setup);

}  // namespace proviso::solver
