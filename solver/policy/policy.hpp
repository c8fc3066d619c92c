#pragma once
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "solver/policy/perceptron.hpp"
#include "solver/policy/situation.hpp"

namespace proviso::solver {

/// Picks the next action. It affects speed only, never an answer. Immutable, so threads may share one.
class Policy {
 public:
  /// The trained policy that is built into the program.
  [[nodiscard]] static const Policy& builtin();
  /// Z3's default solver and nothing else.
  [[nodiscard]] static Policy plain() { return fixed({}); }
  /// The first legal action of a list, named as in the default preset. Throws lts::InputError.
  [[nodiscard]] static Policy fixed(std::span<const std::string> actions);
  /// Any legal action, as a function of the seed and the situation.
  [[nodiscard]] static Policy random(const Preset& preset, std::uint64_t seed) { return {preset, Dice{seed}}; }
  /// The legal action that the network values most.
  [[nodiscard]] static Policy learned(const Preset& preset, Perceptron network) { return {preset, std::move(network)}; }

  [[nodiscard]] const Preset& preset() const { return *preset_; }
  [[nodiscard]] bool is_plain() const;
  [[nodiscard]] std::size_t choose(const Situation& situation) const;

 private:
  using Order = std::vector<std::size_t>;
  struct Dice {
    std::uint64_t seed;
  };
  using Rule = std::variant<Order, Dice, Perceptron>;

  Policy(const Preset& preset, Rule rule) : preset_(&preset), rule_(std::move(rule)) {}

  const Preset* preset_;
  Rule rule_;
};

/// The member of a non-empty set that a random number selects.
[[nodiscard]] std::size_t pick_action(ActionSet actions, std::uint64_t random);

}  // namespace proviso::solver
