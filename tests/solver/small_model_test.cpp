#include "solver/policy/small_model.hpp"

#include <algorithm>
#include <array>
#include <random>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "solver/policy/box_search.hpp"
#include "solver/policy/decide.hpp"
#include "tests/support/naive.hpp"

namespace proviso::solver {
namespace {

using VariableKind = IntegerCircuit::Variable::Kind;

bool never_stop(std::uint64_t) { return false; }

constexpr std::uint32_t free_integers = 5;

/// No clause is a unit, so the box is centred on 0.
IntegerCircuit random_circuit(std::mt19937& random) {
  IntegerCircuit circuit;
  circuit.variables.resize(free_integers, {VariableKind::Integer});
  const auto view = [&] { return static_cast<View>(random() % (2 * circuit.variables.size())); };
  const auto two_views = [&] {
    std::array views{view(), view()};
    while (views[0] / 2 == views[1] / 2) views[1] = view();
    return views;
  };
  const auto number = [&](int from, int to) { return std::uniform_int_distribution(from, to)(random); };
  for (int gate = 0; gate < 4; ++gate) {
    circuit.variables.push_back({VariableKind::Product, {{view(), 1}, {view() % (2 * free_integers), 1}}});
    const auto [x, y] = two_views();
    circuit.variables.push_back({VariableKind::Sum, {{x, number(1, 3)}, {y, number(1, 3)}}, number(-2, 2)});
  }
  for (int count = number(6, 18); count > 0; --count) {
    const auto [x, y] = two_views();
    circuit.clauses.push_back({{x, number(-1, 2)}, {y, number(-1, 2)}});
  }
  return circuit;
}

/// Computes the other values from the free ones, and says whether the clauses hold.
bool complete(const IntegerCircuit& circuit, std::vector<std::int64_t>& values) {
  const auto of = [&](View view) { return view % 2 == 0 ? values[view / 2] : -values[view / 2]; };
  for (std::size_t index = free_integers; index < values.size(); ++index) {
    const auto& [kind, terms, constant] = circuit.variables[index];
    const std::int64_t x = terms[0].weight * of(terms[0].view), y = terms[1].weight * of(terms[1].view);
    values[index] = kind == VariableKind::Sum ? x + y + constant : x * y;
  }
  return std::ranges::all_of(circuit.clauses, [&](const std::vector<Bound>& clause) {
    return of(clause[0].view) >= clause[0].least || of(clause[1].view) >= clause[1].least;
  });
}

bool has_point(const IntegerCircuit& circuit, std::int64_t radius, std::vector<std::int64_t>& values,
               std::size_t index = 0) {
  if (index == free_integers) return complete(circuit, values);
  for (values[index] = -radius; values[index] <= radius; ++values[index]) {
    if (has_point(circuit, radius, values, index + 1)) return true;
  }
  return false;
}

TEST(BoxSearch, AgreesWithTryingEveryPoint) {
  const unsigned count = testing::trials(600);
  unsigned empty = 0;
  for (unsigned seed = 0; seed < count; ++seed) {
    std::mt19937 random(seed);
    const IntegerCircuit circuit = random_circuit(random);
    const std::int64_t radius = 1 + seed % 2;
    const BoxResult result = search_box(circuit, radius, never_stop);
    std::vector<std::int64_t> values(circuit.variables.size());
    ASSERT_EQ(result.is_empty, !has_point(circuit, radius, values)) << seed;
    empty += result.is_empty ? 1 : 0;
    if (result.is_empty) continue;
    values = result.values.value();
    ASSERT_TRUE(complete(circuit, values)) << seed;
    ASSERT_EQ(values, *result.values) << seed;
  }
  EXPECT_GT(empty, count / 5);
  EXPECT_LT(empty, count - count / 5);
}

std::string random_term(std::mt19937& random, bool is_boolean, int depth) {
  const auto pick = [&](std::initializer_list<const char*> words) { return words.begin()[random() % words.size()]; };
  if (depth == 0) return is_boolean ? pick({"p", "q", "true", "false"}) : pick({"x", "y", "z", "2", "(- 3)"});
  const auto apply = [&](const char* head, std::initializer_list<bool> sorts) {
    std::string text = fmt::format("({}", head);
    for (const bool sort : sorts) text += fmt::format(" {}", random_term(random, sort, depth - 1));
    return text + ")";
  };
  const auto shape = random() % 8;
  if (shape == 0) return apply("ite", {true, is_boolean, is_boolean});
  if (shape == 1) return apply(is_boolean ? "not" : "-", {is_boolean});
  if (!is_boolean) return apply(pick({"+", "-", "*", "*"}), {false, false});
  if (shape < 4) return apply(pick({"and", "or", "=>", "xor", "="}), {true, true});
  return apply(pick({"<", "<=", "=", "distinct", ">=", ">"}), {false, false});
}

class SmallModels : public ::testing::Test {
 protected:
  z3::goal goal_of(const std::string& assertions) {
    z3::goal goal(context);
    goal.add(context.parse_string(fmt::format("(declare-const x Int) (declare-const y Int) (declare-const z Int)"
                                              "(declare-const p Bool) (declare-const q Bool) {}",
                                              assertions)
                                      .c_str()));
    return goal;
  }

