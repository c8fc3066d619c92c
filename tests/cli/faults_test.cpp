#include <algorithm>
#include <csignal>
#include <random>
#include <sstream>
#include <thread>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "cli/interrupt.hpp"
#include "tests/support/files.hpp"

namespace proviso::testing {
namespace {

constexpr const char* one_task = R"(CPU c { OS o { STATUS = EXTENDED; }; APPMODE m {};
  TASK T { PRIORITY = 1; SCHEDULE = FULL; ACTIVATION = 1; AUTOSTART = TRUE { APPMODE = m; }; }; };)";
constexpr const char* three_cubes =
    "(declare-const x Int) (declare-const y Int) (declare-const z Int)"
    "(assert (= (+ (* x x x) (* y y y) (* z z z)) 114)) (check-sat)";

/// A command, as the man page gives it. So these tests also meet the commands that are added after them.
struct Described {
  std::string name, example;
  std::vector<std::string> output_options;
};

std::vector<Described> described_commands() {
  std::vector<Described> commands;
  std::istringstream page(boost::erase_all_copy(run_proviso("manual").out, "\\"));
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with(".SS ")) commands.push_back({line.substr(4)});
    if (commands.empty()) continue;
    if (line.contains("fR fIOUT")) {
      const std::size_t first = line.rfind("--");
      commands.back().output_options.push_back(line.substr(first, line.find("fR", first) - first));
    }
    // Only an example that needs nothing but the project's models can be run here.
    if (line.starts_with("proviso " + commands.back().name + " models/")) {
      commands.back().example = line.substr(8, std::min(line.find(" -o "), line.find(" --html ")) - 8);
    }
  }
  return commands;
}

void expect_fault(const std::string& arguments, int status, const std::string& part, const std::string& wrapper = {}) {
  const auto run = run_proviso(arguments, wrapper);
  EXPECT_EQ(run.status, status) << arguments << "\n" << run.err;
  EXPECT_NE((run.out + run.err).find(part), std::string::npos) << arguments << "\n" << run.err.substr(0, 500);
}

std::ptrdiff_t files_in(const Scratch& scratch) {
  return std::distance(std::filesystem::directory_iterator(scratch.path("")), {});
}

/// With each OUT turned into a path in `scratch`.
std::string writing_to(const Scratch& scratch, const std::string& arguments) {
  return boost::replace_all_copy(arguments, " OUT", " " + scratch.path("out"));
}

bool has_command(const std::string& name) { return run_proviso(name + " --help").status == 0; }

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(Faults, AFullDiskOrAClosedPipeIsReported) {
  const Scratch scratch;
  // Descriptor 4 is a pipe whose only reader has gone.
  const std::string closed_pipe =
      fmt::format("rm -f {0} && mkfifo {0} && exec 3<>{0} 4>{0} 3<&- &&", scratch.path("p"));
  std::size_t examples = 0;
  for (const Described& command : described_commands()) {
    expect_fault(command.name + " --help >/dev/full", 2, "cannot write: No space left on device");
    if (command.example.empty()) continue;
    const auto run = run_proviso(command.example + " --timeout 0.5 >&4", closed_pipe);
    // On a slow machine the limit can come before there is anything to write.
    if (run.status == 3 && run.err == "proviso: stopped: the time limit was reached\n") continue;
    EXPECT_EQ(run.status, 2) << command.example;
    EXPECT_TRUE(run.err.contains("standard output: error: cannot write: Broken pipe")) << command.example << run.err;
    ++examples;
  }
  EXPECT_GE(examples, 5U);
  expect_fault("check models/input_output.lts --json >/dev/full", 2, "No space left on device");
  expect_fault("check models/input_output.lts --sarif /dev/full", 2, "/dev/full: error: cannot write");
}

TEST(Faults, AnOutputThatCannotBeWrittenIsRefusedBeforeTheWork) {
  std::size_t options = 0;
  for (const Described& command : described_commands()) {
    for (const std::string& option : command.output_options) {
      const std::string start = fmt::format("{} unread {}", command.name, option);
      expect_fault(start + " missing/out.aut", 2, "missing/out.aut: error: cannot write: No such file or directory");
      ++options;
    }
  }
  EXPECT_GE(options, 8U);
  expect_fault("check unread --html models", 2, "this is a folder");
  expect_fault("check unread --html README.md/out", 2, "Not a directory");
  expect_fault("compose models/relay.lts -o /proc/out.aut", 2, "cannot write");
}

