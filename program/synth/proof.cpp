#include "program/synth/proof.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "program/synth/repair.hpp"

namespace proviso::program::synth {
namespace {

using Arguments = std::vector<Value>;

Value value_at(const Term& term, const Arguments& arguments) {
  Examples row{std::vector<Column>(arguments.size())};
  row.add(arguments, 0);
  return term.on(row)[0];
}

class Refinement {
 public:
  Refinement(const Reference& reference, const Examples& first, const Goal& goal, solver::Queries& queries,
             lts::Budget& budget)
      : reference_(reference), queries_(queries), budget_(budget), learner_(first, goal, budget) {
    for (RowId row = 0; row < first.size(); ++row) known_.insert(first.arguments(row));
    for (std::size_t i = 0; i < first.inputs.size(); ++i) {
      const Expr& parameter = reference.parameters[i];
      const auto [low, high] =
          std::ranges::minmax(first.inputs[i], {}, [&](Value value) { return number_of(value, parameter.type()); });
      is_like_log_ = is_like_log_ && at_most(Expr::constant(parameter.type(), low), parameter) &&
                     at_most(parameter, Expr::constant(parameter.type(), high));
    }
  }

  [[nodiscard]] const Learner& learner() const { return learner_; }

  void run(Equivalence& outcome) {
    constexpr std::size_t most_counterexamples = 100;
    learner_.learn();
    for (; learner_.reaches_goal() && outcome.counterexamples < most_counterexamples; ++outcome.counterexamples) {
      const std::optional<Arguments> input = differing_input(outcome);
      if (!input) return;
      const std::size_t before = learner_.function().size();
      const Examples more = examples_around(*input);
      learner_.add(more);
      if (const auto repaired = with_truncation(learner_.function(), more, budget_)) learner_.suggest(*repaired);
      if (learner_.reaches_goal()) continue;
      learner_.learn(0);
      // A function that grows fast, or for long, is patching exceptions where it needs another idea.
      const std::size_t size = learner_.function().size();
      if (!learner_.reaches_goal() || size > before * 2 + 8 || (size > before && outcome.counterexamples % 8 == 7))
        learner_.learn();
    }
    outcome.detail = learner_.reaches_goal()
                         ? fmt::format("it still differs after {} counterexamples", most_counterexamples)
                         : "no function within the limits gives all the outputs of the reference";
  }

 private:
  [[nodiscard]] bool differs_at(const Arguments& input) const {
    const auto expected = reference_.at(input);
    return expected &&
           static_cast<Value>(
               Expr::constant(reference_.signature.result, value_at(learner_.function(), input)).value()) != *expected;
  }

  [[nodiscard]] bool is_like_log(const Arguments& input) const {
    return substitute(is_like_log_, [&](const Expr& read) { return Expr::constant(read.type(), input[read.id()]); })
        .is_true();
  }

  std::optional<Arguments> differing_input(Equivalence& outcome) {
    const Expr candidate = formula_of(learner_.function(), reference_.parameters, reference_.signature.result);
    const Expr differs = reference_.domain && !equal(candidate, reference_.result);
    solver::Solution solution = queries_.solve(differs);
    if (solution.is_satisfiable.value_or(false)) {
      // The function had better be right where the log is, before far inputs add their own cases.
      solver::Solution near = queries_.solve(differs && is_like_log_);
      if (near.is_satisfiable.value_or(false)) solution = std::move(near);
    }
    if (!solution.is_satisfiable) return try_every_input(outcome);
    if (!*solution.is_satisfiable) return proved(outcome);
    Arguments input(reference_.parameters.size());
    std::vector<std::string> open;
    for (const auto& [id, value] : solution.values) {
      if (id < input.size()) input[id] = static_cast<Value>(value.value());
      if (id >= input.size()) open.push_back(reference_.open_values.at(id));
    }
    if (differs_at(input)) return input;
    if (open.empty()) throw std::logic_error("the solver and the evaluation of a term disagree");
    outcome.detail = fmt::format("the result of the reference depends on {}", open.front());
    return std::nullopt;
  }

  std::nullopt_t proved(Equivalence& outcome) const {
    outcome.is_proved = true;
    outcome.detail = reference_.scope();
    return std::nullopt;
  }

  /// Products and quotients can be too much for the solver even where the inputs are few.
  std::optional<Arguments> try_every_input(Equivalence& outcome) {
    constexpr Integer most_inputs = 1 << 20;
    Integer count = 1;
    for (const Expr& parameter : reference_.parameters)
      count = std::min(count * parameter.range().size(), most_inputs + 1);
    outcome.detail = "Z3 cannot tell whether they differ, and there are too many inputs to try";
    const auto is_closed = [&](const Expr& part) {
      return std::ranges::all_of(variables_of(part), [&](VariableId id) { return id < reference_.parameters.size(); });
    };
    if (count > most_inputs || !is_closed(reference_.result) || !is_closed(reference_.domain)) return std::nullopt;
    for (Integer number = 0; number < count; ++number) {
      budget_.charge(256);
      Arguments input;
      Integer rest = number;
      for (const Expr& parameter : reference_.parameters) {
        input.push_back(static_cast<Value>(parameter.range().low + rest % parameter.range().size()));
        rest /= parameter.range().size();
      }
      if (differs_at(input)) return input;
    }
    return proved(outcome);
  }

