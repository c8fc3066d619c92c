#pragma once
#include <functional>
#include <vector>

#include "solver/training/laboratory.hpp"

namespace proviso::solver {

/// One episode as a decision process, played by the laboratory's measurements.
class Game {
 public:
  Game(Laboratory& laboratory, const Formula& formula, bool has_clock);

  [[nodiscard]] const Situation& situation() const { return situation_; }
  [[nodiscard]] bool is_over() const { return is_over_; }
  [[nodiscard]] bool is_solved() const { return is_solved_; }
  /// The time so far, and the whole time limit once the game is lost.
  [[nodiscard]] double seconds() const;

  void take(std::size_t action);

  /// Takes the action and returns the preset's reward for it.
  ///
  /// The default reward is the fall in log(1 / time spent). It sums to minus the logarithm of the episode's whole
  /// time, so the greatest mean return is the least geometric mean of time. The paper's is +5 for a decided goal,
  /// -5 for an error, -1 if Z3 needs less work for what is left, and else -2.
  [[nodiscard]] float take_for_reward(std::size_t action);

 private:
  const Measurement& measure(std::size_t action);
  [[nodiscard]] std::uint64_t work_left();

  Laboratory& laboratory_;
  const Formula& formula_;
  Situation situation_;
  std::vector<std::size_t> rewrites_;
  double seconds_;
  Outcome last_ = Outcome::Failed;
  bool is_over_ = false;
  bool is_solved_ = false;
};

/// Geometric means over formulas, where an unsolved one counts as the time limit.
struct Score {
  std::size_t formulas = 0;
  std::size_t solved = 0;
  std::size_t solved_by_plain = 0;
  double log_speed_ups = 0;

  [[nodiscard]] double speed_up() const;
  /// Plays one more formula, by `choose` and by plain Z3.
  void add(Laboratory& laboratory, const Formula& formula, const std::function<std::size_t(const Situation&)>& choose);
};

}  // namespace proviso::solver
