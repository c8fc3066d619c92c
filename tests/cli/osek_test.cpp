#ifdef PROVISO_CLANG
#include <set>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"
#include "tests/support/naive.hpp"

namespace proviso::testing {
namespace {

/// A task Main that starts by itself, with `objects` beside it.
class OsekApplication : public ::testing::Test {
 protected:
  proviso::testing::Run run(const std::string& objects, const std::string& code, const std::string& options = {},
                            const std::string& header = "os.h") {
    const std::string main_task = "TASK Main { PRIORITY = 1; SCHEDULE = FULL; ACTIVATION = 1; AUTOSTART = TRUE; };";
    return run_proviso(fmt::format(
        "osek {} {} {}", scratch_.write("app.oil", fmt::format("CPU c {{ {} {} }};", main_task, objects)),
        scratch_.write("app.c", fmt::format("#include <assert.h>\n#include \"{}\"\n{}", header, code)), options));
  }

  static void expect(const proviso::testing::Run& done, int status, const std::string& part = {}) {
    EXPECT_EQ(done.status, status) << done.out << done.err;
    EXPECT_NE((done.out + done.err).find(part), std::string::npos) << done.out << done.err;
  }

  Scratch scratch_;
  const std::string idle_ = "TASK(Main) { TerminateTask(); }\n";
  const std::string periodic_ = R"(COUNTER Clock { MAXALLOWEDVALUE = 99; TICKSPERBASE = 1; MINCYCLE = 1; };
      TASK Job { PRIORITY = 2; SCHEDULE = FULL; ACTIVATION = 1; };
      ALARM Beat { COUNTER = Clock; ACTION = ACTIVATETASK { TASK = Job; }; AUTOSTART = TRUE { ALARMTIME = 5; CYCLETIME = 5; }; };)";
};

/// The kinds of the checks that do not hold.
std::set<std::string> open_kinds(const Run& run) {
  std::set<std::string> kinds;
  const nlohmann::json result = nlohmann::json::parse(run.out);
  for (const nlohmann::json& check : result.at("checks")) {
    if (check.at("verdict") != "holds") kinds.insert(check.at("kind").get<std::string>());
  }
  return kinds;
}

TEST(OsekCommand, SharedCasesHaveTheirVerdicts) {
  const std::filesystem::path folder = shared_path("osek/cases");
  if (folder.empty()) GTEST_SKIP() << "no public files";
  int cases = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const auto run =
        run_proviso(fmt::format("osek {0}/app.oil {0}/app.c --only assert --only service", entry.path().string()));
    EXPECT_EQ(run.status, read_text(entry.path() / "expected").starts_with("holds") ? 0 : 1) << run.out << run.err;
    ++cases;
  }
  EXPECT_EQ(cases, 8);
}

TEST(OsekCommand, ModelsAreProved) {
  for (const char* model : {"power_window", "follower", "platoon"}) {
    const auto run = run_proviso(fmt::format("osek models/osek/{}/app.oil{}", model,
                                             testing::is_sanitized ? " --only race --only termination" : ""));
    EXPECT_EQ(run.status, 0) << run.out;
    EXPECT_EQ(run.err, "");
    EXPECT_FALSE(run.out.contains("race all: holds (there is nothing")) << run.out;
  }
}

TEST_F(OsekApplication, WarnsOfAResourceThatItsTaskDoesNotList) {
  const auto done = run("RESOURCE Lock { RESOURCEPROPERTY = STANDARD; };",
                        "TASK(Main) { GetResource(Lock); ReleaseResource(Lock); TerminateTask(); }");
  EXPECT_TRUE(
      done.err.ends_with("app.c:3:14: warning: Main takes Lock, which the OIL file does not list for it, so the "
                         "ceiling does not count it\n"))
      << done.err;
}

