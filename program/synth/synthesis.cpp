#include "program/synth/synthesis.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "program/synth/fits.hpp"

namespace proviso::program::synth {
namespace {

/// The rows of each input that has several outputs, by its first row.
std::map<RowId, Rows> disputed_groups(const Examples& examples, const Rows& twins) {
  std::map<RowId, Rows> groups;
  for (RowId row = 0; row < examples.size(); ++row) {
    if (examples.output[row] != examples.output[twins[row]]) groups[twins[row]];
  }
  for (RowId row = 0; row < examples.size() && !groups.empty(); ++row) {
    if (const auto group = groups.find(twins[row]); group != groups.end()) group->second.push_back(row);
  }
  return groups;
}

template <class Choose>
Examples one_for_each_input(Examples examples, const Choose& choose) {
  const Rows twins = examples.first_twins();
  for (const auto& [first, rows] : disputed_groups(examples, twins))
    examples.output[first] = choose(pick(examples.output, rows));
  return examples.pick(rows_where(twins.size(), [&](RowId row) { return twins[row] == row; }));
}

std::vector<Conflict> conflicts_in(const Examples& examples) {
  std::vector<Conflict> conflicts;
  for (auto& [first, rows] : disputed_groups(examples, examples.first_twins())) {
    const auto output = [&](RowId row) { return examples.output[row]; };
    std::ranges::stable_sort(rows, {}, output);
    rows.erase(std::ranges::unique(rows, {}, output).begin(), rows.end());
    std::ranges::sort(rows);
    conflicts.push_back(std::move(rows));
  }
  return conflicts;
}

using Bounds = std::pair<Term, Term>;

/// How far the outputs lie below the lower bound and above the upper one. These are negative if they never reach them.
std::pair<Value, Value> excess(const Bounds& bounds, const Examples& examples) {
  Column below = bounds.first.on(examples);
  compute(Op::Subtract, below.data(), examples.output.data(), below.data(), below.size());
  return {std::ranges::max(below), std::ranges::max(residuals(bounds.second, examples))};
}

Bounds enclosing(const Bounds& bounds, const Examples& examples) {
  const auto [below, above] = excess(bounds, examples);
  return {bounds.first - below, bounds.second + above};
}

/// The bits that it takes to give the bounds, and then each output within them. A converted bound must keep its value.
double description_length(const Bounds& bounds, const Examples& examples, Type result) {
  const Column low = bounds.first.on(examples), high = bounds.second.on(examples);
  // The bounds mostly share their terms.
  auto length = static_cast<double>(bounds.first.weight() + bounds.second.weight()) / 2;
  for (RowId row = 0; row < examples.size(); ++row) {
    const Range range{number_of(low[row], result), number_of(high[row], result)};
    const Integer output = number_of(examples.output[row], result);
    if (!result.range().holds(range) || !range.holds({output, output})) return HUGE_VAL;
    length += std::log2(static_cast<double>(range.size()));
  }
  return length;
}

/// Within what the type of the result can hold.
Bounds saturated(Bounds bounds, const Examples& examples, Type result) {
  if (result.width == 64) return bounds;
  const Range range = result.range();
  if (std::ranges::min(bounds.first.on(examples)) < range.low)
    bounds.first = Term::make(Op::Max, {bounds.first, static_cast<Value>(range.low)});
  if (std::ranges::max(bounds.second.on(examples)) > range.high)
    bounds.second = Term::make(Op::Min, {bounds.second, static_cast<Value>(range.high)});
  return bounds;
}

/// Tries a band of even width around a fit or a regression, a band on some inputs only, and a fit for each bound.
class RangeFit {
 public:
  RangeFit(const Log& log, const Goal& goal, Model& model) : log_(log), goal_(goal), model_(model) {}

  void run(const Examples& training, const Examples& test, lts::Budget& budget) {
    const auto [lowest, highest] =
        std::ranges::minmax(training.output, {}, [&](Value value) { return number_of(value, result()); });
    consider(tally(training.output).front().value, {lowest, highest}, training, true);
    model_.stop = lts::run_until_stopped([&] {
      // The bounds must also hold rows that the terms were not fitted to, so one that memorises gains nothing.
      const Examples part = training.pick(all_rows(training.size() - training.size() / 4));
      consider_regressions(part, training);
      const Term typical = fit(part, goal_, budget, 0);
      consider(typical, {typical, typical}, training);
      consider_exceptions(typical, training, budget);
      const auto fit_to = [&](const auto& choose) { return fit(one_for_each_input(part, choose), goal_, budget, 0); };
      const Term low = fit_to(std::ranges::min), high = fit_to(std::ranges::max);
      const auto [below, above] = excess({low, high}, {training.inputs, model_.function.on(training)});
      consider(below <= 0 && above <= 0 && model_.function.size() <= low.size() + high.size() ? model_.function : low,
               {low, high}, training);
    });
    model_.passed = model_.matches(test, result());
    // The final bounds hold the whole log.
    const Model trained = model_;
    const auto [least, greatest] =
        std::ranges::minmax(log_.rows.output, {}, [&](Value value) { return number_of(value, result()); });
    consider(trained.function, {least, greatest}, log_.rows, true);
    consider(trained.function, *trained.bounds, log_.rows);
    if (model_.passed == test.size() || model_.stop) return;
    model_.stop = lts::run_until_stopped([&] { consider_exceptions(trained.function, log_.rows, budget); });
  }