  z3::context context;
};

TEST_F(SmallModels, AreFoundExactlyIfZ3EvaluatesSomePointToTrue) {
  const unsigned count = testing::trials(200);
  unsigned found = 0;
  for (unsigned seed = 0; seed < count; ++seed) {
    std::mt19937 random(seed);
    std::string text = "(assert (and (<= (- 1) x 1) (<= 0 y 2) (<= (- 3) z (- 2))))";
    for (int i = 0; i < 3; ++i) text += fmt::format("(assert {})", random_term(random, true, 3));
    const z3::goal goal = goal_of(text);
    bool exists = false;
    for (int point = 0; point < 72 && !exists; ++point) {
      z3::model model(context);
      const auto set = [&](const char* name, z3::expr value) {
        z3::func_decl variable = context.constant(name, value.get_sort()).decl();
        model.add_const_interp(variable, value);
      };
      set("x", context.int_val(point % 3 - 1));
      set("y", context.int_val(point / 3 % 3));
      set("z", context.int_val(point / 9 % 2 - 3));
      set("p", context.bool_val(point / 18 % 2 != 0));
      set("q", context.bool_val(point / 36 != 0));
      exists = model.eval(goal.as_expr()).is_true();
    }
    const auto model = find_small_model(goal, never_stop).model;
    ASSERT_EQ(model.has_value(), exists) << text;
    ASSERT_TRUE(!model || model->eval(goal.as_expr(), true).is_true()) << text;
    found += exists ? 1 : 0;
  }
  EXPECT_GT(found, count / 5);
  EXPECT_LT(found, count - count / 5);
}

TEST_F(SmallModels, LieNearTheBoundsOfTheirVariables) {
  const z3::goal goal = goal_of("(assert (> x 1000)) (assert (< y (- 20))) (assert (= (* x y) (- 23207)))");
  EXPECT_EQ(find_small_model(goal, never_stop).model.value().eval(context.int_const("x")).get_numeral_int(), 1009);
}

TEST_F(SmallModels, AreNotMadeUpBeyondTheRangeOrTheOperators) {
  for (const char* formula :
       {"(= (* x x) 4294967296)", "(= (* 65536 65536 x) y 1)", "(= (div x 2) 1)", "(> (to_real x) 0.5)",
        "(and (> x 1000000000) (< (* x x x) 0))", "(exists ((w Int)) (> (* w x) 0))"}) {
    EXPECT_FALSE(find_small_model(goal_of(fmt::format("(assert {})", formula)), never_stop).model) << formula;
  }
}

TEST_F(SmallModels, CostNoMoreThanTheyMay) {
  const z3::goal goal = goal_of("(assert (= (+ (* x x x) (* y y y) (* z z z)) 33))");
  EXPECT_GT(find_small_model(goal, never_stop).work, 2'000U);
  EXPECT_LT(find_small_model(goal, [](std::uint64_t work) { return work >= 500; }).work, 1'000U);
}

TEST_F(SmallModels, GiveValuesToVariablesThatARewriteRemoved) {
  z3::expr_vector assertions(context);
  assertions.push_back(goal_of("(assert (= x (* y 700))) (assert (= (* y z) 15)) (assert (> y z 1))").as_expr());
  const Decision decision = decide(assertions, Policy::fixed({{"substitute", "box-search/1"}}), {});
  EXPECT_EQ(decision.actions, (std::vector<std::string_view>{"substitute", "box-search/1"}));
  EXPECT_EQ(decision.model.value().eval(context.int_const("x")).get_numeral_int(), 3500);
}

}  // namespace
}  // namespace proviso::solver
