#include <algorithm>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "cli/report/trace_text.hpp"
#include "lts/simulator.hpp"
#include "tests/support/files.hpp"

namespace proviso::testing {
namespace {

using ::testing::IsNotSubstring;
using ::testing::IsSubstring;

std::string random_table(const std::string& fsp, std::size_t steps, const cli::Terminal& terminal) {
  const lts::Network network = network_of(fsp);
  lts::Simulator simulator(network);
  std::mt19937_64 random(steps);
  while (simulator.trace().size() < steps) simulator.take(simulator.random_step(random).value());
  return cli::trace_table(cli::Story(network, simulator.trace()), terminal);
}

TEST(TraceText, HasAColumnForEachMoverAndTheSourceLine) {
  EXPECT_EQ(run_proviso("check models/input_output.lts -D BUG=1 --only safety --engine ag -q").out,
            "safety ORDER: violated (ag)\n"
            "  models/input_output.lts:11: property ORDER = (input -> output -> ORDER).\n"
            "  trace to ERROR, 4 steps\n"
            "    step  action  INPUT  OUTPUT  ORDER\n"
            "       1  input   1      .       1\n"
            "       2  send    2      1       .\n"
            "       3  ack     0      2       .\n"
            "       4  input   1      .       ERROR\n");
}

TEST(TraceText, GrowsWithTheStepsAlone) {
  const std::string many = "P = (a -> P | all -> P). ||S = (p[0..999]:P) / {all/p[0..999].all}.";
  const std::string table = random_table(many, 5000, {});
  EXPECT_EQ(std::ranges::count(table, '\n'), 5001);
  EXPECT_LT(table.size(), 40 * 5000);
  EXPECT_PRED_FORMAT2(IsSubstring, "and 994 more", table);
  EXPECT_EQ(std::ranges::count(random_table(many, 5000, {.is_screen = true}), '\n'), 202);
}

TEST(TraceText, ColourIsForTerminalsAndNeverFromLabels) {
  EXPECT_PRED_FORMAT2(IsSubstring, "\033[31mERROR\033[0m", random_table("P = (a -> ERROR).", 1, {.has_colour = true}));
  const Scratch scratch;
  const auto run = run_proviso("check " + scratch.write("m.aut", "des (0,1,2)\n(0,\"a\033[2J\",1)\n"));
  EXPECT_EQ(run.status, 1);
  EXPECT_PRED_FORMAT2(IsNotSubstring, "\033", run.out);
}

TEST(Reports, ShowTheCycleAndWhatStarves) {
  const Scratch scratch;
  const std::string file = scratch.write("m.lts", "P = (go -> Q | b -> P), Q = (x -> y -> Q).\nprogress B = {b}\n");
  const std::string text = run_proviso("check " + file).out;
  for (const char* part : {"m.lts:2: progress B = {b}\n", "from step 2 on, again and again:\n", "never again: b\n"}) {
    EXPECT_PRED_FORMAT2(IsSubstring, part, text);
  }
  const auto check = nlohmann::json::parse(run_proviso("check --json --only progress " + file).out)["checks"][0];
  EXPECT_EQ(check["trace"].dump() + check["cycle"].dump() + check["starved"].dump(), R"(["go"]["x","y"]["b"])");
}

TEST(Targets, AreListedWithTheirSizes) {
  EXPECT_EQ(run_proviso("check --list models/pipeline.lts").out,
            "target    kind       components   actions      states  transitions\n"
            "SOURCE    process             1         3           3            3\n"
            "STAGE     process             1         7           7            9\n"
            "IN_ORDER  property            1         3           3            9\n"
            "CHECK     composite           6        19         243          567  (default)\n");
  EXPECT_PRED_FORMAT2(IsSubstring, "many", run_proviso("check --list models/pipeline.lts -D N=40").out);
}

TEST(Targets, AreAllCheckedThoughOneIsFaulty) {
  const Scratch scratch;
  const std::string file = scratch.write(
      "m.lts", "P = (a -> P).\nQ = (b[1/0] -> Q).\nR = (c -> STOP).\nproperty K = (a -> K).\n||S = (P || K).");
  const auto run = run_proviso("check --all --json " + file + " models/input_output.lts");
  EXPECT_EQ(run.status, 2);
  EXPECT_PRED_FORMAT2(IsSubstring, "m.lts:2:", run.err);
  const auto result = nlohmann::json::parse(run.out);
  std::string verdicts;
  for (const auto& target : result["targets"])
    verdicts += target.value("name", "") + " " + target.value("verdict", "") + ", ";
  EXPECT_EQ(verdicts, "P holds, Q unknown, R violated, S holds, INPUT holds, OUTPUT holds, CHECK holds, ");
  EXPECT_EQ(run_proviso("check --all models/input_output.lts -D BUG=1").status, 1);
  EXPECT_EQ(run_proviso("check --all models/input_output.lts --target INPUT").status, 2);
}

TEST(Sarif, PointsAtThePropertyTheTargetOrTheMistake) {
  const Scratch scratch;
  const auto findings = [&](const std::string& model) {
    static_cast<void>(run_proviso("check " + model + " --sarif " + scratch.path("out.sarif")));
    const auto log = nlohmann::json::parse(read_text(scratch.path("out.sarif")));
    std::string text = log["version"];
    for (const auto& result : log["runs"][0]["results"]) {
      const auto& place = result["locations"][0]["physicalLocation"];
      text += fmt::format(" {} {} {}:{}", result.value("level", ""), result.value("ruleId", ""),
                          place["artifactLocation"].value("uri", ""), place["region"].value("startLine", 0));
    }
    return text;
  };
  EXPECT_EQ(findings("./models/input_output.lts -D BUG=1"), "2.1.0 error safety models/input_output.lts:11");
  EXPECT_EQ(findings("models/input_output.lts"), "2.1.0");
  EXPECT_PRED_FORMAT2(IsSubstring, "warning safety", findings("models/filter_lock.lts -D N=7 --timeout 0.1"));
  const std::string uri = "file://" + scratch.path("a%20b.lts");
  EXPECT_EQ(findings("'" + scratch.write("a b.lts", "P = STOP.\n\n||S = (P).") + "'"),
            "2.1.0 error deadlock " + uri + ":3");
  EXPECT_EQ(findings("'" + scratch.write("a b.lts", "\nP = (a -> ).") + "'"), "2.1.0 error input " + uri + ":2");
}

TEST(Watch, ChecksEachSaveAndDropsAStaleRun) {
  const Scratch scratch;
  const std::string file = scratch.write("m.lts", "const N = 1\nP = (a -> STOP).");
  const std::string endless = source_path("models/filter_lock.lts");
  // Each version is saved by renaming, once the output shows the one before.
  const std::string editor = scratch.write("editor.sh", fmt::format(R"sh(
    await() {{ for _ in $(seq 400); do grep -q "$1" {1} && return; sleep 0.05; done; }}
    save() {{ cat >{0}.new && mv {0}.new {0}; }}
    "$@" >{1} 2>&1 &
    await violated; echo 'P = (' | save
    await error:; save <{2}
    await 'target CHECK'; echo 'const N = 1 FIXED = (a -> FIXED).' | save
    await 'verdict: holds'; kill $!; wait $!)sh",
                                                                    file, scratch.path("log"), endless));
  EXPECT_EQ(run_proviso("check --watch -D N=7 " + file, "sh " + editor).status, 0);
  const std::string log = read_text(scratch.path("log"));
  for (const char* part :
       {"deadlock P: violated", "m.lts:1:6: error", "unknown (interrupted", "deadlock FIXED: holds"}) {
    EXPECT_PRED_FORMAT2(IsSubstring, part, log);
  }
  EXPECT_EQ(run_proviso("check --watch - </dev/null").status, 2);
}

}  // namespace
}  // namespace proviso::testing
