#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "program/synth/enumerator.hpp"
#include "program/synth/fits.hpp"

namespace proviso::program::synth {
namespace {

using Values = Enumerator::Values;
constexpr std::size_t probe_count = Enumerator::probe_count;

/// Rows with as many different outputs as possible, each about equally often.
Examples probes_of(const Examples& examples) {
  Rows rows = shuffled_rows(examples.size());
  boost::unordered_flat_map<Value, std::size_t> counts;
  std::vector<std::size_t> turns(rows.size());
  for (const RowId row : rows) turns[row] = counts[examples.output[row]]++;
  std::ranges::stable_sort(rows, {}, [&](RowId row) { return turns[row]; });
  for (std::size_t i = 0; rows.size() < probe_count; ++i) rows.push_back(RowId{rows[i]});
  rows.resize(probe_count);
  return examples.pick(rows);
}

Values combined(Op op, const Values& a, const Values& b) {
  Values result;
  compute(op, a.data(), b.data(), result.data(), probe_count);
  return result;
}

bool is_uniform(const Values& values) {
  return std::ranges::adjacent_find(values, std::not_equal_to<>()) == values.end();
}

/// Additive, and blind to a constant offset.
std::uint64_t sum_hash(const Values& values) {
  std::uint64_t hash = 0;
  for (const Value value : values) hash = (hash + value - values[0]) * 0x9E3779B97F4A7C15U;
  return hash;
}

/// The same for exclusive or.
std::uint64_t xor_hash(const Values& values) {
  std::uint64_t hash = 0;
  for (const Value value : values) {
    hash = std::rotl(hash ^ (value ^ values[0]), 23);
    hash ^= hash << 7;
  }
  return hash;
}

/// What is left of the output once `base` is subtracted.
struct Target {
  Term base;
  Values values;
  Value step;
  std::size_t lowest, highest;

  /// A cheap test that nearly all terms fail: the points lie close to the line through the extreme ones.
  [[nodiscard]] bool follows(const Values& feature) const {
    const auto change = [&](const Values& of, std::size_t i) {
      return static_cast<double>(of[i]) - static_cast<double>(of[lowest]);
    };
    const double run = change(feature, highest), rise = change(values, highest), unit = static_cast<double>(step);
    const double slack = rise > 3 * unit ? unit * std::abs(run) : 0;
    for (std::size_t i = 0; i < probe_count; ++i) {
      if (std::abs(change(values, i) * run - change(feature, i) * rise) > slack) return false;
    }
    return run != 0 && is_moderate({feature.begin(), feature.end()}) && could_be_scaled(feature, values, step);
  }
};

/// Judges terms by their values on the probes, and passes the promising ones on.
class Matcher {
 public:
  Matcher(Region& region, const Examples& probes, const Features& features) : region_(region) {
    std::ranges::copy(probes.output, outputs_.begin());
    for (const Value output : region.examples().output) used_bits_ |= output;
    const auto [lowest, highest] = std::ranges::minmax(region.examples().output);
    span_ = is_moderate(region.examples().output) ? highest - lowest : 0;
    is_two_valued_ = tally(probes.output).size() == 2;
    add_target(probes, 0);
    if (features.variables.size() > 4) return;
    for (const Term& variable : features.variables) add_target(probes, variable);
  }

  [[nodiscard]] const Values& outputs() const { return outputs_; }
  [[nodiscard]] Value used_bits() const { return used_bits_; }

  template <class Make>
  void match(const Values& values, const Make& make) {
    if (const Values flips = combined(Op::Xor, values, outputs_); is_uniform(flips)) region_.offer(make() ^ flips[0]);
    std::uint32_t equal = 0;
    Value wrong_bits = 0;
    for (std::size_t i = 0; i < probe_count; ++i) {
      equal |= (values[i] == outputs_[i] ? 1U : 0U) << i;
      wrong_bits |= values[i] ^ outputs_[i];
    }
    if (is_new_cover(equal)) region_.offer(make());
    if ((wrong_bits & used_bits_) == 0 && masked_.admits()) region_.offer(make() & used_bits_);
    for (const Target& target : targets_) {
      if (target.follows(values) && scaled_.admits()) fit_scaled(region_, target.base, make());
    }
    if (could_wrap(values) && wrapped_.admits()) fit_modular(region_, make(), false);
    if (is_two_valued_ && separates(values) && separating_.admits()) region_.pool().separators.push_back(make());
  }