TEST_F(OsekApplication, ReportsShowTheRun) {
  const std::string code =
      "int sensor(void);\nTASK(Main) {\n  assert(sensor() != 42);\n  if (0) assert(0);\n  TerminateTask();\n}";
  const auto text = run("", code, "--sarif " + scratch_.path("log.sarif"));
  expect(text, 1, "Main  app.c:5  sensor() = 42\n");
  expect(text, 1, "assertions that no run reaches: " + scratch_.path("app.c:6"));
  const auto results = nlohmann::json::parse(read_text(scratch_.path("log.sarif")))["runs"][0]["results"];
  ASSERT_EQ(results.size(), 2U);
  EXPECT_EQ(results[0]["locations"][0]["physicalLocation"]["region"]["startLine"], 5);
  EXPECT_EQ(results[1]["level"], "note");

  const auto json = run("", code, "--json");
  EXPECT_EQ(open_kinds(json), std::set<std::string>{"assert"});
  const auto result = nlohmann::json::parse(json.out);
  const auto& check = result["checks"][0];
  EXPECT_EQ(check["trace"][0], "Main: is activated");
  EXPECT_EQ(check["steps"].size(), check["trace"].size());
  EXPECT_EQ(check["steps"].back()["type"], "failure");
  EXPECT_EQ(result["unreached"].size(), 1U);
  EXPECT_NE(result["assumptions"][0].get<std::string>().find("sensor"), std::string::npos);
  expect(run("", code, "--range sensor=0..41"), 0);
  expect(run("", code, "--only race"), 0);
}

TEST_F(OsekApplication, LongTracesAreShortened) {
  const std::string code = "TASK(Main) { for (int i = 0; i < 100; ++i) Schedule(); assert(0); }";
  const auto shortened = run("", code, "--only assert");
  expect(shortened, 1, "see --full-trace");
  EXPECT_LT(std::ranges::count(shortened.out, '\n'), 100);
  EXPECT_GT(std::ranges::count(run("", code, "--only assert --full-trace").out, '\n'), 200);
}

TEST_F(OsekApplication, TheHeaderDeclaresTheObjects) {
  const std::string code = R"(DeclareTask(Job); DeclareAlarm(Absent);
      struct { int Job; } members;
      TASK(Job) { TerminateTask(); }
      TASK(Main) {
        VAR(AlarmBaseType, AUTOMATIC) base;
        TaskType self;
        TaskStateType state;
        GetAlarmBase(Beat, &base), GetTaskID(&self), GetTaskState(self, &state);
        assert(base.maxallowedvalue == 99 && OSMAXALLOWEDVALUE_Clock == 99 && OSMINCYCLE == 1);
        assert(self == Main && state == RUNNING && sizeof(TickType) == 4 && Wide >> 40 == 1);
        TerminateTask();
      })";
  for (const char* header : {"os.h", "Os.h", "kernel.h", "ee.h"}) {
    expect(run(periodic_ + "EVENT Wide { MASK = 0x10000000000; };", code, "--target avr", header), 0);
  }
  expect(run("RESOURCE R; RESOURCE Main;", idle_), 2, "two objects of the OIL file are called 'Main'");
}

TEST_F(OsekApplication, ErrorHookSeesTheService) {
  const auto done = run("OS o { ERRORHOOK = TRUE; };", R"(int seen;
      void ErrorHook(StatusType error) {
        seen = error == E_OS_ID && OSErrorGetServiceId() == OSServiceId_ActivateTask && OSError_ActivateTask_TaskID() == INVALID_TASK;
      }
      TASK(Main) { ActivateTask(INVALID_TASK); assert(seen); TerminateTask(); })",
                        "--json");
  EXPECT_EQ(open_kinds(done), std::set<std::string>{"service"});
}

TEST_F(OsekApplication, MissingBodiesAreErrorsOrAssumptions) {
  expect(run("", "TASK(Mian) { TerminateTask(); }"), 2,
         "app.oil:1:14: error: no C file has the body TASK(Main); did you mean 'Mian'?");
  expect(run("OS o { STARTUPHOOK = TRUE; };", idle_), 0, "StartupHook, which has no body");
  expect(run("", idle_ + "int main(void) { return 0; }"), 2, "main never calls StartOS");
  // Without the first ISR, the second has another number.
  const auto raised = run("ISR Gone { CATEGORY = 2; }; ISR Edge { CATEGORY = 2; };",
                          "int edges; void Edge(void) { ++edges; }\n"
                          "TASK(Main) { ProvisoRaise(Edge); assert(edges == 1); TerminateTask(); }",
                          "--on-request");
  expect(raised, 0, "ISRs without a body in the C files do nothing: Gone.");
}

