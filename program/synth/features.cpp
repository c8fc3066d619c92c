#include "program/synth/features.hpp"

#include <algorithm>
#include <bit>

namespace proviso::program::synth {

Value varying_mask(const Column& column) {
  Value bits = 0;
  for (const Value value : column) bits |= value ^ column[0];
  return bits;
}

Column residuals(const Term& term, const Examples& examples) {
  Column values = term.on(examples);
  compute(Op::Subtract, examples.output.data(), values.data(), values.data(), values.size());
  return values;
}

BitSpan::BitSpan(const Column& column) {
  std::uint64_t used = 0;
  for (const Value value : column) {
    used |= value < 0 ? ~value : value;
    is_signed = is_signed || value < 0;
  }
  width = static_cast<int>(std::bit_width(used)) + (is_signed ? 1 : 0);
}

Term bit_field(const Term& word, BitSpan span, int first, int length) {
  const bool is_top = !span.is_signed && first + length >= span.width;
  return is_top ? word >> first : (word >> first) & low_mask(length);
}

Features::Features(const Examples& examples, unsigned effort) {
  std::vector<BitSpan> spans;
  for (std::size_t input = 0; input < examples.inputs.size(); ++input) {
    const Column& column = examples.inputs[input];
    if (std::ranges::adjacent_find(column, std::not_equal_to<>()) == column.end()) continue;
    variables.push_back(Term::variable(input));
    spans.emplace_back(column);
  }
  const auto magnitude = [](const Term& term) { return Term::make(Op::Abs, {term}); };
  const std::size_t paired = std::min<std::size_t>(variables.size(), effort == 0 ? 6 : 12);
  Term sum, exclusive;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const Term& x = variables[i];
    sum = sum + x;
    exclusive = exclusive ^ x;
    if (spans[i].is_signed) combinations.push_back(magnitude(x));
    combinations.push_back(x * x);
    for (const Term& y : std::span(variables).first(i < paired ? i : 0)) {
      combinations.insert(combinations.end(), {y - x, y + x, y * x, magnitude(y - x)});
    }
    const int width = spans[i].width;
    for (int first = 0; first < width && width > 1; ++first) {
      flags.push_back(x & static_cast<Value>(std::uint64_t{1} << first));
      for (int length = 2; length <= width - first && length < width; ++length) {
        const bool is_aligned = std::has_single_bit(static_cast<unsigned>(length)) && first % std::min(length, 8) == 0;
        const bool is_end = first == 0 || first + length == width;
        if ((is_aligned && length > 2) || is_end || (length <= 16 && (effort > 0 ? i < 4 : variables.size() == 1))) {
          fields.push_back(bit_field(x, spans[i], first, length));
        }
      }
    }
    for (const int length : {4, 8}) {
      Term digit_sum;
      for (int first = 0; first < width; first += length) digit_sum = digit_sum + bit_field(x, spans[i], first, length);
      if (width > length && width <= 8 * length) fields.push_back(digit_sum);
    }
  }
  if (variables.size() > 2) combinations.insert(combinations.end(), {sum, exclusive});
}

}  // namespace proviso::program::synth