  /// One input seldom shows what is missing, and running the reference is far cheaper than asking the solver again. So
  /// it is also run nearby, and on the way to inputs that are right, to find where the candidate starts to fail.
  Examples examples_around(const Arguments& input) {
    constexpr unsigned bisections = 4, neighbours = 96;
    Examples more{std::vector<Column>(input.size())};
    const auto keep = [&](const Arguments& arguments) {
      budget_.charge(256);
      const auto result = known_.insert(arguments).second ? reference_.at(arguments) : std::nullopt;
      if (result) more.add(arguments, *result);
    };
    const auto known = [&] { return learner_.examples().arguments(random_() % learner_.examples().size()); };
    keep(input);
    for (unsigned i = 0; i < bisections; ++i) {
      Arguments wrong = input, right = known();
      for (Arguments middle(input.size());;) {
        std::ranges::transform(wrong, right, middle.begin(), [](Value a, Value b) { return std::midpoint(a, b); });
        if (middle == wrong) break;
        (differs_at(middle) ? wrong : right) = middle;
      }
      keep(wrong);
      keep(right);
    }
    for (unsigned i = 0; i < neighbours && !input.empty(); ++i) {
      Arguments nearby = input;
      const Arguments other = known();
      for (std::size_t k = 0; k < input.size(); ++k) {
        const Type type = reference_.signature.parameters[k];
        const Value noise = static_cast<Value>(random_()) >> (64 - type.width + random_() % type.width);
        const std::array options{compute(Op::Add, input[k], noise), noise, other[k],
                                 input[k] >> random_() % type.width};
        nearby[k] = static_cast<Value>(Expr::constant(type, options[random_() % options.size()]).value());
      }
      if (is_like_log(nearby) || !is_like_log(input)) keep(nearby);
    }
    return more;
  }

  const Reference& reference_;
  solver::Queries& queries_;
  lts::Budget& budget_;
  Learner learner_;
  /// Each parameter lies between its logged extremes.
  Expr is_like_log_;
  std::set<Arguments> known_;
  std::mt19937_64 random_;
};

/// Throws for the first of these rows that the reference contradicts. Returns those on which it is defined.
Rows agreeing_rows(const Log& log, const Reference& reference, std::span<const RowId> rows, lts::Budget& budget) {
  Rows defined;
  for (const RowId row : rows) {
    budget.charge(256);
    const auto expected = reference.at(log.rows.arguments(row));
    if (expected == log.rows.output[row]) defined.push_back(row);
    if (!expected || expected == log.rows.output[row]) continue;
    const Type type = log.signature.result;
    throw lts::InputError(std::vector{
        lts::Diagnostic{fmt::format("this row has the result {}, but the reference {} gives {}",
                                    number_of(log.rows.output[row], type), reference.name, number_of(*expected, type)),
                        log.file, log.lines[row], 1}});
  }
  return defined;
}

/// Why the reference cannot lead to a proof, if that shows before the solver is asked.
std::optional<std::string> obstacle_of(const Reference& reference, const Log& log, std::span<const RowId> rows) {
  if (reference.obstacle) return fmt::format("the reference is not one expression, since {}", *reference.obstacle);
  const auto is_contradicted = [&](RowId row) { return reference.at(log.rows.arguments(row)) != log.rows.output[row]; };
  for (const VariableId id : variables_of(reference.result)) {
    if (!reference.open_values.contains(id)) continue;
    if (std::ranges::none_of(rows, is_contradicted)) break;
    return fmt::format("the result of the reference depends on {}", reference.open_values.at(id));
  }
  return std::nullopt;
}

}  // namespace

std::pair<Model, Equivalence> synthesise(Log& log, const Reference& reference, Goal goal, solver::Queries& queries,
                                         lts::Budget& budget) {
  constexpr std::size_t most_rows = 2048;
  log.declare(reference.name, reference.signature);
  const Rows order = shuffled_rows(log.rows.size());
  const std::size_t tested = held_back(order.size());
  const auto offered = std::span(order).subspan(tested, std::min(most_rows, order.size() - tested));
  if (const auto obstacle = obstacle_of(reference, log, offered))
    return {synthesise(log, goal, budget), {.detail = *obstacle}};
  const Rows defined = agreeing_rows(log, reference, offered, budget);
  if (defined.empty())
    throw lts::InputError(fmt::format("the reference {} is defined for none of the rows", reference.name), log.file);

  goal.accuracy = 1;
  Refinement refinement(reference, distinct_inputs(log.rows.pick(defined)), goal, queries, budget);
  Equivalence outcome;
  Model model{.tested = tested};
  model.stop = lts::run_until_stopped([&] { refinement.run(outcome); });
  if (model.stop) outcome.detail = *model.stop;
  model.function = refinement.learner().function();
  model.fitted = refinement.learner().sample_size();
  model.rounds = refinement.learner().rounds();
  model.passed = model.matches(log.rows.pick(std::span(order).first(tested)), log.signature.result);
  const Rows missed = model.misses(log.rows, log.signature.result);
  if (outcome.is_proved) std::ignore = agreeing_rows(log, reference, missed, budget);
  model.errors = missed.size();
  model.reaches_goal = outcome.is_proved;
  return {model, outcome};
}

}  // namespace proviso::program::synth
