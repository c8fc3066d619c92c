#include <gtest/gtest.h>

#include "tests/support/files.hpp"

namespace proviso::cli {
namespace {

TEST(LivenessCommand, ChoiceIsFairUnlessSwitchedOff) {
  const testing::Scratch scratch;
  const std::string file = scratch.write("coin.lts", "P = (a -> P | b -> P). progress A = {a} assert L = []<>a");
  const testing::Run fair = testing::run_proviso("check " + file);
  EXPECT_EQ(fair.status, 0);
  EXPECT_NE(fair.out.find("choice is fair"), std::string::npos);
  EXPECT_EQ(testing::run_proviso("check --no-fair-choice " + file).status, 1);
  EXPECT_EQ(testing::run_proviso("check --no-fair-choice --only progress " + file).status, 0);
}

TEST(LivenessCommand, AFaultyAssertionIsBadInput) {
  const testing::Scratch scratch;
  const testing::Run run = testing::run_proviso("check " + scratch.write("bad.lts", "P = (a -> P).\nassert L = []F"));
  EXPECT_EQ(run.status, 2);
  EXPECT_NE(run.err.find("bad.lts:2:14"), std::string::npos);
}

}  // namespace
}  // namespace proviso::cli
