#include <algorithm>
#include <span>
#include <sstream>

#include <gtest/gtest.h>

#include "tests/support/files.hpp"

namespace proviso::testing {
namespace {

/// A line "..." stands for any lines, and a line that ends in "..." for any line that starts like it.
bool output_matches(std::span<const std::string> shown, std::span<const std::string> real) {
  if (shown.empty()) return real.empty();
  const std::string& line = shown.front();
  if (line == "...")
    return output_matches(shown.subspan(1), real) || (!real.empty() && output_matches(shown, real.subspan(1)));
  if (real.empty()) return false;
  const bool is_same =
      line.ends_with("...") ? real.front().starts_with(line.substr(0, line.size() - 3)) : line == real.front();
  return is_same && output_matches(shown.subspan(1), real.subspan(1));
}

std::vector<std::string> split_lines(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// An `fsp` block is saved under the name in its first line. A `console` block holds commands and their output.
TEST(Tutorial, ItsCommandsPrintWhatItShows) {
  const Scratch scratch;
  const std::string prompt = "$ ./run ";
  const std::vector<std::string> lines = split_lines(read_text(source_path("docs/tutorial.md")));
  int commands = 0;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    const auto end = std::find_if(line + 1, lines.end(),
                                  [](const std::string& next) { return next == "```" || next.starts_with("$ "); });
    if (*line == "```fsp") {
      std::string model;
      std::for_each(line + 1, end, [&](const std::string& next) { model += next + "\n"; });
      static_cast<void>(scratch.write(line[1].substr(3), model));
    } else if (line->starts_with("$ ")) {
      ASSERT_TRUE(line->starts_with(prompt)) << *line;
      const auto run = run_proviso(line->substr(prompt.size()), "cd " + scratch.path("") + " &&");
      EXPECT_EQ(run.err, "") << *line;
      EXPECT_TRUE(output_matches({line + 1, end}, split_lines(run.out))) << *line << "\n" << run.out;
      ++commands;
    }
  }
  EXPECT_GE(commands, 8);
}

}  // namespace
}  // namespace proviso::testing
