#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"

namespace proviso::testing {
namespace {

nlohmann::json json_from(const std::string& arguments, int status) {
  const Run run = run_proviso(arguments + " --json");
  EXPECT_EQ(run.status, status) << arguments << "\n" << run.out << run.err;
  return nlohmann::json::parse(run.out);
}

void expect_output(const std::string& arguments, int status, const std::string& part, const std::string& wrapper = {}) {
  const Run run = run_proviso(arguments, wrapper);
  EXPECT_EQ(run.status, status) << arguments << "\n" << run.out << run.err;
  EXPECT_NE((run.out + run.err).find(part), std::string::npos) << arguments << "\n" << run.out << run.err;
}

TEST(Check, ProvesThePapersExampleWithItsAssumption) {
  expect_output("check models/input_output.lts --engine ag", 0, "A1 (2 states, 3 actions) keeps ORDER || INPUT safe");
  expect_output("check models/input_output.lts --engine ag --verbose", 0,
                "premise 1 fails: M1 can reach ERROR on send ack");
  expect_output("check models/input_output.lts --split OUTPUT", 0, "keeps ORDER || OUTPUT safe");
}

TEST(Check, JsonKeepsItsKeys) {
  const auto result = json_from("check models/input_output.lts -D BUG=1 --engine ag", 1);
  EXPECT_EQ(result["format"], 1);
  EXPECT_EQ(result["verdict"], "violated");
  EXPECT_EQ(result["checks"][0], nlohmann::json::parse(R"({"kind": "safety", "name": "ORDER", "verdict": "violated",
      "engine": "ag", "trace": ["input", "send", "ack", "input"]})"));
  EXPECT_EQ(result["checks"][1]["kind"], "deadlock");
  EXPECT_TRUE(result["assumptions"].is_array());
  for (const char* key : {"states", "membership_queries", "path_queries", "reachability_queries"})
    EXPECT_GT(result["statistics"][key], 0) << key;
  EXPECT_EQ(result["statistics"]["policy_queries"], 0);
}

TEST(Check, ALearnedAssumptionReadsBack) {
  const Scratch scratch;
  for (const std::string model : {"input_output", "pipeline", "relay", "scheduler", "arbiter_tree", "client_server"}) {
    const std::string check = "check models/" + model + ".lts --only safety ";
    const std::string file =
        scratch.write("a.lts", json_from(check + "--engine ag", 0)["checks"][0]["learned"][0]["fsp"]);
    expect_output(fmt::format("{}--assumption {}", check, file), 0, "holds");
  }
  const std::string check = "check models/input_output.lts --split INPUT --assumption ";
  expect_output(check + scratch.write("weak.lts", "A = ({send, ack, output} -> A)."), 3,
                "too weak for the first premise");
  expect_output(check + scratch.write("strong.lts", "A = STOP + {send, ack, output}."), 3,
                "too strong for the second premise");
}

TEST(Check, SeveralFilesAndAPropertyFile) {
  const Scratch scratch;
  const std::string files = scratch.write("in.aut", "des (0,3,3)\n(0,input,1)\n(1,send,2)\n(2,ack,0)\n") + " " +
                            scratch.write("out.lts", "\xEF\xBB\xBFOUT = (send -> output -> ack -> OUT).\r\n");
  expect_output("check " + files + " --property " + scratch.write("p.aut", "des (0,2,2)\n(0,input,1)\n(1,output,0)"), 0,
                "safety p: holds");
  expect_output("check " + files + " --property " + scratch.write("q.lts", "Q = (output -> input -> Q)."), 1,
                "safety Q: violated");
}

TEST(Check, StopsAtALimitWithoutAVerdict) {
  const std::string endless = "check models/filter_lock.lts -D N=7 ";
  for (const char* engine : {"auto", "ag", "explicit"}) {
    const std::string reason = json_from(endless + "--timeout 0.2 --engine " + engine, 3)["checks"][0]["reason"];
    EXPECT_TRUE(reason.starts_with("the time limit was reached")) << reason;
  }
  expect_output(endless, 3, "unknown (interrupted", "timeout --preserve-status --signal INT 1");
  expect_output("compose models/filter_lock.lts -D N=7 --timeout 0.2", 3, "so far (the time limit was reached)");
#ifndef PROVISO_SANITIZED
  expect_output(endless + "--engine explicit --memory 64M", 3, "unknown (the memory limit was reached)");
#endif
}

TEST(Compose, CountsMinimisesAndWrites) {
  const Scratch scratch;
  const auto size = json_from("compose models/relay.lts -o " + scratch.path("relay.aut"), 0);
  EXPECT_EQ(size["states"], 6936);
  EXPECT_EQ(size["transitions"], 34644);
  EXPECT_EQ(json_from("compose " + scratch.path("relay.aut"), 0)["transitions"], 34644);
  const std::string hidden = scratch.write("h.lts", "P = (a -> t -> b -> P) \\ {t}.");
  EXPECT_EQ(json_from("compose --minimise " + hidden + " -o " + scratch.path("m.lts"), 0)["states"], 2);
  EXPECT_EQ(read_text(scratch.path("m.lts")), "P = (a -> Q1),\nQ1 = (b -> P).\n");
}

TEST(Compose, AFailedWriteLeavesTheOldFile) {
  const Scratch scratch;
  const std::string file = scratch.write("old.aut", "old");
  expect_output("compose models/relay.lts -o " + file, 2, "cannot write", "ulimit -f 8 &&");
  EXPECT_EQ(read_text(file), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path("")), {}), 1);
}

