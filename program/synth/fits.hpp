#pragma once
#include <optional>

#include "program/arithmetic.hpp"
#include "program/synth/features.hpp"
#include "program/synth/pool.hpp"

/// Each fit computes the constants of one family of terms from a region's rows, and offers the terms to it.
namespace proviso::program::synth {

/// Beyond this, differences could overflow, and the arithmetic fits leave the values alone.
[[nodiscard]] bool is_moderate(const Column& values);
/// The greatest common divisor of the differences between moderate values.
[[nodiscard]] Value common_step(std::span<const Value> values);

/// floor((numerator + offset) / divisor) for any offset from `low` to `high`.
struct Quotient {
  Term numerator;
  Value divisor = 1;
  Integer low = 0, high = 0;
  /// The least and the greatest value of the numerator on the rows that it is meant for.
  Integer least = 0, greatest = 0;

  /// Ways to write it with C's division and shifts. Some hold for one sign only, or round towards zero.
  [[nodiscard]] std::vector<Term> spellings() const;
};

/// base + step * floor((a * feature + b) / d), on each long run of rows in the order of the feature.
void fit_scaled(Region& region, const Term& base, const Term& feature);
/// Whether one such term could give all these outputs, which are multiples of `step` apart.
[[nodiscard]] bool could_be_scaled(std::span<const Value> feature, std::span<const Value> outputs, Value step);

/// floor((a1 * f1 + ... + an * fn + b) / d), on the region and around each of `seeds` of its rows.
void fit_affine(Region& region, std::span<const Term> basis, std::size_t seeds);
/// The same family, for outputs with noise: the terms that come nearest to them, whatever their offset.
[[nodiscard]] std::vector<Term> regressions(const Examples& examples);

/// c * a / b + d.
void fit_ratio(Region& region, const Features& features);
/// (a * feature + b) mod m. With `finds_factor` false, a is 1.
void fit_modular(Region& region, const Term& feature, bool finds_factor);

/// Each bit of the output is the exclusive or of some bits of the inputs: parity, Gray codes, CRC steps, permutations.
void fit_exclusive_bits(Region& region);
/// Each bit of the output is the inclusive or of some bits of the inputs: fields that overlap.
void fit_inclusive_bits(Region& region);
/// The output is a weighted sum of the bits of the inputs: fields, BCD, sign extension, counts of bits.
void fit_weighted_bits(Region& region);

/// The lightest table that gives all the outputs.
[[nodiscard]] std::optional<Term> fit_table(const Examples& examples, const Features& features);

}  // namespace proviso::program::synth
