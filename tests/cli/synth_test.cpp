#ifdef PROVISO_CLANG
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"

namespace proviso::testing {
namespace {

constexpr const char* throttle_app = "osek models/osek/throttle/app.oil";
constexpr const char* pedal_log = "models/osek/throttle/scale_pedal.csv";
constexpr const char* pedal_reference = "models/osek/throttle/scale_pedal.c";

#define EXPECT_SAYS(text, part) EXPECT_NE((text).find(part), std::string::npos) << (text)

TEST(SynthCommand, WritesAFunctionAndItsFigures) {
  const Scratch scratch;
  const auto run = run_proviso(fmt::format("synth {} --name pedal --json -o {} --reference {}", pedal_log,
                                           scratch.path("out.c"), pedal_reference));
  ASSERT_EQ(run.status, 0) << run.err;
  const auto report = nlohmann::json::parse(run.out);
  EXPECT_EQ(report["format"], 1);
  EXPECT_EQ(report["size"], 11);
  EXPECT_EQ(report["accuracy"], 1.0);
  EXPECT_EQ(report["scope"], "all inputs of (uint16_t)");
  const std::string code = report["code"];
  EXPECT_SAYS(code, "uint8_t pedal(uint16_t raw) {");
  EXPECT_TRUE(read_text(scratch.path("out.c")).ends_with(code));
}

TEST(SynthCommand, NamesConflictsAndBadOptions) {
  const Scratch scratch;
  const std::string log = scratch.write("log.csv", "x,y\n1,2\n2,4\n1,3\n");
  const auto run = run_proviso("synth " + log);
  EXPECT_EQ(run.status, 0);
  EXPECT_SAYS(run.err, "the rows at lines 2, 4 have equal inputs and the different outputs 2, 3");
  EXPECT_SAYS(run.out, "int32_t f_high(int32_t x)");
  for (const char* option : {"--name 'a b'", "--name int", "--operators sqrt", "--constants pi", "--columns z",
                             "--accuracy 200", "--max-size 0"}) {
    EXPECT_EQ(run_proviso(fmt::format("synth {} {}", log, option)).status, 2) << option;
  }
  EXPECT_EQ(run_proviso(fmt::format("synth {} --timeout 0", pedal_log)).status, 3);
}

TEST(OsekStubs, ALearnedStubEndsAFalseAlarm) {
  EXPECT_EQ(run_proviso(throttle_app).status, 1);
  const std::string stubbed = fmt::format("{} --stub scale_pedal={}", throttle_app, pedal_log);
  const auto unproved = run_proviso(stubbed);
  EXPECT_EQ(unproved.status, 3);
  EXPECT_SAYS(unproved.out, "holds if the stubs are exact");
  EXPECT_SAYS(unproved.out, "accuracy 100% on 200 rows held back");
  EXPECT_EQ(run_proviso(stubbed + " --trust-stubs").status, 0);
  EXPECT_EQ(run_proviso(fmt::format("{} --reference scale_pedal={}", stubbed, pedal_reference)).status, 0);
  EXPECT_EQ(run_proviso(fmt::format("{} --stub scale={}", throttle_app, pedal_log)).status, 2);
}

TEST(OsekStubs, TheFailureModelIsThePlantedCondition) {
  const auto run = run_proviso(
      "osek models/osek/valve/app.oil --stub coil_current=models/osek/valve/coil_current.csv --explain --json");
  ASSERT_EQ(run.status, 1) << run.err;
  EXPECT_SAYS(run.out, "seen in the log at line");
  const auto model = nlohmann::json::parse(run.out)["failure_models"].at(0);
  EXPECT_EQ(model["condition"], "raw > 900 and mode == 2");
  EXPECT_EQ(model["misjudged"], 0);
  EXPECT_LT(model["checks_run"], 100);
}

/// One task, which stands after a body for `twice` that no log agrees with.
class OsekStubsOfOneTask : public ::testing::Test {
 protected:
  [[nodiscard]] auto verify(const std::string& body, const std::string& log, const std::string& options = {}) const {
    const std::string oil = scratch_.write("app.oil",
                                           "CPU c { OS o { STATUS = EXTENDED; }; APPMODE m {}; TASK T { PRIORITY = 1; "
                                           "SCHEDULE = FULL; ACTIVATION = 1; AUTOSTART = TRUE { APPMODE = m; }; }; };");
    const std::string code = scratch_.write(
        "app.c", fmt::format("#include <assert.h>\n#include \"os.h\"\nunsigned char input(void);\n"
                             "static int twice(int x) {{ return -1; }}\nTASK(T) {{ {} TerminateTask(); }}\n",
                             body));
    return run_proviso(
        fmt::format("osek {} {} --stub twice={} {}", oil, code, scratch_.write("log.csv", log), options));
  }

  const std::string doubling_ = "1,2\n2,4\n3,6\n5,10\n8,16\n13,26\n21,42\n34,68\n";
  Scratch scratch_;
};

TEST_F(OsekStubsOfOneTask, ACounterexampleMustRestOnLoggedCalls) {
  const auto logged = verify("assert(twice(input()) < 50);", doubling_);
  EXPECT_EQ(logged.status, 1);
  EXPECT_SAYS(logged.out, "twice(34) = 68, seen in the log at line 8");
  const auto guessed = verify("assert(twice(input()) < 100);", doubling_);
  EXPECT_EQ(guessed.status, 3);
  EXPECT_SAYS(guessed.out, "a guess: not in the log");
  EXPECT_EQ(verify("assert(twice(input()) < 100);", doubling_, "--trust-stubs").status, 1);
}

TEST_F(OsekStubsOfOneTask, AProofCoversOnlyItsInputs) {
  const std::string options =
      "--reference " +
      scratch_.write("ref.c", "void assume(int);\nint twice(int x) { assume(x >= 0 && x < 100); return 2 * x; }\n");
  EXPECT_EQ(verify("assert(twice(input() % 100) % 2 == 0);", doubling_, options).status, 0);
  EXPECT_EQ(verify("assert(twice(input()) % 2 == 0);", doubling_, options).status, 3);
  EXPECT_EQ(verify("assert(twice(input()) < 100);", doubling_, options).status, 1);
}

TEST_F(OsekStubsOfOneTask, ARangeAllowsEachOfItsValues) {
  const std::string noisy = doubling_ + "3,7\n5,11\n";
  EXPECT_EQ(verify("assert(twice(3) == 6);", noisy).status, 1);
  EXPECT_EQ(verify("assert(twice(3) == 7);", noisy).status, 1);
  EXPECT_EQ(verify("assert(twice(3) < 8);", noisy, "--trust-stubs").status, 0);
}

TEST_F(OsekStubsOfOneTask, AFailureMayNeedEarlierCalls) {
  const auto run =
      verify("int zero = twice(1) - 2; assert(twice(input()) < 20 + zero);", doubling_, "--explain --json");
  EXPECT_EQ(nlohmann::json::parse(run.out)["failure_models"].at(0)["failing_lines"], nlohmann::json({6, 7, 8}));
}

TEST_F(OsekStubsOfOneTask, ALaterHarmlessCallIsNotBlamed) {
  const auto run =
      verify("int first = twice(input()); twice(input()); assert(first < 20);", doubling_, "--explain --json");
  EXPECT_EQ(nlohmann::json::parse(run.out)["failure_models"].at(0)["failing_lines"], nlohmann::json({6, 7, 8}));
}

#undef EXPECT_SAYS

}  // namespace
}  // namespace proviso::testing
#endif