 private:
  [[nodiscard]] Type result() const { return log_.signature.result; }

  void consider(Term typical, const Bounds& tight, const Examples& examples, bool is_last_resort = false) {
    const Bounds bounds = is_last_resort ? tight : saturated(enclosing(tight, examples), examples, result());
    const double length = description_length(bounds, examples, result());
    const bool is_small = bounds.first.size() + bounds.second.size() <= goal_.max_size;
    if (!is_last_resort && (length >= length_ || !is_small)) return;
    length_ = length;
    model_.function = std::move(typical);
    model_.bounds = bounds;
  }

  /// Also of the rows that do not saturate, and then with the limits.
  void consider_regressions(const Examples& part, const Examples& training) {
    constexpr std::size_t most_rows = 1 << 14;
    const Examples some = part.pick(all_rows(std::min(part.size(), most_rows)));
    const auto limits = std::ranges::minmax(training.output);
    const auto is_inside = [&](RowId row) { return some.output[row] > limits.min && some.output[row] < limits.max; };
    for (const bool saturates : {false, true}) {
      const Examples rows = saturates ? some.pick(rows_where(some.size(), is_inside)) : some;
      for (const Term& line : regressions(rows)) {
        const auto [below, above] = excess({line, line}, rows);
        const auto shifted = [&](Value offset) {
          return saturates ? Term::make(Op::Min, {Term::make(Op::Max, {line + offset, limits.min}), limits.max})
                           : line + offset;
        };
        consider(shifted(above / 2 - below / 2), {shifted(compute(Op::Negate, below, 0)), shifted(above)}, training);
      }
    }
  }

  void consider_exceptions(const Term& typical, const Examples& examples, lts::Budget& budget) {
    Examples strays = examples;
    compute(Op::NotEqual, typical.on(examples).data(), examples.output.data(), strays.output.data(), strays.size());
    const Term is_stray = fit(one_for_each_input(strays, std::ranges::max), goal_, budget, 0);
    const Bounds wide = enclosing({typical, typical}, examples);
    consider(
        typical,
        {Term::make(Op::If, {is_stray, wide.first, typical}), Term::make(Op::If, {is_stray, wide.second, typical})},
        examples);
  }

  const Log& log_;
  const Goal& goal_;
  Model& model_;
  double length_ = HUGE_VAL;
};

void fit_function(const Log& log, const Examples& training, const Examples& test, const Goal& goal, lts::Budget& budget,
                  Model& model) {
  Learner learner(distinct_inputs(training), goal, budget);
  model.stop = lts::run_until_stopped([&] { learner.learn(); });
  model.function = learner.function();
  model.passed = model.matches(test, log.signature.result);
  if (!model.stop && learner.reaches_goal() && model.accuracy() < goal.accuracy) {
    const Column values = model.function.on(test);
    learner.add(distinct_inputs(
        test.pick(rows_where(test.size(), [&](RowId row) { return values[row] != test.output[row]; }))));
    // The rows that were right must stay so.
    learner.add(distinct_inputs(
        test.pick(rows_where(test.size(), [&](RowId row) { return values[row] == test.output[row]; }))));
    model.stop = lts::run_until_stopped([&] { learner.learn(); });
    if (error_count(learner.function(), log.rows) < error_count(model.function, log.rows))
      model.function = learner.function();
  }
  model.fitted = learner.sample_size();
  model.rounds = learner.rounds();
}

}  // namespace

Rows Model::misses(const Examples& examples, Type result) const {
  const auto converted = [&](const Term& term) {
    const Term all_ones = low_mask(result.width);
    return (result.is_signed ? Term::make(Op::SignExtend, {term, result.width}) : term & all_ones).on(examples);
  };
  const Column low = converted(bounds ? bounds->first : function), high = bounds ? converted(bounds->second) : low;
  return rows_where(examples.size(), [&](RowId row) {
    const Integer output = number_of(examples.output[row], result);
    return output < number_of(low[row], result) || output > number_of(high[row], result);
  });
}

Examples distinct_inputs(const Examples& examples) {
  return one_for_each_input(examples, [](const Column& outputs) { return tally(outputs).front().value; });
}

Term fit(const Examples& examples, const Goal& goal, lts::Budget& budget, unsigned most_effort) {
  Learner learner(distinct_inputs(examples.pick(shuffled_rows(examples.size()))), goal, budget);
  learner.learn(most_effort);
  return learner.function();
}

Model synthesise(const Log& log, const Goal& goal, lts::Budget& budget) {
  Model model{.conflicts = conflicts_in(log.rows)};
  const Rows order = shuffled_rows(log.rows.size());
  model.tested = held_back(order.size());
  const Examples test = log.rows.pick(std::span(order).first(model.tested));
  const Examples training = log.rows.pick(std::span(order).subspan(model.tested));
  if (model.conflicts.empty()) {
    fit_function(log, training, test, goal, budget, model);
  } else {
    RangeFit(log, goal, model).run(training, test, budget);
    model.fitted = training.size();
  }
  model.errors = order.size() - model.matches(log.rows, log.signature.result);
  model.reaches_goal =
      static_cast<double>(model.errors) <= (1 - goal.accuracy) * static_cast<double>(order.size()) + 1e-9;
  return model;
}

}  // namespace proviso::program::synth