 private:
  void add_target(const Examples& probes, const Term& base) {
    const Column values = residuals(base, probes);
    if (!is_moderate(values) || common_step(values) == 0) return;
    Target target{base, {}, common_step(values)};
    std::ranges::copy(values, target.values.begin());
    target.lowest = std::ranges::min_element(values) - values.begin();
    target.highest = std::ranges::max_element(values) - values.begin();
    targets_.push_back(target);
  }

  bool is_new_cover(std::uint32_t equal) {
    if (std::popcount(equal) * 4U < probe_count || is_two_valued_ || covers_.size() > 64) return false;
    if (std::ranges::any_of(covers_, [&](std::uint32_t earlier) { return (equal & ~earlier) == 0; })) return false;
    covers_.push_back(equal);
    return true;
  }

  [[nodiscard]] bool could_wrap(const Values& values) const {
    std::uint64_t modulus = 0;
    for (std::size_t i = 1; i < probe_count && span_ > 0; ++i) {
      const auto change =
          static_cast<Value>(static_cast<std::uint64_t>(values[i]) - values[0] - outputs_[i] + outputs_[0]);
      const std::uint64_t size = change < 0 ? -static_cast<std::uint64_t>(change) : change;
      modulus = std::gcd(modulus, modulus == 0 ? size : size % modulus);
      if (modulus != 0 && modulus <= static_cast<std::uint64_t>(span_)) return false;
    }
    return modulus != 0;
  }

  /// By a threshold, or by one value that only the rows of one output have.
  [[nodiscard]] bool separates(const Values& values) const {
    std::array<Value, 2> low, high;
    low.fill(std::numeric_limits<Value>::max());
    high.fill(std::numeric_limits<Value>::min());
    const auto side = [&](std::size_t i) { return outputs_[i] == outputs_[0] ? 0 : 1; };
    for (std::size_t i = 0; i < probe_count; ++i) {
      low[side(i)] = std::min(low[side(i)], values[i]);
      high[side(i)] = std::max(high[side(i)], values[i]);
    }
    const int single = low[0] == high[0] ? 0 : 1;
    bool is_apart = low[single] == high[single];
    for (std::size_t i = 0; i < probe_count && is_apart; ++i) is_apart = side(i) == single || values[i] != low[single];
    return is_apart || high[0] < low[1] || high[1] < low[0];
  }

  Region& region_;
  Values outputs_;
  Value used_bits_ = 0, span_;
  bool is_two_valued_;
  std::vector<Target> targets_;
  std::vector<std::uint32_t> covers_;
  /// One lucky term has many relatives that are as lucky.
  Quota masked_{24}, scaled_{24}, wrapped_{24}, separating_{24};
};

/// Finds the other half of a + b + c, a - b + c and a ^ b ^ c by a look-up, which doubles the size within reach.
class Pairing {
 public:
  Pairing(Region& region, const Enumerator& terms, const Values& outputs)
      : region_(region), terms_(terms), outputs_(outputs), sum_(sum_hash(outputs)), xor_(xor_hash(outputs)) {}

  void add(Enumerator::Id id) {
    const std::uint64_t sum = sum_hash(terms_.values(id)), exclusive = xor_hash(terms_.values(id));
    sums_.emplace(sum, id);
    xors_.emplace(exclusive, id);
    if (const auto other = sums_.find(sum_ - sum); other != sums_.end()) offer(Op::Add, other->second, id);
    if (const auto other = sums_.find(sum_ + sum); other != sums_.end()) offer(Op::Subtract, other->second, id);
    if (const auto other = sums_.find(sum - sum_); other != sums_.end()) offer(Op::Subtract, id, other->second);
    if (const auto other = xors_.find(xor_ ^ exclusive); other != xors_.end()) offer(Op::Xor, other->second, id);
    add_bitwise(Op::Or, id, within_);
    add_bitwise(Op::And, id, around_);
  }

