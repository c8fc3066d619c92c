#include "solver/policy/policy.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include <gtest/gtest.h>

#include "solver/policy/episode.hpp"
#include "solver/policy/policy_file.hpp"
#include "tests/support/files.hpp"

namespace proviso::solver {
namespace {

Observation observation_of(const char* script, const Preset& preset = Preset::standard()) {
  z3::context context;
  const lts::Limits limits;
  return Episode(preset, context.parse_string(script), limits).observe();
}

constexpr const char* nonlinear_script =
    "(declare-const x Int) (declare-const y Int) (assert (and (> (* x x y) (* 2 y)) (or (< x 2) (= (* x x y) 2))))";
constexpr const char* bit_vector_script =
    "(declare-const a (_ BitVec 8)) (declare-const b (_ BitVec 8)) (assert (bvult (bvmul a b) (bvxor a #x01)))";

std::vector<std::string> legal_names(const Situation& situation) {
  std::vector<std::string> names;
  for (ActionSet rest = situation.legal(); rest != 0; rest &= rest - 1) {
    names.push_back(situation.preset().actions[std::countr_zero(rest)].name);
  }
  return names;
}

std::size_t index_of(const Preset& preset, std::string_view name) {
  return std::ranges::find(preset.actions, name, &Action::name) - preset.actions.begin();
}

TEST(Census, CountsEachSharedTermOnce) {
  const Census census = observation_of(nonlinear_script).census;
  EXPECT_EQ(census[Count::Assertions], 2U);
  EXPECT_EQ(census[Count::Terms], 9U);
  EXPECT_EQ(census[Count::IntVariables], 2U);
  EXPECT_EQ(census[Count::Multiply], 2U);
  EXPECT_EQ(census[Count::NonlinearMultiply], 1U);
  EXPECT_EQ(census[Count::Degree], 3U);
  EXPECT_EQ(census[Count::Depth], 3U);
  EXPECT_EQ(census[Count::Foreign], 0U);
}

TEST(Census, TakesAVeryDeepTerm) {
  z3::context context;
  z3::expr_vector sums(context);
  sums.push_back(context.bv_const("v", 32));
  for (int i = 0; i < 100'000; ++i) sums.push_back(sums.back() + context.bv_val(i, 32));
  z3::goal goal(context);
  goal.add(sums.back() == context.bv_const("w", 32));
  EXPECT_EQ(take_census(goal)[Count::Depth], 100'001U);
  EXPECT_EQ(take_census(goal)[Count::BvVariableBits], 64U);
}

TEST(PaperPreset, HasThePapersProbesAndActions) {
  const Observation seen = observation_of(bit_vector_script, Preset::paper());
  ASSERT_EQ(seen.probes.size(), 27U);
  EXPECT_EQ(std::vector(seen.probes.begin(), seen.probes.begin() + 10),
            (std::vector<std::uint64_t>{1, 6, 2, 0, 0, 2, 0, 1, 0, 0}));
  Situation situation(Preset::paper(), seen, true);
  for (int step = 0; step < 23; ++step) {
    EXPECT_EQ(legal_names(situation).size(), 23U);
    situation.record(0);
  }
  EXPECT_EQ(legal_names(situation), std::vector<std::string>{"plain"});
}

TEST(Situation, ClosesWhatWasTriedAndWhatCannotHelp) {
  const Preset& preset = Preset::standard();
  Situation situation(preset, observation_of(bit_vector_script), false);
  situation.record(index_of(preset, "substitute"));
  situation.record(index_of(preset, "smt/8"));
  situation.mask(index_of(preset, "bit-blast/8"));
  EXPECT_EQ(legal_names(situation), (std::vector<std::string>{"smt/64", "bit-blast/64", "plain"}));
}

TEST(Actions, ThoseThatZ3LacksAreMissing) {
  z3::context context;
  EXPECT_TRUE(make_tactic(context, {.tactics = "simplify som=true; smt"}));
  EXPECT_FALSE(make_tactic(context, {.tactics = "simplify; no-such-tactic"}));
  EXPECT_FALSE(make_tactic(context, {.tactics = "simplify no_such_parameter=true"}));
}

TEST(Actions, NoneIsMisspelt) {
  z3::context context;
  const std::set<std::string> version_bound{"brown/1", "brown/8", "local-search/1", "local-search/4",
                                            "aig+aig_per_assertion"};
  for (const Preset* preset : {&Preset::standard(), &Preset::paper()}) {
    for (const Action& action : preset->actions) {
      EXPECT_TRUE(version_bound.contains(action.name) || is_available(context, action)) << action.name;
    }
  }
}

TEST(Perceptron, RectifiesBetweenLayersOnly) {
  const Perceptron network{{{{1, -1, 2, 0}, {0, 0.5F}}, {{-1, 10}, {0.25F}}}};
  EXPECT_EQ(network.evaluate(std::vector<float>{3, -1}), std::vector<float>{-0.75F});
}

/// One layer that prefers the actions in the order of the preset, last first.
Perceptron rising_network(const Preset& preset) {
  Perceptron::Layer layer{std::vector<float>(Situation::input_size(preset) * preset.actions.size())};
  for (std::size_t action = 0; action < preset.finish(); ++action) layer.biases.push_back(1 + action / 3.0F);
  layer.biases.push_back(0);
  return {{layer}};
}

TEST(PolicyFile, ReadsBackAndPicksTheBestLegalAction) {
  const Preset& preset = Preset::standard();
  const Policy policy = parse_policy({"p", policy_text(preset, rising_network(preset))});
  EXPECT_EQ(policy.choose({preset, observation_of(bit_vector_script), true}), index_of(preset, "bit-blast/64"));
  EXPECT_EQ(policy.choose({preset, observation_of(nonlinear_script), false}), index_of(preset, "box-search/64"));
}

TEST(PolicyFile, OneThatLacksTheNewestActionsChoosesAsItDid) {
  const auto file = testing::source_path("tests/solver/stored/before_box_search.policy");
  const Policy policy = parse_policy({"p", testing::read_text(file)});
  const Preset& preset = policy.preset();
  z3::context context;
  const lts::Limits limits;
  Episode episode(preset, context.parse_string(R"((declare-const x Int) (declare-const y Int) (declare-const z Int)
    (assert (= (+ (* x x x) (* y y y) (* z z z)) 33)))"),
                  limits);
  std::vector<std::string> taken;
  for (Situation situation(preset, episode.observe(), true); situation.steps() < preset.max_steps;) {
    const std::size_t choice = policy.choose(situation);
    const Action& action = preset.actions[choice];
    taken.push_back(action.name);
    situation.record(choice);
    if (action.kind != Action::Kind::Rewrite) continue;
    ASSERT_EQ(episode.apply(action, {}), Outcome::Rewritten);
    situation.observe(episode.observe());
  }
  EXPECT_EQ(taken, (std::vector<std::string>{"brown/1", "brown/8", "substitute", "nlsat/1", "qfnra-nlsat/16", "smt/64",
                                             "small-values/16"}));
}

TEST(PolicyFile, SaysWhereItIsWrong) {
  const std::string good = policy_text(Preset::paper(), rising_network(Preset::paper()));
  const auto complaint = [&](std::string_view from, std::string_view to) {
    try {
      std::ignore = parse_policy({"p", std::string(good).replace(good.find(from), from.size(), to)});
    } catch (const lts::InputError& error) {
      const std::string text = error.what();
      return text.substr(0, text.find('\n'));
    }
    return std::string();
  };
  EXPECT_EQ(complaint("policy 1", "policy 2"), "p:1:16: error: the policy has version 2, and only 1 can be read");
  EXPECT_EQ(complaint("proviso", "("), "p:1:1: error: expected 'proviso-policy': this is no policy file");
  EXPECT_EQ(complaint("simplify ", ""), "p:3:9: error: expected 'simplify': the policy was trained with other actions");
  EXPECT_EQ(complaint("layer 27", "layer 26"), "p:5:7: error: this layer must have 27 inputs");
  EXPECT_EQ(complaint("\n0 ", "\nnan "), "p:6:1: error: expected a number");
  EXPECT_EQ(complaint("\n0 ", "\n"), "p:34:1: error: the file ends too early");
  EXPECT_EQ(complaint("\n", "\r\n"), "");
}

}  // namespace
}  // namespace proviso::solver
