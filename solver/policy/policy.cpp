#include "solver/policy/policy.hpp"

#include <algorithm>
#include <bit>
#include <random>

#include <fmt/format.h>

#include "lts/base/diagnostic.hpp"

namespace proviso::solver {

std::size_t pick_action(ActionSet actions, std::uint64_t random) {
  for (auto skipped = random % std::popcount(actions); skipped > 0; --skipped) actions &= actions - 1;
  return std::countr_zero(actions);
}

Policy Policy::fixed(std::span<const std::string> actions) {
  const Preset& preset = Preset::standard();
  const std::vector<std::string> names = preset.action_names();
  Order order;
  for (const std::string& action : actions) {
    const auto found = std::ranges::find(names, action);
    if (found == names.end()) {
      throw lts::InputError(fmt::format("there is no action '{}'{}", action, lts::did_you_mean(action, names)));
    }
    order.push_back(found - names.begin());
  }
  return {preset, std::move(order)};
}

bool Policy::is_plain() const {
  const Order* order = std::get_if<Order>(&rule_);
  return order != nullptr && order->empty();
}

std::size_t Policy::choose(const Situation& situation) const {
  const ActionSet legal = situation.legal();
  const auto is_legal = [legal](std::size_t action) { return (legal & just(action)) != 0; };
  if (const auto* order = std::get_if<Order>(&rule_)) {
    const auto first = std::ranges::find_if(*order, is_legal);
    return first != order->end() ? *first : preset_->finish();
  }
  if (const auto* dice = std::get_if<Dice>(&rule_)) {
    std::mt19937_64 random(dice->seed ^ situation.observation().census.shape);
    random.discard(situation.steps());
    return pick_action(legal, random());
  }
  const std::vector<float> values = std::get<Perceptron>(rule_).evaluate(situation.encode());
  std::size_t best = std::countr_zero(legal);
  for (std::size_t action = best + 1; action < values.size(); ++action) {
    if (is_legal(action) && values[action] > values[best]) best = action;
  }
  return best;
}

}  // namespace proviso::solver
