#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include <boost/integer/mod_inverse.hpp>

#include "program/synth/fits.hpp"

namespace proviso::program::synth {
namespace {

/// The c for which |c * above / below| gives the outputs less `offset`, rounded down or with `rounds` to the nearest.
std::optional<Value> factor_of(const Column& above, const Column& below, const Column& outputs, Value offset,
                               bool rounds) {
  Integer low = 1, high = Value{1} << 60;
  for (std::size_t row = 0; row < outputs.size() && low <= high; ++row) {
    const Integer a = std::abs(above[row]), b = std::abs(below[row]), y = std::abs(outputs[row] - offset),
                  lift = rounds ? b / 2 : 0;
    if (a == 0 || b == 0) continue;
    low = std::max(low, (y * b - lift + a - 1) / a);
    high = std::min(high, ((y + 1) * b - lift - 1) / a);
  }
  return low <= high ? std::optional(roundest(static_cast<Value>(low), static_cast<Value>(high))) : std::nullopt;
}

/// What may be added to c * above / below: nothing, or about where the line through the extreme ratios starts.
Column offsets_of(const Column& above, const Column& below, const Column& outputs) {
  const Rows rows = rows_where(outputs.size(), [&](RowId row) { return below[row] != 0; });
  if (rows.empty()) return {0};
  const auto ratio = [&](RowId row) { return static_cast<double>(above[row]) / static_cast<double>(below[row]); };
  const auto [first, last] = std::ranges::minmax(rows, {}, ratio);
  if (ratio(first) == ratio(last)) return {0};
  const double slope = static_cast<double>(outputs[last] - outputs[first]) / (ratio(last) - ratio(first));
  const double start = static_cast<double>(outputs[first]) - slope * ratio(first);
  if (std::abs(start) > 0x1p40) return {0};
  const Value whole = std::llround(start);
  return {0, whole - 1, whole, whole + 1};
}

/// Entries from the last index of the first run of equal outputs to the first index of the last.
std::optional<Term> table_over(const Term& index, const Examples& examples) {
  constexpr Value most_entries = 1024;
  const Column indices = index.on(examples);
  if (!is_moderate(indices)) return std::nullopt;
  std::map<Value, Value> cells;
  for (RowId row = 0; row < examples.size(); ++row) {
    if (cells.emplace(indices[row], examples.output[row]).first->second != examples.output[row]) return std::nullopt;
  }
  const auto differ = [](const auto& a, const auto& b) { return a.second != b.second; };
  const auto first = std::adjacent_find(cells.begin(), cells.end(), differ);
  if (first == cells.end()) return std::nullopt;
  const auto last = std::adjacent_find(cells.rbegin(), cells.rend(), differ);
  const Value start = first->first > 0 && first->first <= 2 ? 0 : first->first, length = last->first - start + 1;
  if (length > most_entries || std::distance(first, last.base()) * 2 < length) return std::nullopt;
  Column entries(length);
  for (Value i = 0; i < length; ++i) entries[i] = cells.lower_bound(start + i)->second;
  return Term::table(index - start, std::move(entries));
}

}  // namespace

void fit_ratio(Region& region, const Features& features) {
  constexpr std::size_t most_terms = 24;
  const Column& outputs = region.examples().output;
  if (!is_moderate(outputs)) return;
  std::vector<Term> terms{1};
  for (const Term& x : features.variables) terms.insert(terms.end(), {x, x + 1});
  terms.append_range(features.combinations);
  terms.resize(std::min(terms.size(), most_terms));
  std::vector<Column> values;
  values.reserve(terms.size());
  for (const Term& term : terms) {
    values.push_back(term.on(region.examples()));
    if (!is_moderate(values.back())) values.back().assign(region.size(), 1);
  }
  for (std::size_t above = 0; above < terms.size(); ++above) {
    for (std::size_t below = 1; below < terms.size(); ++below) {
      if (above == below) continue;
      const bool is_plain = terms[above].size() + terms[below].size() == 2;
      for (const Value offset : is_plain ? offsets_of(values[above], values[below], outputs) : Column{0}) {
        for (const bool rounds : {false, true}) {
          const auto factor = factor_of(values[above], values[below], outputs, offset, rounds);
          if (!factor) continue;
          const Term ratio = (terms[above] * *factor + (rounds ? terms[below] / 2 : 0)) / terms[below];
          region.offer(offset + ratio);
          region.offer(offset - ratio);
        }
      }
    }
  }
}

void fit_modular(Region& region, const Term& feature, bool finds_factor) {
  const Column xs = feature.on(region.examples());
  const Column& ys = region.examples().output;
  if (!is_moderate(xs) || !is_moderate(ys)) return;
  const auto [lowest, highest] = std::ranges::minmax(ys);
  // y - y0 = a * (x - x0) modulo m, so m divides each determinant of two such rows.
  Integer multiple = 0;
  for (std::size_t row = 2; row < ys.size() && (multiple == 0 || multiple > highest - lowest); ++row) {
    const std::size_t other = row - 1;
    Integer next = finds_factor
                       ? Integer{ys[row] - ys[0]} * (xs[other] - xs[0]) - Integer{ys[other] - ys[0]} * (xs[row] - xs[0])
                       : Integer{ys[row] - ys[0]} - (xs[row] - xs[0]);
    while (next != 0) multiple = std::exchange(next, multiple % next);
    multiple = multiple < 0 ? -multiple : multiple;
  }
  if (multiple <= std::max<Value>(highest - lowest, 1) || multiple > Value{1} << 60) return;
  const auto m = static_cast<Value>(multiple);
  Value factor = finds_factor ? 0 : 1;
  for (std::size_t row = 1; row < ys.size() && factor == 0; ++row) {
    const auto change = static_cast<Value>(modulo(xs[row] - xs[0], m));
    if (std::gcd(change, m) != 1) continue;
    factor = static_cast<Value>(modulo(Integer{ys[row] - ys[0]} * boost::integer::mod_inverse(change, m), m));
  }
  const int bits = std::countr_zero(static_cast<std::uint64_t>(m));
  const bool is_mask = m == Value{1} << bits;
  for (const Value a : {factor, factor - m}) {
    for (const Value least : {Value{0}, Value{1}, -(m / 2), lowest}) {
      if (least > lowest || highest - least >= m) continue;
      const auto b = static_cast<Value>(modulo(Integer{ys[0]} - least - Integer{a} * xs[0], m));
      for (const Term& sum : {feature * a + b, feature * a + (b - m), feature * a + (b + m)}) {
        if (is_mask) region.offer((sum & (m - 1)) + least);
        region.offer(sum % m + least);
        if (!is_mask) region.offer((sum % m + m) % m + least);
        const bool is_cast = is_mask && least == -(m / 2) && (bits == 8 || bits == 16 || bits == 32);
        if (is_cast) region.offer(Term::make(Op::SignExtend, {sum + least, bits}));
      }
    }
  }
}

std::optional<Term> fit_table(const Examples& examples, const Features& features) {
  std::vector<Term> indices = features.fields;
  for (const Term& x : features.variables) {
    for (const Value divisor : {1, 5, 10, 20, 25, 50, 100, 250, 500, 1000}) indices.push_back(x / divisor);
    for (const Term& y : features.variables) {
      const auto [low, high] = std::ranges::minmax(examples.inputs[y.value()]);
      if (x != y && low >= 0 && high < 32) indices.push_back(x * (high + 1) + y);
    }
  }
  std::optional<Term> best;
  for (const Term& index : indices) {
    const auto table = table_over(index, examples);
    if (table && (!best || table->weight() < best->weight())) best = table;
  }
  return best;
}

}  // namespace proviso::program::synth
