#include <cstdlib>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/files.hpp"

namespace proviso::testing {
namespace {

bool is_installed(const std::string& program) {
  return std::system(fmt::format("command -v {} >/dev/null", program).c_str()) == 0;
}

/// What `interpreter` prints, on either stream, for a file of `text`.
std::string interpreted(const std::string& interpreter, const std::string& text) {
  const Scratch scratch;
  const std::string command =
      fmt::format("{} {} >{} 2>&1", interpreter, scratch.write("in", text), scratch.path("out"));
  const int status = std::system(command.c_str());
  return read_text(scratch.path("out")) + (status == 0 ? "" : "failed");
}

TEST(Reference, TheVersionNamesZ3s) {
  const auto run = run_proviso("--version");
  EXPECT_TRUE(run.out.starts_with("proviso 0.") && run.out.contains(" (Z3 ")) << run.out;
}

TEST(Reference, BashCompletesCommandsOptionsAndChoices) {
  const std::string script = run_proviso("completion bash").out + R"(
    offer() { COMP_WORDS=(proviso "$@") COMP_CWORD=$#; _proviso; echo "${COMPREPLY[*]}"; }
    offer rech
    offer compose --mini
    offer check --engine a
    offer check --only = p
    offer check --html ''
    offer completion '')";
  EXPECT_EQ(interpreted("bash", script), "recheck\n--minimise --minimize\nauto ag\nprogress\n\nbash zsh fish\n");
}

TEST(Reference, FishCompletesChoices) {
  if (!is_installed("fish")) GTEST_SKIP() << "fish is not installed";
  const std::string script = run_proviso("completion fish").out + "complete -C 'proviso check --engine ex' | cut -f 1";
  EXPECT_EQ(interpreted("fish --no-config", script), "explicit\n");
}

TEST(Reference, ZshReadsItsScript) {
  if (!is_installed("zsh")) GTEST_SKIP() << "zsh is not installed";
  const std::string stubs = "compdef() { echo $2 }\n_arguments() { print -rl -- ${(M)@:#--engine*} }\n";
  const std::string call = "eval ${functions[_proviso]/local context state/local state=option}";
  const std::string said = interpreted("zsh -f", stubs + run_proviso("completion zsh").out + "words=(check)\n" + call);
  EXPECT_TRUE(said.starts_with("proviso\n") && said.ends_with(":ENGINE:(auto ag explicit smt)\n")) << said;
}

TEST(Reference, TheManPageHasEveryOptionAndNoMistake) {
  const std::string page = run_proviso("manual").out;
  EXPECT_NE(page.find("\\fB\\-\\-engine\\fR auto|ag|explicit|smt\n"), std::string::npos);
  if (!is_installed("groff")) GTEST_SKIP() << "groff is not installed";
  EXPECT_EQ(interpreted("groff -man -Tutf8 -ww -z", page), "");
}

}  // namespace
}  // namespace proviso::testing