TEST(Savings, EveryModeLearnsTheSame) {
  const auto modes = json_from("savings models/arbiter_tree.lts -D N=8", 0)["modes"];
  for (const char* key : {"conjectures", "assumption_states", "assumption_actions"}) {
    EXPECT_EQ(modes["none"][key], modes["prefix"][key]);
    EXPECT_EQ(modes["none"][key], modes["full"][key]);
  }
  EXPECT_GT(modes["none"]["teacher_queries"], modes["prefix"]["teacher_queries"]);
  EXPECT_GT(modes["prefix"]["teacher_steps"], modes["full"]["teacher_steps"]);
  expect_output("savings models/relay.lts --csv", 0, "mode,queries,teacher_queries,teacher_steps,");
}

TEST(Savings, SaysWhyItExitsWith1OrHasNothingToCompare) {
  expect_output("savings models/relay.lts -D BUG=1 --csv", 1, "safety violated (`proviso check` shows how)");
  expect_output("savings models/relay.lts --no-learning --csv", 0, "nothing to compare");
  EXPECT_EQ(json_from("savings models/relay.lts --no-learning", 0)["cuts"], 0);
}

TEST(Assume, GivesThePapersWeakestAssumption) {
  const auto weakest = json_from("assume models/input_output.lts --component INPUT", 0);
  EXPECT_EQ(weakest["states"], 4);
  EXPECT_EQ(weakest["actions"], 3);
  expect_output("assume models/input_output.lts --component INPUT --interface output", 1, "no assumption helps");
}

TEST(Recheck, ExitsByTheProofsWorth) {
  const Scratch scratch;
  const std::string proof = scratch.path("p.proof"), model = " models/pipeline.lts -D N=50";
  expect_output("check --only safety --proof " + proof + model, 0, "holds");
  expect_output("recheck " + proof + model, 0, "proves 1 safety check of CHECK");
  expect_output("recheck " + proof + model + " -D BUG=1", 1, "STAGE(25) has changed");
  expect_output("check --only safety -D BUG=1 --reuse " + proof + model, 1, "violated");
  expect_output("recheck models/pipeline.lts" + model, 2, "this is not a proof file");
}

TEST(Usage, MistakesAreNamed) {
  expect_output("chek x", 2, "did you mean 'check'?");
  expect_output("check missing.lts", 2, "missing.lts: error: cannot read the file");
  expect_output("check models/relay.lts --target CHEK", 2, "did you mean 'CHECK'?");
  expect_output("check models/relay.lts --split SENDR", 2, "did you mean 'SENDER'?");
  expect_output("check models/relay.lts --threads -1", 2, "negative");
  expect_output("compose models/relay.lts -o relay.txt", 2, "must end in");
  for (const std::string command : {"check", "compose", "savings", "assume", "recheck"}) {
    expect_output(command + " --help", 0, "Example: proviso " + command);
  }
}

}  // namespace
}  // namespace proviso::testing
