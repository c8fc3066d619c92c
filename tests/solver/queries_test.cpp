#include "solver/queries/queries.hpp"

#include <gtest/gtest.h>

#include "lts/guarded/expression_text.hpp"
#include "tests/support/data_models.hpp"

namespace proviso::solver {
namespace {

using lts::guarded::Automaton;
using lts::guarded::Expr;
using lts::guarded::from_text;
using lts::guarded::Type;
using lts::guarded::Variable;

class QueriesTest : public ::testing::Test {
 protected:
  const Automaton& automaton_of(const std::string& fsp) {
    network = proviso::testing::guarded_network_of(fsp, queries.satisfiable());
    return *network.components.front().guarded;
  }

  Queries queries;
  lts::Network network;
};

TEST_F(QueriesTest, SatisfiabilityAgreesWithTrialInBothTheories) {
  const std::vector<Variable> variables{{"s", Expr::variable(0, {8, true}, {-3, 2})},
                                        {"u", Expr::variable(1, {8}, {250, 255})}};
  std::mt19937 random(2);
  int satisfiable = 0;
  for (int round = 0; round < 300; ++round) {
    const Type type{static_cast<std::uint8_t>(round % 5 == 0 ? 16 : 8), round % 3 != 0};
    const Expr left = proviso::testing::random_expression(random, type, variables, 2, round % 2 == 0);
    const Expr condition = equal(left, proviso::testing::random_expression(random, type, variables, 1, false));
    const std::optional<bool> expected = proviso::testing::satisfiable_by_trial(condition);
    ASSERT_EQ(queries.satisfiable(condition), expected) << to_text(condition, variables);
    satisfiable += *expected ? 1 : 0;
  }
  EXPECT_GT(satisfiable, 50);
  EXPECT_LT(satisfiable, 250);
}

TEST_F(QueriesTest, DecidesArrays) {
  const std::vector<Variable> variables{{"a", Expr::variable(0, {32, true, 8}, {})},
                                        {"i", Expr::variable(1, {8}, {0, 255})}};
  EXPECT_EQ(queries.satisfiable(from_text("(= (select (store a@0 3:u8 5) i@1) 6)", variables)), true);
  EXPECT_EQ(queries.satisfiable(from_text("(= (select (store (i32[u8] 0) 3:u8 5) i@1) 6)", variables)), false);
}

TEST_F(QueriesTest, RemembersAnswersAndKeepsTinyFormulasFromThePolicy) {
  const std::vector<Variable> variables{{"x", Expr::variable(0, lts::guarded::int32, {2, 999})}};
  for (int twice = 0; twice < 2; ++twice) {
    EXPECT_EQ(queries.satisfiable(from_text("(= (+ x@0 x@0) 7)", variables)), false);
    EXPECT_EQ(queries.satisfiable(from_text("(= (* x@0 x@0) 49)", variables)), true);
  }
  EXPECT_EQ(queries.counts().incremental, 1);
  EXPECT_EQ(queries.counts().through_policy(Purpose::Guard), 1);
  EXPECT_EQ(queries.counts().cached, 2);
}

TEST_F(QueriesTest, FindsTheInputsOfADeepRun) {
  const Automaton& automaton = automaton_of(
      "P = A[0][0], A[n:0..20][sum:0..1000000] = (when (n < 20) add[x:0..50000] -> "
      "if sum + x <= 1000000 then A[n+1][sum+x] | when (sum == 999999) hit -> ERROR).");
  const Reachability answer = queries.reach(automaton);
  ASSERT_TRUE(answer.run) << answer.reason;
  ASSERT_EQ(answer.run->size(), 21);
  lts::guarded::Integer sum = 0;
  for (const lts::guarded::Firing& firing : *answer.run) sum += firing.inputs.empty() ? 0 : firing.inputs.front();
  EXPECT_TRUE(sum == 999999);
}

TEST_F(QueriesTest, FindsTheLongRunOfACounter) {
  const Reachability answer = queries.reach(automaton_of(
      "P = A[0], A[i:0..1000000000] = (when (i < 1000000000) up -> A[i+1] | when (i == 1000) hit -> ERROR)."));
  ASSERT_TRUE(answer.run) << answer.reason;
  EXPECT_EQ(answer.run->size(), 1001);
}

TEST_F(QueriesTest, InfersEqualitiesThatNoGuardMentions) {
  const Automaton& automaton = automaton_of(
      "P = A[0][0], A[i:0..100000000][j:0..300000000] = (when (i < 100000000) up -> A[i+1][j+3] "
      "| when (i > 0) down -> A[i-1][j-3]).");
  EXPECT_TRUE(queries.reach(automaton).invariants);
  EXPECT_EQ(queries.counts().horn, 0);
}

TEST_F(QueriesTest, LeavesOtherInvariantsToSpacer) {
  const Automaton& automaton = automaton_of(
      "P = A[0][0], A[busy:0..1][n:0..1000000] = (when (busy == 0) begin[k:0..1000000] -> A[1][k] "
      "| when (busy == 1) finish -> A[0][0] | when (busy == 0 && n > 0) leak -> ERROR).");
  const Reachability answer = queries.reach(automaton);
  ASSERT_TRUE(answer.invariants) << answer.reason;
  EXPECT_GT(queries.counts().horn, 0);
  EXPECT_EQ(queries.proves(automaton, *answer.invariants), true);
}

TEST_F(QueriesTest, AcceptsOnlyInvariantsThatProve) {
  const Automaton& automaton =
      automaton_of("P = A[5], A[i:0..1000000] = (when (i < 1000) up -> A[i+1] | when (i == 2) bad -> ERROR).");
  const auto proves = [&](const std::string& text) {
    return queries.proves(automaton, {{0, from_text(text, automaton.variables)}});
  };
  EXPECT_EQ(proves("(<= 5 i@0)"), true);
  EXPECT_EQ(proves("(<= 6 i@0)"), false);  // Not at first.
  EXPECT_EQ(proves("(= i@0 5)"), false);   // Not kept.
  EXPECT_EQ(proves("(<= 2 i@0)"), false);  // Allows ERROR.
  EXPECT_EQ(proves("false"), false);
  EXPECT_EQ(queries.proves(automaton, {}), false);
}

TEST_F(QueriesTest, PathQueriesAllowAnyNumberOfHiddenSteps) {
  automaton_of(
      "P = A[0], A[i:0..1000000] = (when (i < 500) fill -> A[i+100] | when (i == 300) third -> A[i] "
      "| when (i == 0) empty -> A[i] | when (i == 500) burst -> ERROR) \\ {fill}.");
  lts::Budget budget;
  const lts::Component& component = network.components.front();
  const auto ask = [&](const std::vector<std::string>& names, auto question) {
    std::vector<lts::ActionId> word;
    word.reserve(names.size());
    for (const std::string& name : names) word.push_back(network.actions->intern(name));
    const auto trace =
        (queries.*question)({{lts::guarded::Part::of(component)}, word, component.lts->alphabet()}, budget);
    EXPECT_TRUE(!trace || lts::Replay(network).take(*trace));
    return trace ? static_cast<int>(trace->size()) : -1;
  };
  EXPECT_EQ(ask({"empty", "third"}, &Queries::perform), 5);
  EXPECT_EQ(ask({"third", "empty"}, &Queries::perform), -1);
  EXPECT_EQ(ask({"third", "burst", "empty"}, &Queries::fail_on), 7);
  EXPECT_EQ(ask({"third", "empty", "burst"}, &Queries::fail_on), -1);
}

TEST_F(QueriesTest, StopsWhenInterrupted) {
  const Automaton& automaton = automaton_of("P = A[0], A[i:0..1000000000] = (up -> A[i+1]).");
  const std::atomic<bool> interrupt = true;
  EXPECT_THROW(std::ignore = Queries({.interrupt = &interrupt}).reach(automaton), lts::Stopped);
}

}  // namespace
}  // namespace proviso::solver
