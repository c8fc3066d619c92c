#include <algorithm>
#include <random>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "osek/oil/reader.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive.hpp"

namespace proviso::osek::oil {
namespace {

using proviso::testing::Scratch;

Description read_oil(const std::string& text, const std::vector<std::string>& defines = {}) {
  return read(proviso::testing::source_of(text, "app.oil"), {}, defines);
}

/// "line:column: message" for each error, or "loads".
std::string refusal_of(const std::shared_ptr<const lts::Source>& file) {
  try {
    static_cast<void>(read(file));
    return "loads";
  } catch (const lts::InputError& error) {
    std::string text;
    for (const lts::Diagnostic& one : error.diagnostics())
      text += fmt::format("{}:{}: {}\n", one.line, one.column, one.message);
    return text;
  }
}

void expect_refusal(const std::string& text, const std::string& part) {
  const std::string refusal = refusal_of(proviso::testing::source_of(text, "app.oil"));
  EXPECT_NE(refusal.find(part), std::string::npos) << text.substr(0, 300) << "\ngave: " << refusal;
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

std::uint64_t priority_in(const std::string& preamble, const std::string& expression) {
  return read_oil(fmt::format("{}\nTASK T {{ PRIORITY = {}; }};", preamble, expression))
      .configuration.tasks.at(0)
      .priority;
}

TEST(Oil, ReadsEveryStandardObject) {
  const Description description = read_oil(R"(OIL_VERSION = "2.5" : "all of it";
    CPU c {
      OS os { STATUS = EXTENDED; ERRORHOOK = TRUE; PRETASKHOOK = FALSE; BUILD = TRUE { APP_SRC = "src\a.c"; }; };
      APPMODE Day {}; APPMODE Night { DEFAULT = TRUE; };
      TASK A { PRIORITY = 0x10; SCHEDULE = NON; ACTIVATION = 3; AUTOSTART = TRUE { APPMODE = Night; }; RESOURCE = Far; };
      TASK B { PRIORITY = 1 : "low"; SCHEDULE = FULL; ACTIVATION = 1; EVENT = Go; EVENT = Stop; RESOURCE = Group; };
      ISR I { CATEGORY = 1; PRIORITY = 4; HANDLER = "on_edge"; };
      RESOURCE Far { RESOURCEPROPERTY = LINKED { LINKEDRESOURCE = Near; }; };
      RESOURCE Near { RESOURCEPROPERTY = LINKED { LINKEDRESOURCE = Base; }; };
      RESOURCE Base { RESOURCEPROPERTY = STANDARD; };
      RESOURCE Group { RESOURCEPROPERTY = INTERNAL; };
      EVENT Go { MASK = AUTO; }; EVENT Stop { MASK = 1; };
      COUNTER C { MAXALLOWEDVALUE = 99; TICKSPERBASE = 2; MINCYCLE = 5; };
      ALARM Wake { COUNTER = C; ACTION = SETEVENT { TASK = B; EVENT = Stop; };
                   AUTOSTART = TRUE { APPMODE = Day; ALARMTIME = 7; CYCLETIME = 9; }; };
      ALARM Call { COUNTER = C; ACTION = ALARMCALLBACK { ALARMCALLBACKNAME = "beat"; }; };
    };)");
  const Configuration& read = description.configuration;
  using Ids = std::vector<ObjectId>;
  const Task &a = read.tasks.at(0), &b = read.tasks.at(1);
  EXPECT_EQ(std::tie(a.priority, a.activations, a.is_preemptive, a.is_extended, a.autostart, a.resources),
            std::tuple(16U, 3U, false, false, Ids{1}, Ids{0}));
  EXPECT_EQ(std::tie(b.is_preemptive, b.is_extended, b.autostart), std::tuple(true, true, Ids{}));
  EXPECT_EQ(std::tie(read.isrs.at(0).category, read.isrs.at(0).priority), std::tuple(1, 4U));
  EXPECT_EQ(read.resources.at(0).linked, 2U);
  EXPECT_EQ(read.resources.at(3).kind, Resource::Kind::Internal);
  EXPECT_EQ(read.resources.at(4).kind, Resource::Kind::Scheduler);
  EXPECT_EQ(read.events.at(0).mask, 2U);
  const Alarm& wake = read.alarms.at(0);
  EXPECT_EQ(std::tie(wake.action, wake.task, wake.event, wake.autostart, wake.time, wake.cycle),
            std::tuple(Alarm::Action::SetEvent, 1U, 1U, Ids{0}, 7U, 9U));
  EXPECT_EQ(read.alarms.at(1).callback, "beat");
  EXPECT_EQ(read.default_mode, 1U);
  EXPECT_EQ(read.hooks, std::vector{Hook::Error});
  EXPECT_EQ(description.sources, std::vector<std::string>{"src/a.c"});
  EXPECT_EQ(description.handlers.at("I"), "on_edge");
  EXPECT_EQ(description.remarks.assumptions, std::vector<std::string>{"OSDEFAULTAPPMODE is Night."});
}

TEST(Oil, DefaultsAndImplicitObjectsAreListed) {
  const Description description = read_oil(R"(
    IMPLEMENTATION i { TASK { UINT32 [1..9] PRIORITY = 4; ENUM [NON, FULL] SCHEDULE = NON; UINT32 ACTIVATION = NO_DEFAULT; };
                       ALARM { BOOLEAN [TRUE { UINT32 CYCLETIME = 6; APPMODE_TYPE APPMODE[]; }, FALSE] AUTOSTART; }; };
    CPU c { OS o { USERESSCHEDULER = FALSE; }; TASK T { COLOUR = 1.5e-3; AUTOSTRAT = TRUE; };
            ALARM A { COUNTER = SystemCounter; ACTION = ACTIVATETASK { TASK = T; }; AUTOSTART = TRUE { ALARMTIME = 1; }; }; };)");
  const Configuration& read = description.configuration;
  EXPECT_EQ(std::tie(read.tasks.at(0).priority, read.tasks.at(0).is_preemptive), std::tuple(4U, false));
  EXPECT_EQ(read.alarms.at(0).cycle, 6U);
  EXPECT_TRUE(read.counters.at(0).is_hardware);
  EXPECT_TRUE(read.resources.empty());
  EXPECT_EQ(read.modes, std::vector<std::string>{"OSDEFAULTAPPMODE"});
  EXPECT_EQ(description.remarks.assumptions,
            (std::vector<std::string>{"The undeclared SystemCounter has MAXALLOWEDVALUE = 2147483647 and MINCYCLE = 1.",
                                      "ACTIVATION = 1 where the OIL file gives none: T.",
                                      "These extensions of OIL do not change behaviour: AUTOSTRAT, COLOUR."}));
  EXPECT_EQ(description.remarks.warnings.at(0).message, "AUTOSTRAT is ignored; did you mean 'AUTOSTART'?");
}

TEST(Oil, AutoMasksAreSharedOnlyBetweenTasks) {
  const auto events = [](int count, int tasks) {
    std::string text;
    for (int event = 0; event < count; ++event) {
      text += fmt::format("EVENT E{0} {{ MASK = AUTO; }}; TASK T{1} {{ PRIORITY = 1; EVENT = E{0}; }};", event,
                          event % tasks);
    }
    return text;
  };
  const Configuration read = read_oil(events(60, 2)).configuration;
  std::array<std::uint64_t, 2> masks{};
  for (std::size_t event = 0; event < read.events.size(); ++event) {
    EXPECT_EQ(masks[event % 2] & read.events[event].mask, 0U);
    masks[event % 2] |= read.events[event].mask;
  }
  EXPECT_EQ((masks[0] | masks[1]) >> 32, 0U);
  EXPECT_EQ(read_oil(events(64, 1)).configuration.events.back().mask, std::uint64_t{1} << 63);
  expect_refusal(events(65, 1), "all 64 bits");
}

TEST(Oil, PreprocessesLikeC) {
  EXPECT_EQ(priority_in("#define BASE 4\n#define ABOVE(x, by) \\\n ((x) + (by))", "ABOVE(ABOVE(BASE, 1), 2 * 3)"), 11U);
  EXPECT_EQ(priority_in("#define JOIN(a, b) a##b\n#define P7 9", "JOIN(P, 7) + JOIN(1, 2) + JOIN(, 3)"), 24U);
  EXPECT_EQ(priority_in("#define SECOND(a, b, ...) b\n#define PASS(...) SECOND(__VA_ARGS__)", "PASS(1, (2), 3, 4)"),
            2U);
  EXPECT_EQ(priority_in("#define PRIORITY PRIORITY\n#define F(x) x\n#define G F", "G(010)"), 8U);
  EXPECT_EQ(priority_in("#if 0\n#if 1/0\n#error it's \"off\n#endif\n#elif defined X || !defined(Y) && (0 && 1/0) == 0\n"
                        "#define P 5\n#else\n#define P 6\n#endif",
                        "P"),
            5U);
  EXPECT_EQ(priority_in("#define P 1\n#undef P\n#ifndef P\n#define P 1UL << 3\n#endif", "P"), 8U);
  EXPECT_EQ(
      read_oil("#if ON\nTASK T { PRIORITY = LEVEL; };\n#endif", {"ON", "LEVEL=7"}).configuration.tasks.at(0).priority,
      7U);
}

TEST(Oil, IncludesComeFromBesideTheFileAndFromFolders) {
  const Scratch application, library;
  static_cast<void>(library.write("levels.h", "#pragma once\n#define HIGH 9\n#include \"levels.h\"\n"));
  static_cast<void>(application.write("part.oil", "TASK T { PRIORITY = HIGH; };"));
  const auto file = lts::read_source(application.write(
      "app.oil", "#include \"implementation.oil\"\n#include <levels.h>\nCPU c {\n#include \"part.oil\"\n};"));
  const Description description = read(file, {library.path("")});
  EXPECT_EQ(description.configuration.tasks.at(0).priority, 9U);
  EXPECT_EQ(description.remarks.warnings.at(0).line, 1U);
  EXPECT_EQ(refusal_of(file), "2:10: cannot find the included file 'levels.h'; name its folder with -I\n");
  EXPECT_NE(refusal_of(lts::read_source(application.write("loop.oil", "#include \"loop.oil\""))).find("include itself"),
            std::string::npos);
}

TEST(Oil, MistakesAreNamedWithTheirPlace) {
  const std::string task = "TASK Main { PRIORITY = 1; };",
                    counter = "COUNTER C { MAXALLOWEDVALUE = 9; MINCYCLE = 2; };";
  const auto alarm = [&](const std::string& times) {
    return fmt::format(
        "{}{} ALARM A {{ COUNTER = C; ACTION = ACTIVATETASK {{ TASK = Main; }}; AUTOSTART = TRUE {{ {} }}; }};", task,
        counter, times);
  };
  const std::string internal =
      "RESOURCE R { RESOURCEPROPERTY = INTERNAL; }; RESOURCE S { RESOURCEPROPERTY = INTERNAL; };";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"RESOURCE Lock;\nTASK T { PRIORITY = 1; RESOURCE = Lokc; };",
       "2:35: there is no RESOURCE 'Lokc'; did you mean 'Lock'?"},
      {"TASK T { PRIORTY = 1; };", "1:10: unknown attribute 'PRIORTY'; did you mean 'PRIORITY'?"},
      {"TAKS T { PRIORITY = 1; };", "did you mean 'TASK'?"},
      {"TASK T {};", "TASK T has no PRIORITY"},
      {"TASK T { PRIORITY = -1; };", "PRIORITY must be from 0"},
      {"TASK T { PRIORITY = HIGH; };", "expected a whole number for PRIORITY, found 'HIGH'"},
      {"TASK T { PRIORITY = 1 SCHEDULE = NON; };", "expected ';', found 'SCHEDULE'"},
      {"TASK T { PRIORITY = 1; SCHEDULE = FUL; };", "did you mean 'FULL'?"},
      {"TASK T { PRIORITY = 1; AUTOSTART = YES; };", "AUTOSTART is TRUE or FALSE"},
      {task + "\nTASK Main { PRIORITY = 2; };", "2:24: PRIORITY of Main has another value at app.oil:1"},
      {"EVENT E; TASK T { PRIORITY = 1; EVENT = E; ACTIVATION = 2; };", "extended task"},
      {internal + "TASK T { PRIORITY = 1; RESOURCE = R; RESOURCE = S; };", "at most one internal resource"},
      {internal + "ISR I { RESOURCE = R; };", "an ISR cannot have an internal resource"},
      {"RESOURCE R { RESOURCEPROPERTY = LINKED { LINKEDRESOURCE = R; }; };", "form a cycle"},
      {alarm("ALARMTIME = 10; CYCLETIME = 0;"), "ALARMTIME is outside the range of C"},
      {alarm("ALARMTIME = 1; CYCLETIME = 1;"), "CYCLETIME is outside the range of C, which is 2 to 9"},
      {counter + R"(ALARM A { COUNTER = C; ACTION = ALARMCALLBACK { ALARMCALLBACKNAME = "f();g"; }; };)",
       "not a name in C"},
      {task + "SCHEDULETABLE S {};", "a schedule table (SCHEDULETABLE) is not modelled"},
      {"TASK A { CORE = 0; }; TASK B { CORE = 1; };", "multicore (CORE)"},
      {"CPU c { TASK T {", "1:16: the brace is never closed"},
      {"/* open", "the comment is never closed"},
      {"OIL_VERSION = \"2.5;", "the string is never closed"},
      {"#if 1\n", "#if has no #endif"},
      {"#if (1\n#endif", "expected ')', but the line ends"},
      {"#inclde <x>", "did you mean 'include'?"},
      {"#error no board", "#error no board"},
      {"#define F(x) x\nF(1, 2)", "takes 1 arguments, not 2"},
      {"", "no OIL objects"},
  };
  for (const auto& [text, part] : cases) expect_refusal(text, part);
}

TEST(Oil, LimitsAreStated) {
  expect_refusal(repeated("A = B {", 1000), "braces nest deeper than 64");
  expect_refusal("#if " + repeated("(", 1000), "nests deeper than 200");
  expect_refusal("#define F(x) x\n" + repeated("F(", 200) + repeated(")", 200), "nest deeper than 100");
  expect_refusal("#define F(x) x x x x x x x x\n" + repeated("F(", 20) + "1" + repeated(")", 20), "limit of 64 MiB");
  expect_refusal("A = 0xFFFFFFFFFFFFFFFF * 0xFFFFFFFFFFFFFFFF;", "does not fit in 64 bits");
}

/// The attributes of random tasks are dealt out to parts, defaults and macros, in a random dialect.
TEST(Oil, AnySpellingGivesTheSameTasks) {
  for (unsigned seed = 0; seed < proviso::testing::trials(200); ++seed) {
    std::mt19937 random(seed);
    const auto pick = [&](const std::vector<std::string>& choices) { return choices[random() % choices.size()]; };
    const std::string newline = pick({"\n", "\r\n", "\r"});
    std::vector<Task> tasks(1 + random() % 5);
    std::vector<std::string> parts;
    for (std::size_t id = 0; id < tasks.size(); ++id) {
      Task& task = tasks[id] = {fmt::format("T{}", id), random() % 20, static_cast<std::uint32_t>(1 + random() % 3),
                                random() % 2 == 0};
      const auto add = [&](const std::string& key, const std::string& value) {
        const std::string attribute =
            fmt::format(fmt::runtime(pick({"{} = {};", "{}={} : \"why\";", "SET({}, {})"})), key, value);
        parts.push_back(
            fmt::format("TASK {} {{ {} }}{}{}", task.name, attribute, pick({";", "", " /* é */;", "; // }"}), newline));
      };
      add(pick({"PRIORITY", "priority"}),
          fmt::format(fmt::runtime(pick({"{}", "{:#x}", "({} + 2 - 2)"})), task.priority));
      if (task.activations != 2 || random() % 2 == 0) add("ACTIVATION", std::to_string(task.activations));
      add("SCHEDULE", task.is_preemptive ? pick({"FULL", "full"}) : "NON");
    }
    std::shuffle(parts.begin(), parts.end(), random);
    std::string text =
        fmt::format("#define SET(k, v) k = v;{}IMPLEMENTATION i {{ TASK {{ UINT32 ACTIVATION = 2; }}; }};", newline);
    for (const std::string& part : parts)
      text += fmt::format(fmt::runtime(pick({"{}", "CPU c {{ {} }};", "OSEK OSEK {{ {} }}"})), part);
    std::vector<Task> found = read_oil(text).configuration.tasks;
    std::ranges::sort(found, {}, &Task::name);
    const auto facts = [](const Task& task) {
      return std::tuple(task.name, task.priority, task.activations, task.is_preemptive);
    };
    EXPECT_TRUE(std::ranges::equal(found, tasks, {}, facts, facts)) << text;
  }
}

TEST(Oil, PublicFilesLoadOrNameWhatIsMissing) {
  const std::filesystem::path folder = proviso::testing::shared_path("osek/oil");
  if (folder.empty()) GTEST_SKIP() << "no public files";
  const std::string include = "cannot find the included file", multicore = "multicore", com = "OSEK COM";
  const std::map<std::string, std::string> refused{
      {"blinking_multicore", multicore},
      {"cortex_mx-lpc12xx-com_cccb_demo", com},
      {"pic30-pic30_frsh_coverage", "FRSH scheduler"},
      {"tc2Yx-mem_prot_examples-04_RemoteProcedureCalls_with_memory_Protection", multicore},
      {"tc2Yx-mem_prot_examples-test10", "memory protection"},
      {"tc2Yx-timing_prot_examples-02_TP_InterArrivalFrame", "timing protection"},
      {"testcase-modistarc_alarm_6", include},
      {"testcase-modistarc_event_1", include},
      {"testcase-modistarc_task_14", include},
      {"tricore-tricore_2G_schedule_table", "schedule table"},
      {"tricore-tricore_schedule_table", "schedule table"},
      {"tricore-tricore_spinlocks_wlm", multicore},
      {"17-multicore", multicore},
      {"comtest", com},
      {"impl_os_ecc2", "the file that includes it"},
      {"implementation", "only an IMPLEMENTATION"},
      {"multicore-blink_1c_withOrti-blink", com},
      {"multicore-blink_2c_optim-blink", multicore},
      {"multicore-buttons_2c-button", multicore},
      {"posix-messages", com},
      {"posix-trace_test", "IOC"},
      {"stm32f303-coroLab-trace", com},
      {"autosar_app_s4", "OS-Application"},
      {"com_internal_s4", com},
      {"com_internal_s6_non", com},
  };
  int loaded = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.path().extension() != ".oil") continue;
    const std::string outcome = refusal_of(lts::read_source(entry.path()));
    const auto expected = refused.find(entry.path().stem());
    EXPECT_NE(outcome.find(expected == refused.end() ? "loads" : expected->second), std::string::npos)
        << entry.path() << outcome;
    loaded += outcome == "loads" ? 1 : 0;
  }
  EXPECT_EQ(loaded, 77);
}

}  // namespace
}  // namespace proviso::osek::oil
