#include "solver/training/game.hpp"

#include <cmath>
#include <limits>

namespace proviso::solver {

Game::Game(Laboratory& laboratory, const Formula& formula, bool has_clock)
    : laboratory_(laboratory),
      formula_(formula),
      situation_(laboratory.preset(), laboratory.observe(formula).next, has_clock),
      seconds_(laboratory.observe(formula).seconds) {
  for (std::size_t action = 0; action < laboratory.preset().finish(); ++action) {
    if ((laboratory.missing() & just(action)) != 0) situation_.mask(action);
  }
}

double Game::seconds() const { return is_over_ && !is_solved_ ? laboratory_.time_limit() : seconds_; }

const Measurement& Game::measure(std::size_t action) {
  return laboratory_.measure(formula_, rewrites_, situation_, action);
}

void Game::take(std::size_t action) {
  const Measurement& measured = measure(action);
  last_ = measured.outcome;
  seconds_ += measured.seconds;
  const bool is_late = seconds_ >= laboratory_.time_limit();
  is_solved_ = decides(last_) && !is_late;
  is_over_ = is_solved_ || is_late || action == situation_.preset().finish();
  situation_.record(action);
  if (last_ != Outcome::Rewritten || measured.next.census == situation_.observation().census) return;
  rewrites_.push_back(action);
  situation_.observe(measured.next);
}

std::uint64_t Game::work_left() {
  const Measurement& plain = measure(situation_.preset().finish());
  return decides(plain.outcome) ? plain.work : std::numeric_limits<std::uint64_t>::max();
}

float Game::take_for_reward(std::size_t action) {
  if (!situation_.preset().follows_paper) {
    constexpr double cost_of_losing = 3;  // In time limits: an answer is worth more than the time it saves.
    constexpr double least_seconds = 1e-6;
    // The first reward is relative to the formula's size, not to a measured time whose noise would be learned.
    const auto terms = static_cast<double>(situation_.observation().census[Count::Terms]);
    const double before = situation_.steps() == 0 ? 3e-4 + 1e-6 * terms : seconds_;
    take(action);
    const double after = is_over_ && !is_solved_ ? cost_of_losing * laboratory_.time_limit() : seconds_;
    return static_cast<float>(std::log(std::max(before, least_seconds) / std::max(after, least_seconds)));
  }
  const std::uint64_t work_before = work_left();
  take(action);
  is_over_ = is_over_ || situation_.steps() >= situation_.preset().max_steps;
  if (decides(last_)) return 5;
  if (last_ == Outcome::Failed) return -5;
  return work_left() < work_before ? -1 : -2;
}

double Score::speed_up() const { return formulas == 0 ? 1 : std::exp(log_speed_ups / static_cast<double>(formulas)); }

void Score::add(Laboratory& laboratory, const Formula& formula,
                const std::function<std::size_t(const Situation&)>& choose) {
  Game game(laboratory, formula, true);
  const Measurement& plain = laboratory.measure(formula, {}, game.situation(), laboratory.preset().finish());
  while (!game.is_over()) game.take(choose(game.situation()));
  ++formulas;
  solved += game.is_solved() ? 1 : 0;
  solved_by_plain += decides(plain.outcome) ? 1 : 0;
  log_speed_ups += std::log((decides(plain.outcome) ? plain.seconds : laboratory.time_limit()) / game.seconds());
}

}  // namespace proviso::solver