TEST_F(OsekApplication, TheRuntimeCallsWhatItIsTold) {
  const std::string code =
      "int ready; void prepare(void) { ready = 1; } void spoil(void) { ready = 0; }\n"
      "TASK(Main) { assert(ready); TerminateTask(); }";
  expect(run("", code), 1, "(see --isr and --startup): prepare, spoil.");
  expect(run("", code, "--startup prepare"), 0);
  expect(run("", code + "void main(void) { assert(ready); StartOS(OSDEFAULTAPPMODE); }", "--startup prepare"), 0);
  expect(run("", code, "--startup prepare --isr spoil --only assert"), 1, "interrupts");
  expect(run("", code, "--isr spoli"), 2, "did you mean 'spoil'?");
  expect(run(periodic_, idle_ + "TASK(Job) { assert(0); } void tick(void) { SignalCounter(Clock); }"), 1,
         "tick, which advances a counter and which nothing calls, is an ISR");
  expect(run(R"(OS o { CPU_DATA = X { IDLEHOOK = TRUE { HOOKNAME = "rest"; }; }; };)",
             idle_ + "void rest(void) { assert(0); }"),
         1, "ProvisoIdle");
}

TEST_F(OsekApplication, TimingStatementsAreChecked) {
  const std::string code = idle_ + "TASK(Job) { TerminateTask(); }";
  expect(run(periodic_, code), 0);
  expect(run(periodic_, code, "--overrun-is-error"), 1, "E_OS_LIMIT");
  expect(run(periodic_, code, "--overrun-is-error --deadline Job"), 0, "Job ends before 5 ticks of Clock");
  expect(run(periodic_, code, "--overrun-is-error --deadline Job=3@Clock"), 0, "Job ends before 3 ticks of Clock");
  expect(run(periodic_, code, "--deadline Jbo"), 2, "did you mean 'Job'?");
  for (const char* bad :
       {"--spacing Edge", "--spacing Edge=0", "--deadline Job=x", "--deadline Job=3@", "--deadline =3"}) {
    expect(run(periodic_, code, bad), 2, "with at least one tick");
  }
}

TEST_F(OsekApplication, TheNetworkIsExportedAsFsp) {
  const std::string property = scratch_.write("p.lts", "property ONCE = (job.start -> job.terminate -> ONCE).");
  const std::string options = fmt::format("--only property --property {} -o {}", property, scratch_.path("out.lts"));
  expect(run(periodic_, idle_ + "TASK(Job) { TerminateTask(); }", options + " --engine ag"), 0, "property ONCE: holds");
  expect(run_proviso("check --only safety " + scratch_.path("out.lts")), 0);
}

TEST_F(OsekApplication, AnOilFileAloneIsDescribed) {
  const std::string oil = scratch_.write("alone.oil", R"(OS o { BUILD = TRUE { APP_SRC = "alone.c"; }; };
      TASK Main { PRIORITY = 3; SCHEDULE = CT_POLICY; AUTOSTART = TRUE; };)");
  const auto alone = run_proviso("osek " + oil);
  expect(alone, 3, "task Main: priority 3, basic");
  expect(alone, 3, "files of its APP_SRC are missing");
  static_cast<void>(scratch_.write("alone.c", "#include <os.h>\n" + idle_));
  expect(run_proviso("osek " + oil), 2, "'CT_POLICY' is a placeholder");
  expect(run_proviso("osek -D CT_POLICY=NON " + oil), 0);
  expect(run_proviso("osek " + scratch_.path("alone.c")), 2, "the OIL file is missing");
}

}  // namespace
}  // namespace proviso::testing
#endif
