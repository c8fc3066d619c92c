#include <algorithm>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "solver/policy/policy_file.hpp"
#include "solver/training/fixed_strategy.hpp"
#include "solver/training/trainer.hpp"

namespace proviso::solver {
namespace {

Formula formula_of(const std::string& text) {
  return {std::make_shared<lts::Source>(lts::Source{"f.smt2", text}), digest_of(text)};
}

Formula square_root_of(int number) {
  return formula_of(
      fmt::format("(declare-const x Int) (declare-const y Int) (assert (= y (* x x))) (assert (= y {})) "
                  "(assert (< 0 x 4)) (check-sat)",
                  number));
}

std::size_t action_named(const Preset& preset, std::string_view name) {
  return std::ranges::find(preset.actions, name, &Action::name) - preset.actions.begin();
}

class Training : public ::testing::Test {
 protected:
  static Perceptron finish(Trainer& trainer) {
    while (!trainer.is_done()) trainer.advance();
    return trainer.network();
  }

  const std::vector<Formula> corpus{square_root_of(9), square_root_of(8)};
  std::atomic<bool> interrupt = false;
  const lts::Limits limits{.interrupt = &interrupt};
  Memo memo;
  Laboratory laboratory{Preset::standard(), 2, memo, limits};
};

TEST(Learner, InferenceEqualsLibtorchs) {
  const Preset& preset = Preset::standard();
  const auto inputs = static_cast<std::int64_t>(Situation::input_size(preset));
  const auto outputs = static_cast<std::int64_t>(preset.actions.size());
  Learner learner({.widths = {inputs, 64, 64, 64, outputs}}, 7);
  std::mt19937_64 random(7);
  std::normal_distribution<float> normal(0, 2);
  for (int round = 0; round < 50; ++round) {
    std::vector<float> state(inputs);
    for (float& value : state) value = random() % 4 == 0 ? 0 : normal(random);
    learner.update({state, {round % outputs}, {normal(random)}, state, std::vector<float>(outputs, 1)}, 0.01);
    const std::vector<float> expected = learner.evaluate(state);
    const std::vector<float> found = learner.perceptron().evaluate(state);
    ASSERT_EQ(found.size(), expected.size());
    for (std::size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i], expected[i], 1e-4);
  }
}

TEST(Learner, FindsTheValuesOfAChain) {
  // In the first state, action 0 pays 1 and ends; action 1 pays 0 and leads to the second, where only action 0 is
  // legal and pays 4. The illegal action would pay 9.
  const Batch chain{.states = {1, 0, 1, 0, 0, 1, 0, 1},
                    .actions = {0, 1, 0, 1},
                    .rewards = {1, 0, 4, 9},
                    .next_states = {0, 1, 0, 1, 0, 1, 0, 1},
                    .next_legal = {0, 0, 1, 0, 0, 0, 0, 0}};
  for (const bool double_q : {false, true}) {
    Learner learner({.widths = {2, 16, 2}, .discount = 0.5, .double_q = double_q}, 1);
    for (int update = 0; update < 400; ++update) {
      learner.update(chain, 0.02);
      if (update % 10 == 0) learner.refresh_target();
    }
    const std::vector<float> values = learner.evaluate(std::vector<float>{1, 0});
    EXPECT_NEAR(values[0], 1, 0.05);
    EXPECT_NEAR(values[1], 2, 0.05);
  }
}

TEST_F(Training, TheMemoAnswersARepeatedEpisodeAndSurvivesAFile) {
  const auto play = [&] {
    Game game(laboratory, corpus[0], true);
    game.take(action_named(Preset::standard(), "smt/64"));
    EXPECT_TRUE(game.is_solved());
    return game.seconds();
  };
  const double first = play();
  memo = parse_memo({"memo", memo_text(memo)});
  interrupt = true;  // Z3 would now be stopped.
  EXPECT_EQ(play(), first);
  EXPECT_EQ(memo.size(), 2U);
}

TEST_F(Training, ThePapersRewards) {
  const Preset& paper = Preset::paper();
  Laboratory paper_laboratory(paper, 2, memo, limits);
  const Formula logarithm = formula_of("(declare-const x Real) (assert (= (^ 2.0 x) 3.0)) (check-sat)");
  EXPECT_EQ(Game(paper_laboratory, logarithm, true).take_for_reward(action_named(paper, "smt")), -5);
  Game game(paper_laboratory, corpus[1], true);
  EXPECT_EQ(game.take_for_reward(action_named(paper, "max-bv-sharing")), -2);
  EXPECT_EQ(game.take_for_reward(action_named(paper, "smt")), 5);
  EXPECT_TRUE(game.is_over());
}

TEST_F(Training, LearnsTheCheapAction) {
  std::ignore = best_fixed_strategy(laboratory, corpus);
  // Put known costs in place of the measured ones.
  const std::size_t cheap = action_named(Preset::standard(), "simplex/1");
  std::vector<const Measurement*> fast;
  for (const Formula& formula : corpus) {
    fast.push_back(&laboratory.observe(formula));
    fast.push_back(&laboratory.measure(formula, {}, Game(laboratory, formula, true).situation(), cheap));
  }
  for (auto& [key, measured] : memo) measured.seconds = std::ranges::contains(fast, &measured) ? 1e-5 : 0.1;
  EXPECT_EQ(best_fixed_strategy(laboratory, corpus).actions, std::vector<std::string>{"simplex/1"});

  Trainer trainer(laboratory, corpus, {.episodes = 1'500});
  const Policy policy = parse_policy({"policy", policy_text(Preset::standard(), finish(trainer))});
  EXPECT_EQ(policy.choose(Game(laboratory, corpus[0], true).situation()), cheap);
  ASSERT_EQ(trainer.curve().size(), 10U);
  EXPECT_NEAR(trainer.curve().back().speed_up, 5'000, 1);
}

TEST_F(Training, AResumedRunEqualsAnUnbrokenOne) {
  const TrainingPlan plan{.seed = 3, .episodes = 1'000};
  Trainer unbroken(laboratory, corpus, plan);
  while (unbroken.episodes() < 930) unbroken.advance();
  const lts::Source checkpoint{"checkpoint", unbroken.checkpoint()};
  const Perceptron midway = unbroken.network();
  const Perceptron expected = finish(unbroken);
  ASSERT_NE(expected, midway);

  Trainer resumed(laboratory, corpus, plan);
  ASSERT_NE(resumed.network(), midway);
  resumed.resume(checkpoint);
  EXPECT_EQ(finish(resumed), expected);
  EXPECT_EQ(resumed.curve().size(), unbroken.curve().size());

  EXPECT_THROW(Trainer(laboratory, corpus, {.seed = 4, .episodes = 1'000}).resume(checkpoint), lts::InputError);
  EXPECT_THROW(Trainer(laboratory, corpus, plan).resume({"cut", checkpoint.text.substr(0, 5'000)}), lts::InputError);
}

TEST_F(Training, AStopLeavesNoMeasurementBehind) {
  Trainer trainer(laboratory, corpus, {.episodes = 10});
  interrupt = true;
  EXPECT_THROW(trainer.advance(), lts::Stopped);
  EXPECT_EQ(trainer.episodes(), 0U);
  EXPECT_EQ(memo.size(), corpus.size());
}

TEST_F(Training, RefusesAScriptWithoutAQuery) {
  const std::vector formulas{formula_of("(assert true)")};
  EXPECT_THROW(Trainer(laboratory, formulas, {.episodes = 1}), lts::InputError);
}

}  // namespace
}  // namespace proviso::solver
