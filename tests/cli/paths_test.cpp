#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"

#ifdef PROVISO_CLANG
namespace proviso::testing {
namespace {

TEST(PathsCommand, ListsFourPathsOfWhichTwoAreInfeasible) {
  const auto run = run_proviso("paths models/c/magnitude.c --json");
  ASSERT_EQ(run.status, 0) << run.err;
  const auto paths = nlohmann::json::parse(run.out)["paths"];
  ASSERT_EQ(paths.size(), 4U);
  EXPECT_EQ(paths[0]["verdict"], "infeasible");
  EXPECT_EQ(paths[0]["lines"], (std::vector{3, 4, 5, 6, 7, 8}));
  EXPECT_EQ(paths[0]["clash"][1]["condition"], "x < 0");
  EXPECT_EQ(paths[2]["verdict"], "feasible");
  EXPECT_EQ(paths[2]["lines"], (std::vector{3, 4, 6, 7, 8}));
  EXPECT_LT(paths[2]["inputs"]["x"], 0);
  EXPECT_EQ(paths[3]["verdict"], "infeasible");
}

TEST(PathsCommand, ReportsAndDrawsDeadBranches) {
  const Scratch scratch;
  const auto run = run_proviso("paths models/c/cruise.c --range read_speed=0..180 -o " + scratch.path("graph.dot"));
  EXPECT_EQ(run.status, 0);
  EXPECT_NE(run.out.find("dead branch: value > high at models/c/cruise.c:15 never holds"), std::string::npos)
      << run.out;
  EXPECT_NE(run.out.find("!(mode != CRUISING) (line 24) cannot hold, given line 23"), std::string::npos);
  EXPECT_NE(run.out.find("read_speed in 0..180"), std::string::npos);
  EXPECT_NE(read_text(scratch.path("graph.dot")).find(R"(" speed > 200\l line 27\l", style=dashed)"),
            std::string::npos);
}

TEST(PathsCommand, GivesNoVerdictPastItsLimit) {
  const auto run = run_proviso("paths models/c/cruise.c --max-paths 2");
  EXPECT_EQ(run.status, 3);
  EXPECT_NE(run.out.find("the limit of 2 paths is reached"), std::string::npos);
  EXPECT_EQ(run.out.find("dead branch:"), std::string::npos);
}

TEST(PathsCommand, ExplainsBadUsage) {
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"--function throtle", "did you mean 'throttle'?"},
           {"models/c/magnitude.c", "name a function with --function, such as throttle, magnitude"},
           {"--range x=3", "expected NAME=LOW..HIGH"},
           {"--range wanted=300..400", "lies outside its type's 0..255"},
           {"-o graph.png", "must end in .dot or .svg"}}) {
    const auto run = run_proviso("paths models/c/cruise.c " + arguments);
    EXPECT_EQ(run.status, 2) << arguments;
    EXPECT_NE(run.err.find(message), std::string::npos) << run.err;
  }
}

TEST(PathsCommand, WritesAStarterHeaderOnce) {
  const Scratch scratch;
  const std::string file =
      scratch.write("a.c", "#include <board.h>\nint f(U8 x) { if (x > 255) return LED; return 0; }");
  const std::string header = scratch.path("starter.h"), write = "paths " + file + " --starter-header " + header;
  EXPECT_EQ(run_proviso(write).status, 2);
  EXPECT_NE(run_proviso(write).err.find("is not replaced"), std::string::npos);
  const auto run = run_proviso("paths " + file + " --include " + header);
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_NE(run.out.find("dead branch: x > 255"), std::string::npos);
}

}  // namespace
}  // namespace proviso::testing
#endif
