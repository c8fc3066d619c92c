#include "solver/policy/decide.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include "solver/policy/episode.hpp"

namespace proviso::solver {
namespace {

using Names = std::vector<std::string_view>;

Policy strategy(const std::vector<std::string>& actions) { return Policy::fixed(actions); }

class Decide : public ::testing::Test {
 protected:
  z3::expr_vector parse(const char* script) { return context.parse_string(script); }

  /// Factoring a product of two 31-bit primes: far beyond any limit in these tests.
  z3::expr_vector too_hard() {
    return parse(R"((declare-const x (_ BitVec 64)) (declare-const y (_ BitVec 64))
      (assert (= (bvmul x y) (bvmul (_ bv1778350697 64) (_ bv1431655777 64))))
      (assert (and (bvult (_ bv1 64) x) (bvult x (_ bv4294967296 64))))
      (assert (and (bvult (_ bv1 64) y) (bvult y (_ bv4294967296 64)))))");
  }

  z3::context context;
  lts::Limits limits;
};

TEST_F(Decide, GivesValuesToVariablesThatARewriteRemoved) {
  const auto assertions = parse(R"((declare-const x Int) (declare-const y Int) (declare-const z Int)
    (assert (= x (+ y 7))) (assert (= (* y z) 15)) (assert (> y z)) (assert (> z 1)))");
  const Decision decision = decide(assertions, strategy({"substitute", "smt/64"}), limits);
  ASSERT_EQ(decision.answer, Answer::Sat);
  EXPECT_EQ(decision.actions, (Names{"substitute", "smt/64"}));
  EXPECT_EQ(decision.model->eval(context.int_const("x"), true).get_numeral_int(), 12);
}

TEST_F(Decide, NeverTrustsUnsatFromANarrowedSearch) {
  const auto assertions = parse(R"((declare-const x Int) (declare-const y Int) (declare-const z Int)
    (assert (> z 2)) (assert (> y (* z z))) (assert (> x (* y y))))");
  for (const char* narrow : {"nla2bv/8", "small-values/2", "box-search/1"}) {
    const Decision decision = decide(assertions, strategy({narrow}), limits);
    EXPECT_EQ(decision.answer, Answer::Sat) << narrow;
    EXPECT_EQ(decision.actions, (Names{narrow, "plain"}));
  }
}

TEST_F(Decide, RejectsAModelThatIsWrongForTheOriginal) {
  // nlsat takes each quotient by zero for a value of its own.
  const auto assertions = parse(R"((declare-const x Real) (declare-const y Real)
    (assert (= (* y y) 0.0)) (assert (= (* x x) 0.0)) (assert (distinct (/ 1.0 x) (/ 1.0 y))))");
  EXPECT_NE(decide(assertions, strategy({"qfnra-nlsat/2", "nlsat/1", "brown/1"}), limits).answer, Answer::Sat);
}

TEST_F(Decide, Bv1BlastRefusesArithmetic) {
  const Preset& paper = Preset::paper();
  Episode episode(paper, parse("(declare-const a (_ BitVec 8)) (assert (= ((_ extract 5 2) (bvmul a a)) #x1))"),
                  limits);
  EXPECT_EQ(episode.apply(*std::ranges::find(paper.actions, "bv1-blast", &Action::name), {}), Outcome::Failed);
}

TEST_F(Decide, DecidesTheEmptyConjunction) {
  EXPECT_EQ(decide(z3::expr_vector(context), Policy::builtin(), limits).answer, Answer::Sat);
}

TEST_F(Decide, LeavesOtherTheoriesToPlainZ3) {
  const auto assertions = parse("(declare-const c Int) (assert (forall ((x Int)) (=> (> x c) (> x 5))))");
  const Decision decision = decide(assertions, Policy::builtin(), limits);
  EXPECT_EQ(decision.answer, Answer::Sat);
  EXPECT_EQ(decision.actions, Names{"plain"});
}

TEST_F(Decide, StopsAtTheLimitOfWorkAndStaysUsable) {
  const Decision decision = decide(too_hard(), strategy({"smt/1", "smt/64"}), limits, {.max_work = 100'000});
  EXPECT_EQ(decision.answer, Answer::Unknown);
  EXPECT_EQ(decision.reason, "the limit of work was reached");
  EXPECT_EQ(decision.actions, (Names{"smt/1", "smt/64"}));
  EXPECT_LT(work_done(context), 150'000U);
  EXPECT_EQ(decide(parse("(declare-const p Bool) (assert (xor p p))"), Policy::plain(), limits).answer, Answer::Unsat);
}

TEST_F(Decide, StopsAtTheDeadline) {
  limits.deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
  const Decision decision = decide(too_hard(), Policy::plain(), limits);
  EXPECT_EQ(decision.answer, Answer::Unknown);
  EXPECT_EQ(decision.reason, "the time limit was reached");
}

TEST_F(Decide, StopsWhenInterrupted) {
  std::atomic<bool> interrupt = false;
  limits.interrupt = &interrupt;
  const std::jthread user([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    interrupt = true;
  });
  EXPECT_EQ(decide(too_hard(), Policy::builtin(), limits).reason, "interrupted");
}

TEST_F(Decide, AnAttemptThatRunsOutOfTimeLeavesTheContextUsable) {
  const Preset& preset = Preset::standard();
  EXPECT_EQ(Episode(preset, too_hard(), limits).apply(preset.actions.back(), {.time = Seconds(0.02)}), Outcome::Failed);
  const auto easy = parse("(declare-const n Int) (assert (= n 3))");
  EXPECT_EQ(decide(easy, strategy({"substitute"}), limits).actions, Names{"substitute"});
}

}  // namespace
}  // namespace proviso::solver
