#include <algorithm>
#include <bit>
#include <bitset>
#include <map>
#include <optional>
#include <utility>

#include "program/synth/fits.hpp"

namespace proviso::program::synth {
namespace {

constexpr std::size_t most_bits = 128;
/// A solution counts only if this many rows agree with it that were not needed to find it.
constexpr std::size_t least_checks = 3;

struct InputBit {
  std::size_t input;
  int place;
};

/// The bits that differ between rows, by input and from the lowest.
std::vector<InputBit> varying_bits(const Examples& examples) {
  std::vector<InputBit> bits;
  for (std::size_t input = 0; input < examples.inputs.size(); ++input) {
    const Column& column = examples.inputs[input];
    const Value varying = varying_mask(column);
    const int width = BitSpan(column).width;
    for (int place = 0; place < width; ++place) {
      if ((varying >> place & 1) != 0) bits.push_back({input, place});
    }
  }
  return bits;
}

Value only_bit(int place) { return static_cast<Value>(std::uint64_t{1} << place); }

Value bit_of(const Examples& examples, RowId row, InputBit bit) {
  return examples.inputs[bit.input][row] >> bit.place & 1;
}

/// What it takes for `term` to be right on the first row: output `op` term.
Value remainder_of(const Examples& examples, Op op, const Term& term) {
  return compute(op, examples.output[0], term.on(examples.pick(Rows{0}))[0]);
}

/// For each bit, the output bits that it flips. Gaussian elimination over GF(2), on differences from the first row.
std::optional<Column> flips_of(const Examples& examples, const std::vector<InputBit>& bits) {
  std::vector<std::bitset<most_bits>> pivots(bits.size());
  Column flips(bits.size());
  std::size_t checks = 0;
  for (RowId row = 1; row < examples.size(); ++row) {
    std::bitset<most_bits> left;
    for (std::size_t i = 0; i < bits.size(); ++i)
      left[i] = bit_of(examples, row, bits[i]) != bit_of(examples, 0, bits[i]);
    Value right = examples.output[row] ^ examples.output[0];
    std::size_t i = 0;
    for (; i < bits.size() && (!left[i] || pivots[i][i]); ++i) {
      if (!left[i]) continue;
      left ^= pivots[i];
      right ^= flips[i];
    }
    if (i < bits.size()) {
      pivots[i] = left;
      flips[i] = right;
    } else if (right != 0) {
      return std::nullopt;
    } else {
      ++checks;
    }
  }
  for (std::size_t i = bits.size(); i-- > 0;) {
    for (std::size_t later = i + 1; later < bits.size(); ++later) flips[i] ^= pivots[i][later] ? flips[later] : 0;
  }
  return checks >= least_checks ? std::optional(flips) : std::nullopt;
}

/// `term & mask`, without a mask that changes nothing.
Term masked(const Term& term, Value mask, const Examples& examples) {
  Value seen = 0;
  for (const Value value : term.on(examples)) seen |= value;
  if ((seen & ~mask) == 0) return term;
  // A word with one field cleared.
  const int width = std::bit_width(static_cast<std::uint64_t>(seen));
  const auto gap = static_cast<std::uint64_t>(~mask & low_mask(width));
  const bool is_field =
      std::has_single_bit((gap >> std::countr_zero(gap)) + 1) && std::bit_width(gap) * 2U <= width * 1U;
  return term & (is_field ? static_cast<Value>(~gap) : mask);
}

/// Bits that move by the same distance move together.
Term by_shifts(const Examples& examples, const std::vector<InputBit>& bits, const Column& flips, Op merge = Op::Xor) {
  std::map<std::pair<std::size_t, int>, Value, std::less<>> masks;
  Value written = 0;
  bool overlaps = false;
  for (std::size_t i = 0; i < bits.size(); ++i) {
    overlaps = overlaps || (written & flips[i]) != 0;
    written |= flips[i];
    for (int place = 0; place < 64; ++place) {
      if ((flips[i] >> place & 1) != 0) masks[{bits[i].input, bits[i].place - place}] |= only_bit(bits[i].place);
    }
  }
  Term result;
  for (const auto& [move, mask] : masks) {
    const auto [input, down] = move;
    const Term word = Term::variable(input);
    const Term part = down > 0
                          ? masked(word >> down, static_cast<Value>(static_cast<std::uint64_t>(mask) >> down), examples)
                          : masked(word, mask, examples) << -down;
    result = Term::make(overlaps ? merge : Op::Or, {result, part});
  }
  return result;
}

Term by_parities(const Examples& examples, const std::vector<InputBit>& bits, const Column& flips) {
  Term result;
  for (int place = 0; place < 64; ++place) {
    std::map<std::size_t, Value> masks;
    for (std::size_t i = 0; i < bits.size(); ++i) {
      if ((flips[i] >> place & 1) != 0) masks[bits[i].input] |= only_bit(bits[i].place);
    }
    std::map<Value, Term> words;
    for (const auto& [input, mask] : masks) words[mask] = words[mask] ^ Term::variable(input);
    Term word;
    for (const auto& [mask, inputs] : words) word = word ^ masked(inputs, mask, examples);
    result = result | Term::make(Op::Parity, {word}) << place;
  }
  return result;
}

/// The feedback of a CRC or a shift register: a bit that flips many gets a constant of its own.
Term by_feedback(const Examples& examples, const std::vector<InputBit>& bits, Column flips) {
  std::map<Value, Term> taps;
  for (std::size_t i = 0; i < bits.size(); ++i) {
    if (std::popcount(static_cast<std::uint64_t>(flips[i])) < 2) continue;
    Term& tap = taps[std::exchange(flips[i], 0)];
    tap = tap ^ Term::variable(bits[i].input) >> bits[i].place;
  }
  Term result = by_shifts(examples, bits, flips);
  for (const auto& [flipped, tap] : taps) result = result ^ masked(tap, 1, examples) * flipped;
  return result;
}

/// Arithmetic modulo the prime 2^61 - 1, in which the small integers keep their identity.
struct Residue {
  static constexpr Value prime = low_mask(61);
  static Value of(Integer number) { return static_cast<Value>(modulo(number, prime)); }
  static Value product(Value a, Value b) {
    const Integer full = Integer{a} * b;
    const auto folded = static_cast<Value>((full & prime) + (full >> 61));
    return folded >= prime ? folded - prime : folded;
  }
  static Value inverse(Value a) {
    Value result = 1;
    for (Value power = prime - 2; power > 0; power /= 2, a = product(a, a))
      result = power % 2 != 0 ? product(result, a) : result;
    return result;
  }
  /// a - factor * b
  static Value less(Value a, Value factor, Value b) {
    a -= product(factor, b);
    return a < 0 ? a + prime : a;
  }
};

/// What each bit adds to the output, if those are integers.
std::optional<Column> weights_of(const Examples& examples, const std::vector<InputBit>& bits) {
  const std::size_t count = bits.size();
  std::vector<Column> pivots(count);
  std::size_t checks = 0;
  for (RowId row = 1; row < examples.size(); ++row) {
    Column equation(count + 1, Residue::of(Integer{examples.output[row]} - examples.output[0]));
    for (std::size_t i = 0; i < count; ++i) {
      const Value change = bit_of(examples, row, bits[i]) - bit_of(examples, 0, bits[i]);
      equation[i] = change < 0 ? Residue::prime - 1 : change;
    }
    std::size_t i = 0;
    for (; i < count && (equation[i] == 0 || !pivots[i].empty()); ++i) {
      const Value factor = equation[i];
      for (std::size_t j = i; j <= count && factor != 0; ++j)
        equation[j] = Residue::less(equation[j], factor, pivots[i][j]);
    }
    if (i == count && equation[count] != 0) return std::nullopt;
    checks += i == count ? 1 : 0;
    if (i == count) continue;
    const Value scale = Residue::inverse(equation[i]);
    for (Value& entry : equation) entry = Residue::product(entry, scale);
    pivots[i] = std::move(equation);
  }
  Column weights(count);
  for (std::size_t i = count; i-- > 0;) {
    if (pivots[i].empty()) continue;
    weights[i] = pivots[i][count];
    for (std::size_t j = i + 1; j < count; ++j) weights[i] = Residue::less(weights[i], pivots[i][j], weights[j]);
  }
  for (Value& weight : weights) weight -= weight > Residue::prime / 2 ? Residue::prime : 0;
  const bool are_small = std::ranges::all_of(weights, [](Value weight) { return std::abs(weight) < Value{1} << 48; });
  return checks >= least_checks && are_small ? std::optional(weights) : std::nullopt;
}

/// Neighbouring bits whose weights double are a field, which is signed if the weight of the last has the other sign.
Term by_fields(const Examples& examples, const std::vector<InputBit>& bits, const Column& weights) {
  Term sum;
  for (std::size_t first = 0, end = 1; first < bits.size(); first = end++) {
    if (weights[first] == 0) continue;
    const auto continues = [&](Value factor) {
      return end < bits.size() && bits[end].input == bits[first].input && bits[end].place == bits[end - 1].place + 1 &&
             weights[end] == factor * weights[end - 1];
    };
    while (continues(2)) ++end;
    const bool is_signed = continues(-2);
    end += is_signed ? 1 : 0;
    const auto [input, place] = bits[first];
    const int length = static_cast<int>(end - first);
    const BitSpan span(examples.inputs[input]);
    const Term word = Term::variable(input);
    Term field = bit_field(word, span, place, length);
    if (is_signed && span.is_signed && place + length == span.width) {
      field = word >> place;
    } else if (is_signed && (length == 8 || length == 16 || length == 32)) {
      field = Term::make(Op::SignExtend, {word >> place, length});
    } else if (is_signed) {
      field = (field ^ only_bit(length - 1)) - only_bit(length - 1);
    }
    sum = plus_multiple(sum, weights[first], field);
  }
  return sum;
}

Term by_counts(const Examples& examples, const std::vector<InputBit>& bits, const Column& weights) {
  std::map<std::pair<std::size_t, Value>, Value> masks;
  for (std::size_t i = 0; i < bits.size(); ++i) masks[{bits[i].input, weights[i]}] |= only_bit(bits[i].place);
  Term sum;
  for (const auto& [key, mask] : masks) {
    sum = plus_multiple(sum, key.second, Term::make(Op::Popcount, {masked(Term::variable(key.first), mask, examples)}));
  }
  return sum;
}

}  // namespace

void fit_exclusive_bits(Region& region) {
  const Examples& examples = region.examples();
  const std::vector<InputBit> bits = varying_bits(examples);
  const auto flips = bits.size() <= most_bits ? flips_of(examples, bits) : std::nullopt;
  if (!flips) return;
  for (const Term& term :
       {by_shifts(examples, bits, *flips), by_parities(examples, bits, *flips), by_feedback(examples, bits, *flips)}) {
    const Value constant = remainder_of(examples, Op::Xor, term);
    region.offer(term | constant);
    region.offer(term ^ constant);
  }
}

void fit_inclusive_bits(Region& region) {
  const Examples& examples = region.examples();
  const std::vector<InputBit> bits = varying_bits(examples);
  Value always = -1;
  for (const Value output : examples.output) always &= output;
  // A bit sets what is set in every row that has it.
  Column sets(bits.size(), ~always);
  for (std::size_t i = 0; i < bits.size(); ++i) {
    for (RowId row = 0; row < examples.size(); ++row)
      sets[i] &= bit_of(examples, row, bits[i]) != 0 ? examples.output[row] : -1;
  }
  for (RowId row = 0; row < examples.size(); ++row) {
    Value output = always;
    for (std::size_t i = 0; i < bits.size(); ++i) output |= bit_of(examples, row, bits[i]) != 0 ? sets[i] : 0;
    if (output != examples.output[row]) return;
  }
  region.offer(by_shifts(examples, bits, sets, Op::Or) | always);
}

void fit_weighted_bits(Region& region) {
  const Examples& examples = region.examples();
  const std::vector<InputBit> bits = varying_bits(examples);
  if (bits.size() > most_bits) return;
  region.pool().budget().charge(bits.size() * bits.size() * bits.size() / 32);
  const auto weights = weights_of(examples, bits);
  if (!weights) return;
  for (const Term& term : {by_fields(examples, bits, *weights), by_counts(examples, bits, *weights)}) {
    region.offer(term + remainder_of(examples, Op::Subtract, term));
  }
}

}  // namespace proviso::program::synth
