#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/files.hpp"

namespace proviso::testing {
namespace {

class Simulate : public ::testing::Test {
 protected:
  static void expect(const std::string& arguments, int status, const std::string& part) {
    const auto run = run_proviso("simulate " + arguments);
    EXPECT_EQ(run.status, status) << arguments;
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, part, run.out + run.err) << arguments;
  }

  /// The arguments that replay what `check` finds.
  [[nodiscard]] std::string replaying(const std::string& model, const std::string& options = {}) const {
    return model + " --replay " +
           scratch_.write("found.json", run_proviso("check --json " + model + " " + options).out);
  }

  [[nodiscard]] std::string typing(const std::string& lines) const { return " <" + scratch_.write("typed", lines); }
  [[nodiscard]] std::string model(const std::string& fsp) const { return scratch_.write("model.lts", fsp); }

  Scratch scratch_;
};

TEST_F(Simulate, StepsBackAndForward) {
  const std::string channel = "models/input_output.lts";
  expect(channel + typing(""), 0, "enabled after 0 steps:\n   1) input  INPUT=1  ORDER=1\n");
  expect(channel + typing("input\n1\noutput\nback 2\nforward\nstate\n"), 0, "INPUT=2\nOUTPUT=1\nORDER=1\n");
  expect(channel + typing("back 5\nforward\nrandom 8\ntrace\nquit\nnonsense\n"), 0, "   8  ack ");
  expect(channel + typing("inptu\n"), 2, "did you mean 'input'?");
  expect(channel + typing("back x\n"), 2, "not a number");
}

TEST_F(Simulate, TellsHowARunEnds) {
  const std::string file = model("P = (a -> STOP | a -> END | back -> ERROR).");
  expect(file + " --step a", 2, "2 ways");
  expect(file + " --step 1", 1, "deadlock after 1 step");
  expect(file + " --step 2", 0, "END after 1 step");
  expect(file + typing("step back\n"), 1, "ERROR after 1 step");
  expect(file + " --step back --json", 1, "\"outcome\": \"error\"");
}

TEST_F(Simulate, ASeedGivesOneRunWhichReplaysExactly) {
  const std::string file =
      model("P = (a -> P | a -> Q | h -> Q), Q = (a -> P | a -> Q | b -> Q). ||S = ({x,y}:P) \\ {x.h}.");
  const auto walk = [&](int seed) {
    return run_proviso(fmt::format("simulate {} --random 200 --seed {} --save {}", file, seed, scratch_.path("run")))
        .out;
  };
  const std::string first = walk(1), second = walk(2);
  EXPECT_NE(first, second);
  EXPECT_EQ(run_proviso("simulate " + file + " --replay " + scratch_.path("run")).out, second);
  EXPECT_EQ(walk(1), first);
}

TEST_F(Simulate, ReplaysTheBugOfEachFamily) {
  for (const std::string name : {"arbiter_tree", "client_server", "philosophers", "pipeline", "relay", "scheduler"}) {
    expect(replaying("models/" + name + ".lts -D BUG=1", "--only safety --engine ag"), 1, "ERROR after");
  }
}

TEST_F(Simulate, ReplayResolvesChoicesTowardsTheViolation) {
  expect(replaying(model("P = (a -> h -> b -> P | a -> h -> b -> STOP). ||S = (P) \\ {h}.")), 1,
         "deadlock after 3 steps");
  const std::string both =
      model("P = (a -> b -> P). property A = STOP + {a}. property B = STOP + {b}. ||S = (P || A || B).");
  expect(replaying(both) + " --check B", 1, "ERROR after 2 steps");
  expect(replaying(model("P = (a -> x -> P | a -> Q), Q = (x -> Q). assert A = []<>a")), 0, "again and again");
  expect(replaying(model("P = (a -> P). assert Z = []!z")), 0, "1  z ");
  expect(replaying(model("P = (a -> STOP). Q = (b -> Q). ||S = (Q)."), "--all"), 1, "target P");
}

TEST_F(Simulate, ReplaysStoredTracesOfVersion1) {
  const std::string stored = "tests/cli/stored/version1.lts --replay tests/cli/stored/version1.";
  expect(stored + "trace", 0, "enabled after 4 steps");
  expect(stored + "report", 1, "ERROR after 3 steps");
}

TEST_F(Simulate, RefusesWhatIsNoRunOfTheModel) {
  const auto given = [&](const std::string& json) {
    return "models/input_output.lts --replay " + scratch_.write("t.json", json);
  };
  expect(given(R"({"format": 1, "trace": ["input", "send"]})"), 0, "enabled after 2 steps");
  expect(given(R"({"format": 1, "trace": ["input", "ack"]})"), 2, "step 2 (ack) cannot happen");
  expect(given(R"({"format": 1, "kind": "deadlock", "trace": ["input"]})"), 2, "do not end as it says");
  expect(given(R"({"format": 1, "trace": [], "cycle": ["input"]})"), 2, "do not end as it says");
  expect(given(R"({"format": 1, "trace": ["input"], "moves": [[[0, 1], [9, 9]]]})"), 2, "step 1 (input) cannot");
  expect(given(R"({"format": 2, "trace": []})"), 2, "format 1");
  expect(given(R"({"format": 1, "trace": [1]})"), 2, "this is no trace");
  expect(given("{\n  oops"), 2, "t.json:2:3: error: this is not JSON");
  expect(given(std::string(100000, '[')), 2, "nested too deeply");
  expect(replaying("models/input_output.lts"), 2, "no check in it is violated");
}

}  // namespace
}  // namespace proviso::testing