TEST(Faults, AClosedPipeEndsARunOfManyTargets) {
  const auto run = run_proviso("check --all -q models/input_output.lts models/relay.lts >/dev/full");
  EXPECT_EQ(run.status, 2);
  EXPECT_EQ(run.err, "standard output: error: cannot write: No space left on device\n");
}

TEST(Faults, AnOutputNeverReplacesAnInputOrAnotherOutput) {
  const Scratch scratch;
  const std::string model = scratch.write("m.lts", "P = (a -> P).");
  expect_fault(fmt::format("check --html {} {}", scratch.path("./m.lts"), model), 2, "this is an input");
  EXPECT_EQ(read_text(model), "P = (a -> P).");
  expect_fault(writing_to(scratch, "check --html OUT --sarif OUT " + model), 2, "two options name this file");
  expect_fault("check --html /dev/null --sarif /dev/null " + model, 0, "holds");
}

TEST(Faults, AnOutputMayBeStandardOutputOrALinkToANewFile) {
  for (const std::string name : {"-", "/dev/stdout"}) {
    const auto run = run_proviso("check models/input_output.lts --sarif " + name);
    EXPECT_TRUE(run.err.starts_with("target CHECK")) << run.err;
    EXPECT_TRUE(run.out.starts_with("{") && run.out.contains("sarif-2.1.0")) << run.out;
    expect_fault("check models/input_output.lts --json --html " + name, 2,
                 "two options would write to standard output");
  }
  const Scratch scratch;
  std::filesystem::create_symlink("new.aut", scratch.path("link.aut"));
  expect_fault("compose models/input_output.lts -o " + scratch.path("link.aut"), 0, "states");
  EXPECT_TRUE(read_text(scratch.path("new.aut")).starts_with("des"));
}

TEST(Faults, AWriteThatFailsHalfWayLeavesTheOldFile) {
  std::vector<std::pair<std::string, std::string>> writers{
      {"check models/pipeline.lts -D N=30 --only safety -q --proof", "out"},
      {"check models/input_output.lts -q --html", "out"},
      {"check models/pipeline.lts -D BUG=1 --only safety -q --sarif", "out"},
      {"savings models/input_output.lts --html", "out"},
      {"simulate models/pipeline.lts --random 500 --save", "out"},
      {"assume models/relay.lts --component SENDER -o", "out.dot"}};
  for (const char* name : {"out.aut", "out.lts", "out.dot", "out.pml"}) {
    writers.emplace_back("compose models/pipeline.lts -D N=3 -o", name);
  }
  if (has_command("osek")) {
    for (const char* option : {"--html", "--sarif", "-o"}) {
      writers.emplace_back(std::string("osek models/osek/throttle/app.oil ") + option, "out");
    }
    writers.emplace_back("paths models/c/magnitude.c --html", "out");
  }
  for (const auto& [start, name] : writers) {
    const Scratch scratch;
    const std::string file = scratch.write(name, "old");
    expect_fault(fmt::format("{} {} >/dev/null", start, file), 2, "cannot write: File too large", "ulimit -f 1 &&");
    EXPECT_EQ(read_text(file), "old") << start;
    EXPECT_EQ(files_in(scratch), 1) << start;
  }
}

TEST(Faults, ADrawingThatIsCutShortIsNotWritten) {
  const Scratch scratch;
  expect_fault(writing_to(scratch, "compose models/input_output.lts -o OUT.svg"), 2, "dot failed", "ulimit -f 2 &&");
  EXPECT_EQ(files_in(scratch), 0);
}

TEST(Faults, TheLongestFileNameCanBeWritten) {
  const Scratch scratch;
  expect_fault("compose models/input_output.lts -o " + scratch.path(std::string(251, 'x') + ".aut"), 0, "states");
}

