#pragma once
#include "lts/base/budget.hpp"
#include "program/synth/term.hpp"

namespace proviso::program::synth {

/// Each effort costs about ten times the one before.
inline constexpr unsigned highest_effort = 2;

struct Found {
  Term function;
  /// The terms that it chooses between.
  std::vector<Term> pieces;
};

/// The lightest function that it finds for a sample with distinct inputs, or else the one that is right most often.
/// It finds pieces that cover parts of the sample, starting with `hints`, and joins them by a decision tree.
[[nodiscard]] Found search(const Examples& sample, const Grammar& grammar, std::size_t max_size, unsigned effort,
                           std::span<const Term> hints, lts::Budget& budget);

/// How many of the examples a term gets wrong.
[[nodiscard]] std::size_t error_count(const Term& term, const Examples& examples);

}  // namespace proviso::program::synth
