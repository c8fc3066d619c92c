#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "program/synth/fits.hpp"

namespace proviso::program::synth {
namespace {

struct Point {
  Value x, y;
  auto operator<=>(const Point&) const = default;
};
using Points = std::span<const Point>;
/// A numerator and a denominator.
using Fraction = std::pair<Value, Value>;

/// An open interval of slopes. Floating point only proposes: each fraction is then checked in integers.
struct Slopes {
  double low = -HUGE_VAL, high = HUGE_VAL;
  static constexpr double margin = 0x1p-48;

  [[nodiscard]] double inner_low() const { return low + std::abs(low) * margin + 1e-300; }
  [[nodiscard]] double inner_high() const { return high - std::abs(high) * margin - 1e-300; }
  [[nodiscard]] bool is_empty() const { return inner_low() > inner_high(); }

  /// Of the lines that pass less than one above both points.
  void narrow(const Point& left, const Point& right) {
    const auto run = static_cast<double>(right.x - left.x), rise = static_cast<double>(right.y - left.y);
    low = std::max(low, (rise - 1) / run);
    high = std::min(high, (rise + 1) / run);
  }

  /// The fraction with the least denominator, by continued fractions, and the first with each kind of round one.
  void add_fractions(std::set<Fraction>& fractions) const {
    constexpr double largest = 0x1p40;
    if (is_empty() || !(std::abs(low) < largest) || !(std::abs(high) < largest)) return;
    long double from = inner_low(), to = inner_high(), p = 1, q = 0, older_p = 0, older_q = 1;
    while (q < largest) {
      const bool is_last = std::ceil(from) <= to;
      const long double digit = is_last ? std::ceil(from) : std::floor(from);
      older_p = std::exchange(p, digit * p + older_p);
      older_q = std::exchange(q, digit * q + older_q);
      if (is_last) break;
      from = 1 / (std::exchange(to, 1 / (from - digit)) - digit);
    }
    if (q >= largest || std::abs(p) >= largest) return;
    fractions.emplace(static_cast<Value>(p), static_cast<Value>(q));
    const auto first_that_fits = [&](int start, int factor, int more) {
      for (int d = start; d < 10'000'000 && q > 4; d = d * factor + more) {
        const double a = std::round((low + high) / 2 * d);
        if (a / d < inner_low() || a / d > inner_high() || std::abs(a) >= largest) continue;
        const Value common = std::gcd(static_cast<Value>(a), static_cast<Value>(d));
        fractions.emplace(static_cast<Value>(a) / common, static_cast<Value>(d) / common);
        return;
      }
    };
    first_that_fits(2, 2, 0);
    first_that_fits(10, 10, 0);
    first_that_fits(255, 2, 1);
  }
};

/// Takes points from left to right while some line stays less than one above them all. Only the corners of their
/// convex hull can narrow the slopes (O'Rourke, 1981).
class Corridor {
 public:
  [[nodiscard]] const Slopes& slopes() const { return slopes_; }

  bool take(const Point& point) {
    if (!upper_.empty() && upper_.back().x == point.x) return false;
    Slopes next = slopes_;
    for (const Point& corner : upper_) next.narrow(corner, point);
    for (const Point& corner : lower_) next.narrow(corner, point);
    if (!upper_.empty() && next.is_empty()) return false;
    slopes_ = next;
    extend(upper_, point, 1);
    extend(lower_, point, -1);
    return true;
  }

  /// Starts anew, and returns how many of the points it took.
  std::size_t take(Points points) {
    upper_.clear();
    lower_.clear();
    slopes_ = {};
    return std::ranges::find_if_not(points, [&](const Point& point) { return take(point); }) - points.begin();
  }

 private:
  static void extend(std::vector<Point>& hull, const Point& c, int side) {
    for (; hull.size() > 1; hull.pop_back()) {
      const Point &a = hull[hull.size() - 2], &b = hull.back();
      if (side * (Integer{b.y - a.y} * (c.x - a.x) - Integer{c.y - a.y} * (b.x - a.x)) > 0) break;
    }
    hull.push_back(c);
  }