TEST(Faults, AwkwardLabelsAndPathsStayTextInEveryOutput) {
  const Scratch scratch;
  const std::string label = R"(say "a b" </script><i>&amp; \n */ 'c', d)", name = R"(a "b" <i> & #c)";
  const auto word = [&](const std::string& ending) { return fmt::format(" '{}{}' ", scratch.path(name), ending); };
  const auto file = [&](const std::string& ending) { return read_text(scratch.path(name + ending)); };
  const auto write_model = [&](int target) {
    static_cast<void>(scratch.write(name + ".aut", fmt::format("des (0,1,1)\n(0,\"{}\",{})\n", label, target)));
  };

  write_model(-1);
  const auto found =
      run_proviso(fmt::format("check{}--json --html{}--sarif{}", word(".aut"), word(".html"), word(".sarif")));
  const auto check = nlohmann::json::parse(found.out)["checks"][0];
  EXPECT_EQ(check["name"], name);
  EXPECT_EQ(check["trace"][0], label);
  EXPECT_EQ(file(".html").find("<i>"), std::string::npos);
  const auto place = nlohmann::json::parse(file(".sarif"))["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
  EXPECT_EQ(place["artifactLocation"]["uri"].get<std::string>().find_first_of(" \"<>#"), std::string::npos);
  expect_fault(fmt::format("simulate{}--replay {}", word(".aut"), scratch.write("found", found.out)), 1, label);

  for (const char* ending : {".2.aut", ".lts"}) {
    expect_fault(fmt::format("compose{}-o{}", word(".aut"), word(ending)), 0, name);
    expect_fault("check" + word(ending), 1, label);
  }
  expect_fault(fmt::format("compose{}-o{}", word(".aut"), word(".svg")), 0, name);
  EXPECT_EQ(file(".svg").find("<i>"), std::string::npos);
  expect_fault(fmt::format("compose{}-o{}", word(".aut"), word(".pml")), 0, name);
  EXPECT_EQ(file(".pml").find("*/ 'c'"), std::string::npos);

  write_model(0);
  const std::string model = fmt::format("{}--property{}", word(".aut"), word(".aut"));
  expect_fault(fmt::format("check{}--proof{}", model, word(".proof")), 0, "holds");
  expect_fault(fmt::format("recheck{}{}", word(".proof"), model), 0, "proves");
}

TEST(Faults, AwkwardSourcesStayTextInTheOutputsForC) {
  if (!has_command("osek")) GTEST_SKIP() << "built without Clang";
  const Scratch scratch;
  const std::string name = R"(a "b" <i> \n & é)";
  const auto word = [&](const std::string& ending) { return fmt::format(" '{}{}' ", scratch.path(name), ending); };
  const auto file = [&](const std::string& ending) { return read_text(scratch.path(name + ending)); };
  static_cast<void>(scratch.write(name + ".oil", one_task));
  static_cast<void>(scratch.write(name + ".c", R"(int größe(int ä) {
    if (ä == '"' || ä == sizeof "</script><i>\\") return 1; return 0; })"));
  const std::string task = scratch.write("task.c", R"(#include <assert.h>
    #include "os.h"
    int in(void), größe(int);
    TASK(T) { assert(!größe(in())); TerminateTask(); })");

  const auto paths = run_proviso(fmt::format("paths{}-f größe --json -o{}--html{}--dump-queries{}", word(".c"),
                                             word(".svg"), word(".html"), word(".queries")));
  EXPECT_EQ(nlohmann::json::parse(paths.out)["file"], scratch.path(name + ".c"));
  EXPECT_NE(file(".svg").find("&lt;/script&gt;&lt;i&gt;\\\\&quot;"), std::string::npos);
  EXPECT_EQ(file(".html").find("<i>"), std::string::npos);
  expect_fault(fmt::format("solve '{}.queries'/*.smt2", scratch.path(name)), 0, "sat");

  const auto osek = run_proviso(fmt::format("osek{}{}{} --json --html{}--sarif{}-o{}", word(".oil"), word(".c"), task,
                                            word(".html"), word(".sarif"), word(".lts")));
  EXPECT_EQ(nlohmann::json::parse(osek.out)["verdict"], "violated");
  EXPECT_EQ(file(".html").find("<i>"), std::string::npos);
  EXPECT_NE(file(".sarif").find("a%20%22b%22%20%3Ci%3E%20%5Cn%20%26%20%C3%A9.c"), std::string::npos);
  expect_fault("compose" + word(".lts"), 0, "states");
}

TEST(Faults, AFileNameMayBeginWithADash) {
  const Scratch scratch;
  const std::string inside = fmt::format("cd {} &&", scratch.path(""));
  static_cast<void>(scratch.write("-m.lts", "P = (a -> P)."));
  expect_fault("compose -o -m.aut -- -m.lts", 0, "1 state", inside);
  static_cast<void>(scratch.write("-x.c", "int f(int x) { return x; }"));
  if (has_command("paths")) expect_fault("paths -- -x.c", 0, "-x.c:1", inside);
}

TEST(Faults, AFileNameCannotEndTheCommentThatSolvePrints) {
  const Scratch scratch;
  const std::string script = scratch.write("a\nunsat", "(check-sat)");
  EXPECT_EQ(run_proviso(fmt::format("solve '{0}' '{0}'", script)).out.find("\nunsat"), std::string::npos);
}

/// Sends the signal once the program has its handlers, which the kernel shows in a mask, and again if it is stuck.
std::string interrupter(const Scratch& scratch, int signal) {
  return "bash " + scratch.write("interrupt", fmt::format(R"(
    (while mask=$(sed -n 's/^SigCgt:\s*//p' /proc/$$/status); do
       [[ $(</proc/$$/comm) == proviso* ]] && ((0x$mask >> 14 & 1 && ticks++ % 1000 == 5)) && kill -{} $$
       sleep 0.02
     done) 2>/dev/null &
    exec "$@")",
                                                          signal));
}

