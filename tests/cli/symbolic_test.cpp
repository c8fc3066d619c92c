#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"

namespace proviso::testing {
namespace {

TEST(SymbolicCommands, PathAndReachabilityQueriesGoThroughThePolicy) {
  // The checker's budgets count work, not time. So the queries depend on Z3's models, and on nothing else.
  const Scratch scratch;
  const auto version = run_proviso("solve " + scratch.write("version.smt2", "(get-info :version)"));
  ASSERT_EQ(version.status, 0) << version.err;
  const bool is_pinned = version.out.contains(" 5.1.0");
  const std::map<std::string, std::vector<int>> pinned{{"tank", {29, 6, 35, 105}}, {"ledger", {3, 3, 6, 23}}};
  for (const auto& [model, counts] : pinned) {
    const auto run = run_proviso("check --json models/" + model + ".lts");
    ASSERT_EQ(run.status, 0) << run.out << run.err;
    const nlohmann::json statistics = nlohmann::json::parse(run.out).at("statistics");
    const int path = statistics.at("policy_path_queries"), reachability = statistics.at("policy_reachability_queries");
    EXPECT_GT(path, 0) << model;
    EXPECT_GT(reachability, 0) << model;
    EXPECT_GE(statistics.at("policy_queries"), path + reachability);
    EXPECT_GT(statistics.at("solver_calls"), statistics.at("policy_queries"));
    if (!is_pinned) continue;
    EXPECT_EQ((std::vector<int>{path, reachability, statistics.at("policy_queries"), statistics.at("solver_calls")}),
              counts)
        << model;
  }
}

TEST(SymbolicCommands, FiniteModelsAskTheSolverOnlyIfTold) {
  const auto solver_calls = [](const std::string& options) -> int {
    const auto run = run_proviso("check --json models/input_output.lts" + options);
    EXPECT_EQ(run.status, 0) << run.out << run.err;
    return nlohmann::json::parse(run.out).at("statistics").at("solver_calls");
  };
  EXPECT_EQ(solver_calls(""), 0);
  EXPECT_GT(solver_calls(" --engine smt"), 0);
}

TEST(SymbolicCommands, TracesCarryTheValues) {
  const auto run = run_proviso("check --json models/product.lts -D BUG=1");
  ASSERT_EQ(run.status, 1) << run.out << run.err;
  const nlohmann::json check = nlohmann::json::parse(run.out).at("checks").at(0);
  EXPECT_EQ(check.at("trace"), nlohmann::json({"arm", "tau", "tau", "alarm"}));
  const nlohmann::json step = check.at("values").at(2);
  const int x = step.at("states").at(0).at("variables").at("x"), y = step.at("states").at(0).at("variables").at("y");
  EXPECT_EQ(x * y, 24);
  EXPECT_EQ(step.at("action"), "right." + std::to_string(y));
  EXPECT_NE(run_proviso("check models/product.lts -D BUG=1").out.find("tau (right." + std::to_string(y) + ")"),
            std::string::npos);
}

TEST(SymbolicCommands, ProofsRecheck) {
  const Scratch scratch;
  const std::string proof = scratch.path("tank.proof");
  ASSERT_EQ(run_proviso("check models/tank.lts --proof " + proof).status, 0);
  EXPECT_NE(read_text(proof).find("invariant at"), std::string::npos);
  EXPECT_EQ(run_proviso("recheck " + proof + " models/tank.lts").status, 0);
  EXPECT_EQ(run_proviso("recheck " + proof + " models/tank.lts -D DOSE=600000 -D MAX=900000").status, 1);
}

TEST(SymbolicCommands, DumpedQueriesSolveToTheirStatus) {
  const Scratch scratch;
  ASSERT_EQ(run_proviso("check models/ledger.lts -D BUG=1 --dump-queries " + scratch.path("queries")).status, 1);
  const auto run = run_proviso("solve --json " + scratch.path("queries") + "/*.smt2");
  const nlohmann::json results = nlohmann::json::parse(run.out).at("results");
  EXPECT_GT(results.size(), 10);
  for (const nlohmann::json& result : results) {
    const std::string status = ":status " + result.at("answer").get<std::string>();
    EXPECT_NE(read_text(result.at("file").get<std::string>()).find(status), std::string::npos) << result;
  }
}

TEST(SymbolicCommands, LivenessOfAHugeProcessIsUnknown) {
  const Scratch scratch;
  const std::string file =
      scratch.write("m.lts", "P = (read[x:0..1000000000] -> done -> P).\nprogress DONE = {done}\n");
  const auto run = run_proviso("check " + file);
  EXPECT_EQ(run.status, 3) << run.err;
  EXPECT_NE(run.out.find("progress DONE: unknown"), std::string::npos) << run.out;
}

}  // namespace
}  // namespace proviso::testing
