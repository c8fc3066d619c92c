#pragma once
#include <string>

#include "lts/base/diagnostic.hpp"
#include "solver/policy/policy.hpp"

namespace proviso::solver {

/// A policy file is text: its version, its preset, the names of the actions, and each layer's weights and biases.
/// Every weight reads back exactly.
[[nodiscard]] std::string policy_text(const Preset& preset, const Perceptron& network);

/// Throws lts::InputError, also for a policy that was trained with other actions or inputs.
[[nodiscard]] Policy parse_policy(const lts::Source& source);

}  // namespace proviso::solver