TEST(Faults, AnInterruptEndsEveryLongCommandWithoutAVerdictOrAFile) {
  const Scratch scripts;
  const std::string cubes = scripts.write("cubes.smt2", three_cubes);
  const std::string endless = " models/filter_lock.lts -D N=7 ";
  for (const std::string& start : {"check" + endless + "--proof OUT", "compose" + endless + "--minimise -o OUT.aut",
                                   "assume" + endless + "-o OUT.lts", "savings" + endless + "--html OUT",
                                   "simulate" + endless + "--random 1000000000 --save OUT", "solve " + cubes}) {
    const Scratch scratch;
    expect_fault(writing_to(scratch, start), 3, "interrupted", interrupter(scripts, SIGINT));
    EXPECT_EQ(files_in(scratch), 0) << start;
  }
  expect_fault("check" + endless, 3, "interrupted", interrupter(scripts, SIGTERM));
}

TEST(Faults, AnInterruptEndsAWaitForInputOrForAReader) {
  const Scratch scripts;
  const std::string pipe = scripts.path("p"), interrupt = interrupter(scripts, SIGINT);
  const std::string open = fmt::format("rm -f {0} && mkfifo {0} && exec 3<>{0};", pipe);
  for (const char* arguments : {"compose - <&3", "simulate models/relay.lts <&3", "recheck - models/relay.lts <&3"}) {
    expect_fault(arguments, 3, "interrupted", open + interrupt);
  }
  const std::string fill = fmt::format("dd if=/dev/zero of={} bs=4096 oflag=nonblock 2>/dev/null;", pipe);
  expect_fault("compose models/input_output.lts >&3", 3, "interrupted", open + fill + interrupt);
}

TEST(Faults, AnInterruptedCommandForCWritesWhatItKnowsWhole) {
  if (!has_command("osek")) GTEST_SKIP() << "built without Clang";
  const Scratch inputs;
  // To find the way into the failure is to factor a number of 62 bits.
  const std::string code = inputs.write("factor.c", R"(#include <assert.h>
    #include "os.h"
    unsigned in(void);
    TASK(T) { unsigned long long a = in(), b = in(); assert(a * b != 2147483629ULL * 1518500213); TerminateTask(); })");
  const std::string branches = inputs.write(
      "branches.c", "int in(void); int f(void) { int n = 0;" + repeated("if (in()) ++n;", 60) + "return n; }");
  std::mt19937 random(1);
  std::string noise = "x,y\n";
  for (int row = 0; row < 5000; ++row) noise += fmt::format("{},{}\n", random(), random());
  const std::vector<std::pair<std::string, std::string>> runs{
      {fmt::format("osek {} {} --html OUT", inputs.write("app.oil", one_task), code), "</html>\n"},
      {fmt::format("paths {} --max-paths 1000000000 --html OUT", branches), "</html>\n"},
      {fmt::format("synth {} -o OUT", inputs.write("noise.csv", noise)), "}\n"}};
  for (const auto& [start, ending] : runs) {
    const Scratch scratch;
    expect_fault(writing_to(scratch, start), 3, "interrupted", interrupter(inputs, SIGINT));
    // An interrupt that comes while the input is still being read leaves nothing to report.
    if (files_in(scratch) == 0) continue;
    EXPECT_EQ(files_in(scratch), 1) << start;
    EXPECT_TRUE(read_text(scratch.path("out")).ends_with(ending)) << start;
  }
}