 private:
  /// An operand of `|` has no bit that the output lacks, and one of `&` lacks none. Few terms do, so all pairs are
  /// tried.
  void add_bitwise(Op op, Enumerator::Id id, std::vector<Enumerator::Id>& operands) {
    constexpr std::size_t most_operands = 256;
    if (operands.size() == most_operands || combined(op, terms_.values(id), outputs_) != outputs_) return;
    for (const Enumerator::Id other : operands) {
      if (combined(op, terms_.values(other), terms_.values(id)) != outputs_ || ++offers_ > most_offers) continue;
      region_.offer(Term::make(op, {terms_.term(other), terms_.term(id)}));
    }
    operands.push_back(id);
  }

  void offer(Op op, Enumerator::Id a, Enumerator::Id b) {
    if (offers_ > most_offers || !region_.wants((terms_.size(a) + terms_.size(b) + 1) * Term::node_weight)) return;
    const Values rest =
        combined(op == Op::Xor ? op : Op::Subtract, outputs_, combined(op, terms_.values(a), terms_.values(b)));
    if (!is_uniform(rest)) return;
    ++offers_;
    region_.offer(
        Term::make(op == Op::Xor ? op : Op::Add, {Term::make(op, {terms_.term(a), terms_.term(b)}), rest[0]}));
  }

  Region& region_;
  const Enumerator& terms_;
  const Values& outputs_;
  std::uint64_t sum_, xor_;
  boost::unordered_flat_map<std::uint64_t, Enumerator::Id> sums_, xors_;
  std::vector<Enumerator::Id> within_, around_;
  static constexpr unsigned most_offers = 64;
  unsigned offers_ = 0;
};

/// The variables, and the constants that the widths and extremes of the columns suggest.
std::vector<Term> leaves_for(const Region& region, const Features& features, Value used_bits, bool is_thorough) {
  std::vector<Term> leaves(region.pool().grammar().constants.begin(), region.pool().grammar().constants.end());
  leaves.insert(leaves.end(), {1, 2});
  if (is_thorough) {
    const int width = BitSpan(region.examples().output).width;
    const Value highest = std::ranges::max(region.examples().output);
    leaves.insert(leaves.end(), {width, used_bits, 8, 10});
    if (highest > 1 && highest < 1024 && oddness(highest + 1) <= 5) leaves.emplace_back(highest + 1);
  }
  leaves.append_range(features.variables);
  for (const Term& x : features.variables) {
    const BitSpan span(region.examples().inputs[x.value()]);
    if (features.variables.size() > 1 && span.width > 1 && span.width <= 5 && !span.is_signed) leaves.push_back(1 << x);
    if (!is_thorough || features.variables.size() > 2 || span.width % 8 != 0 || span.width == 0) continue;
    leaves.insert(leaves.end(), {bit_field(x, span, 0, span.width / 2), x >> span.width / 2});
  }
  return leaves;
}

}  // namespace

void fit_enumerated(Region& region, const Features& features, std::size_t most) {
  constexpr std::size_t thorough_from = 10'000;
  const Examples probes = probes_of(region.examples());
  Matcher matcher(region, probes, features);
  for (const Term& field : features.fields) {
    Values values;
    std::ranges::copy(field.on(probes), values.begin());
    matcher.match(values, [&] { return field; });
  }
  // Few leaves reach larger terms, and more leaves reach other constants.
  for (const bool is_thorough : {false, true}) {
    if (is_thorough && most < thorough_from) break;
    Enumerator terms(probes, region.pool().grammar(), leaves_for(region, features, matcher.used_bits(), is_thorough));
    Pairing pairing(region, terms, matcher.outputs());
    Matcher of_terms(region, probes, features);
    terms.run(most < thorough_from ? most : most / 2, region.pool().budget(), [&](Enumerator::Id id) {
      of_terms.match(terms.values(id), [&] { return terms.term(id); });
      pairing.add(id);
      // A term that is barely lighter than a known one is not worth a long search.
      return region.wants((terms.size(id) + (terms.size(id) > 3 ? 2 : 0)) * Term::node_weight);
    });
  }
}

}  // namespace proviso::program::synth
