#include <algorithm>
#include <csignal>
#include <sstream>

#include <boost/algorithm/string/erase.hpp>
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "tests/support/files.hpp"

namespace proviso::testing {
namespace {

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
    if (line.find("fR fIOUT") != std::string::npos) {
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
    expect_fault(command.example + " --timeout 0.5 >&4", 2, "standard output: error: cannot write: Broken pipe",
                 closed_pipe);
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

TEST(Faults, AWriteThatFailsHalfWayLeavesTheOldFile) {
  for (const char* start :
       {"check models/pipeline.lts -D N=30 --only safety -q --proof", "check models/input_output.lts -q --html",
        "savings models/input_output.lts --html", "check models/pipeline.lts -D BUG=1 --only safety -q --sarif",
        "simulate models/pipeline.lts --random 500 --save"}) {
    const Scratch scratch;
    const std::string file = scratch.write("out", "old");
    expect_fault(fmt::format("{} {} >/dev/null", start, file), 2, "cannot write: File too large", "ulimit -f 1 &&");
    EXPECT_EQ(read_text(file), "old") << start;
    EXPECT_EQ(files_in(scratch), 1) << start;
  }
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

/// Sends the signal once the program has its handlers, which the kernel shows in a mask, and again if it is stuck.
std::string interrupter(const Scratch& scratch, int signal) {
  return "bash " + scratch.write("interrupt", fmt::format(R"(
    (while mask=$(sed -n 's/^SigCgt:\s*//p' /proc/$$/status); do
       [[ $(</proc/$$/comm) == proviso ]] && ((0x$mask >> 14 & 1 && ticks++ % 1000 == 5)) && kill -{} $$
       sleep 0.02
     done) 2>/dev/null &
    exec "$@")",
                                                          signal));
}

TEST(Faults, AnInterruptEndsEveryLongCommandWithoutAVerdictOrAFile) {
  const Scratch scripts;
  const std::string cubes = scripts.write("cubes.smt2",
                                          "(declare-const x Int) (declare-const y Int) (declare-const z Int)"
                                          "(assert (= (+ (* x x x) (* y y y) (* z z z)) 114)) (check-sat)");
  const std::string endless = " models/filter_lock.lts -D N=7 ";
  for (const std::string& start : {"check" + endless + "--proof OUT", "compose" + endless + "--minimise -o OUT.aut",
                                   "assume" + endless + "-o OUT.lts", "savings" + endless + "--html OUT",
                                   "simulate" + endless + "--random 1000000000 --save OUT", "solve " + cubes}) {
    const Scratch scratch;
    std::string arguments = start;
    if (const std::size_t out = start.find(" OUT"); out != std::string::npos)
      arguments.replace(out + 1, 3, scratch.path("out"));
    expect_fault(arguments, 3, "interrupted", interrupter(scripts, SIGINT));
    EXPECT_EQ(files_in(scratch), 0) << start;
  }
  expect_fault("check" + endless, 3, "interrupted", interrupter(scripts, SIGTERM));
  // Waiting for input that never comes.
  expect_fault("compose - <&3", 3, "interrupted",
               fmt::format("mkfifo {0} && exec 3<>{0} && {1}", scripts.path("p"), interrupter(scripts, SIGINT)));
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
#ifndef PROVISO_SANITIZED  // These limits are met only by building up to them, so the cap on memory comes first.
  for (const char* text : {"P = (a[0..9999][0..9999] -> P).", "P = STOP. ||S = (forall [i:0..2000][j:0..2000] P)."}) {
    expect_fault("compose --memory 50M " + scratch.write("big.lts", text), 3, "the memory limit was reached");
  }
#endif
}

}  // namespace
}  // namespace proviso::testing