TEST(Faults, AnInterruptedTrainingLeavesACheckpointAndNoPolicy) {
  if (run_proviso("train unread").err.contains("PROVISO_TORCH")) GTEST_SKIP() << "built without libtorch";
  const Scratch formulas, scratch;
  static_cast<void>(formulas.write("cubes.smt2", three_cubes));
  const std::string train = writing_to(scratch, "train --episodes 1000000000 -o OUT " + formulas.path(""));
  expect_fault(train, 3, "add --resume", interrupter(formulas, SIGINT));
  EXPECT_FALSE(std::filesystem::exists(scratch.path("out")));
  EXPECT_EQ(files_in(scratch), 2);
  // The cap leaves out what libtorch maps and never uses, which is more than this.
  expect_fault(train + " --resume --timeout 0 --memory 200M", 3, "the time limit was reached after");
}

#ifndef PROVISO_SANITIZED
TEST(Faults, NoRoomForZ3IsAStop) {
  const Scratch scratch;
  for (const std::string& start : {std::string("check models/tank.lts"), std::string("savings models/tank.lts"),
                                   "solve " + scratch.write("cubes.smt2", three_cubes)}) {
    expect_fault(start + " --memory 8M", 3, "the memory limit was reached");
  }
}

TEST(Faults, TheCapOnMemorySparesGraphviz) {
  const Scratch scratch;
  expect_fault(writing_to(scratch, "compose models/input_output.lts --memory 8M -o OUT.svg"), 0, "states");
}
#endif

TEST(Faults, ALackOfMemoryThatNothingCanCatchIsAStop) {
  const auto run_out = [] {
    cli::catch_fatal_lack_of_memory();
    std::thread([] { throw std::bad_alloc(); }).join();
  };
  EXPECT_EXIT(run_out(), ::testing::ExitedWithCode(3), "the memory limit was reached");
}

TEST(Faults, ALimitThatMakesNoSenseIsRefused) {
  expect_fault("check models/relay.lts --timeout nan", 2, "nan is not a number");
  expect_fault("check models/relay.lts --memory 500", 2, "give a unit");
}

TEST(Faults, EachLimitOfSizeIsRefusedInLittleMemory) {
  const Scratch scratch;
  const auto expect_refusal = [&](const std::string& text, const std::string& part) {
    expect_fault("compose --memory 200M --timeout 60 " + scratch.write("big.lts", text), 2, part);
  };
  expect_refusal("P = " + repeated("(a -> ", 5000) + "P" + repeated(")", 5000) + ".", "1000");
  expect_refusal("const N = " + repeated("1 + ", 5000) + "1", "1000");
  expect_refusal("P = STOP. assert A = " + repeated("!", 5000) + "a", "1000");
  expect_refusal("P = STOP. ||R(N=0) = (P || R(N+1)).", "4000");
  expect_refusal("P = (a[0..2000000000] -> P).", "20000000");
  expect_refusal("des (0, 0, 5000000000)", "4 billion");
  std::filesystem::resize_file(scratch.path("big.lts"), 3ULL << 30U);
  expect_fault("compose --memory 200M " + scratch.path("big.lts"), 2, "2 GiB");
  expect_refusal("P = (a[0..9999][0..9999] -> P).", "20000000");
#ifndef PROVISO_SANITIZED  // These limits are met only by building up to them, so the cap on memory comes first.
  for (const char* text :
       {"P = (a[0..9999] -> b[0..9999] -> P).", "P = STOP. ||S = (forall [i:0..2000][j:0..2000] P)."}) {
    expect_fault("compose --memory 50M " + scratch.write("big.lts", text), 3, "the memory limit was reached");
  }
#endif
}

}  // namespace
}  // namespace proviso::testing
