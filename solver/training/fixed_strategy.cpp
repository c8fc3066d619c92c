#include "solver/training/fixed_strategy.hpp"

#include "solver/policy/policy.hpp"

namespace proviso::solver {

FixedStrategy best_fixed_strategy(Laboratory& laboratory, std::span<const Formula> formulas) {
  const auto scored = [&](std::vector<std::string> actions) {
    const Policy policy = Policy::fixed(actions);
    FixedStrategy strategy{std::move(actions)};
    for (const Formula& formula : formulas) {
      strategy.score.add(laboratory, formula, [&](const Situation& situation) { return policy.choose(situation); });
    }
    return strategy;
  };
  constexpr double least_gain = 1.002;
  for (FixedStrategy current = scored({});;) {
    FixedStrategy best = current;
    const auto consider = [&](std::vector<std::string> actions) {
      FixedStrategy candidate = scored(std::move(actions));
      if (candidate.score.speed_up() > best.score.speed_up()) best = std::move(candidate);
    };
    for (const std::string& action : laboratory.preset().action_names()) {
      std::vector<std::string> others = current.actions;
      if (std::erase(others, action) > 0) consider(others);
      for (std::size_t place = 0; place <= others.size(); ++place) {
        std::vector<std::string> actions = others;
        actions.insert(actions.begin() + static_cast<std::ptrdiff_t>(place), action);
        consider(std::move(actions));
      }
    }
    if (best.score.speed_up() < least_gain * current.score.speed_up()) return current;
    current = std::move(best);
  }
}

}  // namespace proviso::solver
