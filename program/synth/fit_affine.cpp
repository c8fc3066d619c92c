#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "program/synth/fits.hpp"

namespace proviso::program::synth {
namespace {

using Reals = std::vector<double>;

/// A least-squares plane through some rows.
struct Plane {
  Reals slopes, means, spreads;
  double level = 0;

  [[nodiscard]] double at(const std::vector<Reals>& columns, RowId row) const {
    double sum = level;
    for (std::size_t i = 0; i < slopes.size(); ++i) sum += slopes[i] * (columns[i][row] - means[i]);
    return sum;
  }
};

class AffineFit {
 public:
  AffineFit(const Examples& examples, std::span<const Term> basis) : examples_(examples), basis_(basis) {
    is_usable_ = is_moderate(examples.output) && examples.size() >= basis.size() + 3;
    for (const Term& term : basis) {
      exact_.push_back(term.on(examples));
      is_usable_ = is_usable_ && is_moderate(exact_.back());
      columns_.emplace_back(exact_.back().begin(), exact_.back().end());
    }
    columns_.emplace_back(examples.output.begin(), examples.output.end());
  }

  [[nodiscard]] bool is_usable() const { return is_usable_; }

  /// By modified Gram-Schmidt. A column that depends on earlier ones gets the slope 0.
  [[nodiscard]] Plane plane_through(const Rows& rows) const {
    const std::size_t count = basis_.size();
    const auto dot = [](const Reals& a, const Reals& b) {
      return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    Plane plane{Reals(count), Reals(count + 1), Reals(count + 1)};
    std::vector<Reals> rest(count + 1, Reals(rows.size())), shares(count, Reals(count + 1));
    for (std::size_t i = 0; i <= count; ++i) {
      for (const RowId row : rows) plane.means[i] += columns_[i][row] / static_cast<double>(rows.size());
      std::ranges::transform(rows, rest[i].begin(), [&](RowId row) { return columns_[i][row] - plane.means[i]; });
      plane.spreads[i] = std::sqrt(dot(rest[i], rest[i]) / static_cast<double>(rows.size()));
    }
    for (std::size_t i = 0; i < count; ++i) {
      const double square = dot(rest[i], rest[i]);
      if (square < 1e-3 + plane.spreads[i] * plane.spreads[i] * 1e-18) continue;
      for (std::size_t later = i + 1; later <= count; ++later) {
        shares[i][later] = dot(rest[i], rest[later]) / square;
        for (std::size_t row = 0; row < rows.size(); ++row) rest[later][row] -= shares[i][later] * rest[i][row];
      }
    }
    for (std::size_t i = count; i-- > 0;) {
      plane.slopes[i] = shares[i][count];
      for (std::size_t later = i + 1; later < count; ++later) plane.slopes[i] -= shares[i][later] * plane.slopes[later];
    }
    plane.level = plane.means[count];
    return plane;
  }

  [[nodiscard]] bool is_near(const Plane& plane, RowId row) const {
    return std::abs(plane.at(columns_, row) - columns_.back()[row]) <= 1.1;
  }

  /// The rows nearest to `seed`, with each input measured by its spread.
  [[nodiscard]] Rows around(RowId seed, const Plane& overall, std::size_t count) const {
    Reals distances(examples_.size());
    for (std::size_t i = 0; i < basis_.size(); ++i) {
      if (basis_[i].op() != Op::Variable || overall.spreads[i] == 0) continue;
      for (RowId row = 0; row < distances.size(); ++row) {
        distances[row] += std::abs(columns_[i][row] - columns_[i][seed]) / overall.spreads[i];
      }
    }
    Rows rows = all_rows(examples_.size());
    count = std::min(count, rows.size());
    std::ranges::partial_sort(rows, rows.begin() + count, {},
                              [&](RowId row) { return std::pair(distances[row], row); });
    rows.resize(count);
    return rows;
  }

  /// How far the outputs move if the slopes are rounded to multiples of 1 / divisor.
  [[nodiscard]] static double error_of(const Plane& plane, Value divisor) {
    double error = 0;
    for (std::size_t i = 0; i < plane.slopes.size(); ++i) {
      const double scaled = plane.slopes[i] * static_cast<double>(divisor);
      if (!(std::abs(scaled) < 0x1p40)) return HUGE_VAL;
      error += std::abs(scaled - std::rint(scaled)) * plane.spreads[i];
    }
    return error / static_cast<double>(divisor);
  }

  /// The first few that are within `tolerance`, and the first few round ones.
  [[nodiscard]] static std::vector<Value> divisors_for(const Plane& plane, double tolerance) {
    constexpr Value largest_odd = 1024;
    std::vector<Value> divisors;
    const auto take = [&](Value first, Value last, Value factor, Value more) {
      std::size_t left = 3;
      for (Value d = first; d <= last && left > 0; d = d * factor + more) {
        if (error_of(plane, d) > tolerance) continue;
        divisors.push_back(d);
        left = d == 1 ? 0 : left - 1;
      }
    };
    take(1, largest_odd, 1, 1);
    take(2, 1 << 20, 2, 0);
    take(10, 1'000'000, 10, 0);
    return divisors;
  }

  /// With the offsets that suit most of the rows, and how many those are.
  [[nodiscard]] std::pair<Quotient, std::size_t> quotient(const Plane& plane, Value divisor, const Rows& rows) const {
    Quotient result{.divisor = divisor};
    std::vector<Integer> sums(rows.size()), offsets(rows.size());
    for (std::size_t i = 0; i < basis_.size(); ++i) {
      const Value factor = std::llround(plane.slopes[i] * static_cast<double>(divisor));
      result.numerator = plus_multiple(result.numerator, factor, basis_[i]);
      for (std::size_t row = 0; row < rows.size(); ++row) sums[row] += Integer{factor} * exact_[i][rows[row]];
    }
    for (std::size_t row = 0; row < rows.size(); ++row)
      offsets[row] = Integer{examples_.output[rows[row]]} * divisor - sums[row];
    std::ranges::sort(offsets);
    result.least = std::ranges::min(sums);
    result.greatest = std::ranges::max(sums);
    std::size_t most = 0;
    for (std::size_t first = 0, last = 0; last < offsets.size(); ++last) {
      while (offsets[last] - offsets[first] >= divisor) ++first;
      if (last - first < most) continue;
      most = last - first + 1;
      result.low = offsets[last];
      result.high = offsets[first] + divisor - 1;
    }
    return {result, most};
  }

  void offer(Region& region, const Plane& plane, const Rows& rows) const {
    std::vector<Value> divisors = divisors_for(plane, 0.4);
    for (const Value divisor : divisors_for(plane, 1 / std::sqrt(static_cast<double>(rows.size()))))
      divisors.push_back(divisor);
    std::ranges::sort(divisors);
    divisors.erase(std::unique(divisors.begin(), divisors.end()), divisors.end());
    std::size_t most = rows.size() / 3;
    for (const Value divisor : divisors) {
      Value common = divisor;
      for (const double slope : plane.slopes)
        common = std::gcd<Value>(common, std::llround(slope * static_cast<double>(divisor)));
      if (common > 1 && std::ranges::binary_search(divisors, divisor / common)) continue;
      const auto [fit, count] = quotient(plane, divisor, rows);
      if (count < most || (count == most && oddness(divisor) > 4)) continue;
      most = count;
      for (const Term& term : fit.spellings()) region.offer(term);
      if (most == rows.size() && divisor == 1) return;
    }
    if (most < rows.size()) offer_rounded_apart(region, plane, rows);
  }

 private:
  /// a * x / c + b * y / d
  void offer_rounded_apart(Region& region, const Plane& plane, const Rows& rows) const {
    Term sum;
    for (std::size_t i = 0; i < basis_.size(); ++i) {
      const std::vector<Value> divisors = divisors_for({{plane.slopes[i]}, {}, {plane.spreads[i]}}, 0.2);
      if (divisors.empty()) return;
      const Value factor = std::llround(plane.slopes[i] * static_cast<double>(divisors[0]));
      if (factor != 0) sum = plus_multiple(sum, factor < 0 ? -1 : 1, basis_[i] * std::abs(factor) / divisors[0]);
    }
    region.offer(sum + tally(pick(residuals(sum, examples_), rows)).front().value);
  }

  const Examples& examples_;
  std::span<const Term> basis_;
  std::vector<Column> exact_;
  /// The basis, and then the output.
  std::vector<Reals> columns_;
  bool is_usable_;
};

}  // namespace

void fit_affine(Region& region, std::span<const Term> basis, std::size_t seeds) {
  constexpr unsigned growth_rounds = 5;
  const AffineFit fit(region.examples(), basis);
  if (!fit.is_usable()) return;
  const Rows all = all_rows(region.size());
  const Plane overall = fit.plane_through(all);
  const auto are_near = [&](const Plane& plane, const Rows& rows) {
    return std::ranges::all_of(rows, [&](RowId row) { return fit.is_near(plane, row); });
  };
  if (are_near(overall, all)) fit.offer(region, overall, all);

  std::vector<bool> is_explained(region.size());
  for (const RowId seed : shuffled_rows(region.size())) {
    if (region.is_covered() || seeds == 0) return;
    if (is_explained[seed]) continue;
    --seeds;
    region.pool().budget().charge(region.size() * basis.size());
    Rows rows = fit.around(seed, overall, basis.size() + 4 + seeds % 2 * basis.size());
    Plane plane = fit.plane_through(rows);
    if (!are_near(plane, rows)) continue;
    for (unsigned round = 0; round < growth_rounds; ++round) {
      Rows near = rows_where(region.size(), [&](RowId row) { return fit.is_near(plane, row); });
      if (near == rows || near.size() < basis.size() + 3) break;
      rows = std::move(near);
      plane = fit.plane_through(rows);
    }
    for (const RowId row : rows) is_explained[row] = true;
    if (plane.spreads.back() >= 1) fit.offer(region, plane, rows);
  }
}

std::vector<Term> regressions(const Examples& examples) {
  const Features features(examples, 0);
  const AffineFit fit(examples, features.variables);
  if (!fit.is_usable()) return {};
  const Rows all = all_rows(examples.size());
  const Plane plane = fit.plane_through(all);
  std::vector<Term> terms;
  for (const double tolerance : {0.05, 0.5, 4.0, 32.0}) {
    for (const Value divisor : AffineFit::divisors_for(plane, tolerance)) {
      terms.push_back(fit.quotient(plane, divisor, all).first.numerator / divisor);
    }
  }
  return terms;
}

}  // namespace proviso::program::synth
