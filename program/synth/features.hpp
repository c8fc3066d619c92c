#pragma once
#include "program/synth/term.hpp"

namespace proviso::program::synth {

/// The bits in which the values of a column differ.
[[nodiscard]] Value varying_mask(const Column& column);

/// The outputs less the values of `term`.
[[nodiscard]] Column residuals(const Term& term, const Examples& examples);

/// The bits that the values of a column take up.
struct BitSpan {
  explicit BitSpan(const Column& column);
  /// All higher bits are copies of the sign.
  int width = 0;
  /// Then the highest bit is the sign.
  bool is_signed = false;
};

/// `length` bits of `word` from bit `first`, with a mask only if the span goes on above them.
[[nodiscard]] Term bit_field(const Term& word, BitSpan span, int first, int length);

/// Terms that embedded code often scales or compares, made for the inputs that vary in some examples.
struct Features {
  /// More effort gives more fields.
  Features(const Examples& examples, unsigned effort);

  std::vector<Term> variables;
  /// Sums, differences, products and distances.
  std::vector<Term> combinations;
  /// Bytes, nibbles, and other runs of bits.
  std::vector<Term> fields;
  /// `x & 4`, for each bit.
  std::vector<Term> flags;
};

}  // namespace proviso::program::synth
