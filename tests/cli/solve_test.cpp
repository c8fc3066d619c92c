#include <filesystem>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"

namespace proviso::cli {
namespace {

class SolveCommand : public ::testing::Test {
 protected:
  static testing::Run proviso(const std::string& arguments) { return testing::run_proviso(arguments); }

  const testing::Scratch scratch;
  const std::string root = scratch.write("root.smt2",
                                         "\xEF\xBB\xBF(declare-const x Int)\r\n(assert (and (= (* x x) 9) (> x 0)))\r\n"
                                         "(check-sat)\r\n(get-value (x))\r\n");
};

TEST_F(SolveCommand, PrintsResponsesUnderEveryPolicy) {
  for (const std::string policy : {"", "--plain", "--random 5", "--strategy propagate,smt/8"}) {
    const auto run = proviso("solve " + policy + " " + root);
    EXPECT_EQ(run.status, 0) << policy;
    EXPECT_EQ(run.out + run.err, "sat\n((x 3))\n") << policy;
  }
}

TEST_F(SolveCommand, EachFileHasATimeLimitOfItsOwn) {
  const std::string hard = scratch.write("hard.smt2", R"((declare-const x Int) (declare-const y Int)
    (declare-const z Int) (assert (= (+ (* x x x) (* y y y) (* z z z)) 114)) (check-sat))");
  const auto run = proviso("solve --json --timeout 0.5 " + hard + " " + root);
  EXPECT_EQ(run.status, 3);
  const auto results = nlohmann::json::parse(run.out).at("results");
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[0].at("answer"), "unknown");
  EXPECT_EQ(results[1].at("answer"), "sat");
  EXPECT_EQ(results[1].at("file"), root);
  EXPECT_TRUE(results[1].at("seconds").is_number());
}

TEST_F(SolveCommand, BadInputEndsWithStatus2) {
  const std::string bad = scratch.write("bad.smt2", "(assert\n  (> x 0))\n");
  const auto run = proviso("solve " + bad);
  EXPECT_EQ(run.status, 2);
  EXPECT_TRUE(run.err.starts_with(bad + ":2:6: error: unknown constant x")) << run.err;
  for (const std::string& options :
       {"--policy " + root, std::string("--strategy smt"), std::string("--plain --random 1")}) {
    EXPECT_EQ(proviso("solve " + options + " " + root).status, 2) << options;
  }
}

TEST_F(SolveCommand, UsesAPolicyThatTrainWrote) {
  const std::string policy = scratch.path("mine.policy");
  const std::string train = "train " + scratch.path("") + " --episodes 30 -q -o " + policy;
  const auto stopped = proviso(train + " --timeout 0");
  if (stopped.err.contains("PROVISO_TORCH")) GTEST_SKIP() << "the trainer was not built";
  EXPECT_EQ(stopped.status, 3) << stopped.err;
  EXPECT_FALSE(std::filesystem::exists(policy));
  EXPECT_EQ(proviso(train + " --resume --seed 2").status, 2);
  const auto resumed = proviso(train + " --resume");
  ASSERT_EQ(resumed.status, 0) << resumed.err;
  EXPECT_TRUE(testing::read_text(policy + ".csv").starts_with("episodes,steps,"));
  EXPECT_EQ(proviso("solve --policy " + policy + " " + root).out, "sat\n((x 3))\n");
}

}  // namespace
}  // namespace proviso::cli