  std::vector<Point> upper_, lower_;
  Slopes slopes_;
};

/// Most scalings pass through a whole number at 0, and round down, up or to the nearest. That pins the slope far
/// better.
void add_fractions_through_origin(Points points, const Slopes& slopes, std::set<Fraction>& fractions) {
  const Point& near = *std::ranges::min_element(points, {}, [](const Point& point) { return std::abs(point.x); });
  const double guess = static_cast<double>(near.y) - (slopes.low + slopes.high) / 2 * static_cast<double>(near.x);
  if (!(std::abs(guess) < 0x1p50)) return;
  const double doubt = std::min((slopes.high - slopes.low) * std::abs(static_cast<double>(near.x)) + 2, 0x1p40);
  const Value round = roundest(std::llround(guess - doubt), std::llround(guess + doubt));
  for (const Value intercept : std::set<Value>{round, std::llround(guess), std::llround(guess) + 1}) {
    for (const double lift : {1e-7, 0.5 + 1e-7, 1 - 1e-7}) {
      Slopes through = slopes;
      for (const Point& point : points) {
        if (point.x == 0 || through.is_empty()) continue;
        const double rise = static_cast<double>(point.y - intercept) - lift, run = static_cast<double>(point.x);
        through.low = std::max(through.low, (rise + (run < 0 ? 1 : 0)) / run);
        through.high = std::min(through.high, (rise + (run < 0 ? 0 : 1)) / run);
      }
      through.add_fractions(fractions);
    }
  }
}

/// y0 + (x - x0) * a / d, as an interpolation has it, from a point at or before the first. `a` is positive.
std::optional<Term> interpolation(const Term& feature, Value first, Value a, const Quotient& quotient, int sign) {
  constexpr Value farthest = 256;
  const Value d = quotient.divisor;
  std::optional<Point> best;
  const auto oddness_of = [](const Point& point) { return oddness(point.x) + oddness(point.y); };
  for (Value x0 = first; x0 > first - std::min(d, farthest); --x0) {
    // A falling line is a rising one subtracted, which starts at the top of its first step.
    const Integer at = Integer{a} * sign * x0 + (sign < 0 ? 1 - d : 0), y0 = floor_quotient(at + quotient.high, d);
    const Point start{x0, static_cast<Value>(y0)};
    if (y0 * d >= at + quotient.low && (!best || oddness_of(start) < oddness_of(*best))) best = start;
  }
  if (!best) return std::nullopt;
  return plus_multiple(best->y, sign, (feature - best->x) * a / d);
}

template <class Offer>
void offer_lines(Points points, const Term& feature, const Offer& offer) {
  Corridor corridor;
  corridor.take(points);
  std::set<Fraction> fractions;
  corridor.slopes().add_fractions(fractions);
  if (fractions.empty() || fractions.begin()->second > 1)
    add_fractions_through_origin(points, corridor.slopes(), fractions);
  for (const auto& [a, d] : fractions) {
    const auto offset = [&](const Point& point) { return Integer{point.y} * d - Integer{point.x} * a; };
    const auto [lowest, highest] = std::ranges::minmax(points, {}, offset);
    const auto [least, greatest] = std::minmax({Integer{points.front().x} * a, Integer{points.back().x} * a});
    const Quotient line{feature * a, d, offset(highest), offset(lowest) + d - 1, least, greatest};
    if (a == 0 || line.low > line.high) continue;
    for (const Term& term : line.spellings()) offer(term);
    if (d == 1) continue;
    if (const auto term = interpolation(feature, points.front().x, std::abs(a), line, a < 0 ? -1 : 1)) offer(*term);
    const Integer shift = floor_quotient(a < 0 ? -line.low : line.high, std::abs(a));
    if (shift * a >= line.low && shift * a <= line.high) offer((feature + static_cast<Value>(shift)) * a / d);
    if (a > 0) continue;
    // y = -floor((|a| * x + d - 1 - offset) / d)
    for (const Term& term :
         Quotient{feature * -a, d, d - 1 - line.high, d - 1 - line.low, -greatest, -least}.spellings()) {
      offer(term.op() == Op::Add && term[1].is_constant() ? (0 - term[1]) - term[0] : 0 - term);
    }
  }
}

std::vector<Point> sorted_points(std::span<const Value> xs, std::span<const Value> ys, Value step) {
  std::vector<Point> points(xs.size());
  for (std::size_t i = 0; i < xs.size(); ++i) {
    points[i] = {xs[i], step == 1 ? ys[i] : static_cast<Value>(floor_quotient(ys[i], step))};
  }
  std::ranges::sort(points);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

}  // namespace

bool is_moderate(const Column& values) {
  constexpr Value bound = Value{1} << 60;
  return std::ranges::all_of(values, [](Value value) { return value > -bound && value < bound; });
}

Value common_step(std::span<const Value> values) {
  Value step = 0;
  for (std::size_t i = 1; i < values.size() && step != 1; ++i) step = std::gcd(step, values[i] - values[0]);
  return step;
}

std::vector<Term> Quotient::spellings() const {
  const auto plus = [](const Term& term, Integer constant) { return term + static_cast<Value>(constant); };
  if (divisor == 1) return {plus(numerator, low)};
  const Integer d = divisor;
  const bool is_shift = std::has_single_bit(static_cast<std::uint64_t>(divisor));
  std::vector<Term> terms;
  const auto spell = [&](Integer inside, Integer outside) {
    if (greatest + inside > 0) terms.push_back(plus(plus(numerator, inside) / divisor, outside));
    if (least + inside < 0) terms.push_back(plus(plus(numerator, inside - (d - 1)) / divisor, outside));
    if (is_shift)
      terms.push_back(plus(plus(numerator, inside) >> std::countr_zero(static_cast<std::uint64_t>(divisor)), outside));
  };
  const auto round_offset = [&](Integer less) {
    const auto from = static_cast<Value>(low - less), to = static_cast<Value>(high - less);
    return from <= to ? roundest(from, to) : from;
  };
  for (const Integer residue : std::set<Integer>{0, d / 2, d - 1 - d / 2, d - 1}) {
    const Integer whole = floor_quotient(high - residue, d);
    if (whole * d + residue >= low) spell(residue, whole);
  }
  spell(round_offset(0), 0);
  // Division truncates, so it is the floor only with a numerator that is never negative.
  if (const Integer whole = floor_quotient(least + low, d); whole < 0) spell(round_offset(whole * d), whole);
  return terms;
}

bool could_be_scaled(std::span<const Value> feature, std::span<const Value> outputs, Value step) {
  const std::vector<Point> points = sorted_points(feature, outputs, step);
  return Corridor().take(points) == points.size();
}

void fit_scaled(Region& region, const Term& base, const Term& feature) {
  constexpr std::size_t least_points = 5, least_levels = 4, most_runs = 12;
  if (!region.wants(feature.weight() + (base.is(0) ? 0 : base.weight()))) return;
  region.pool().budget().charge(region.size() * 4);
  const Column xs = feature.on(region.examples()), ys = residuals(base, region.examples());
  if (!is_moderate(xs) || !is_moderate(ys)) return;
  const Value step = common_step(ys);
  if (step == 0 || (step == 1 && base == feature)) return;
  const std::vector<Point> points = sorted_points(xs, ys, step);
  const auto rest = static_cast<Value>(ys[0] - floor_quotient(ys[0], step) * step);

  std::vector<Points> runs;
  Corridor corridor;
  for (Points left = points; !left.empty();) {
    const Points run = left.first(corridor.take(left));
    left = left.subspan(run.size());
    std::size_t levels = 1;
    for (std::size_t i = 1; i < run.size(); ++i) levels += run[i].y != run[i - 1].y ? 1 : 0;
    const bool is_long = run.size() >= std::max(least_points, points.size() / 64) && levels >= least_levels;
    if (is_long || (run.size() == points.size() && run.size() > 2)) runs.push_back(run);
  }
  std::ranges::stable_sort(runs, std::greater<>(), &Points::size);
  runs.resize(std::min(runs.size(), most_runs));

  const auto offer = [&](const Term& line) {
    const bool has_offset = line.op() == Op::Add && line[1].is_constant();
    region.offer(base + (has_offset ? line[0] : line) * step + ((has_offset ? line[1] : 0) * step + rest));
  };
  for (const Points run : runs) {
    offer_lines(run, feature, offer);
    // At a gentle knee, a run takes some points of its neighbours.
    const std::size_t edge = 1 + run.size() / 8;
    if (run.size() < points.size() && run.size() > least_points)
      offer_lines(run.subspan(edge, run.size() - 2 * edge), feature, offer);
  }
}

}  // namespace proviso::program::synth
