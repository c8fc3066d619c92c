#include <cstdlib>
#include <iterator>
#include <sstream>

#include <gtest/gtest.h>

#include "tests/program/random_c.hpp"
#include "tests/program/run_c.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive.hpp"

namespace proviso::testing {
namespace {

#if defined(__aarch64__)
constexpr const char* host_target = "aarch64-linux-gnu";
#else
constexpr const char* host_target = "x86_64-linux-gnu";
#endif

/// As program.hpp promises: a plain read into a Local, or a write that reads nothing else that is Shared.
bool touches_shared_once(const program::Program& program, const program::Statement& step) {
  using lts::guarded::Op;
  const auto is_shared = [&](program::VariableId id) {
    return program.variables[id].storage == program::Storage::Shared;
  };
  const auto shared_reads = std::ranges::count_if(step.reads(), is_shared);
  if (shared_reads == 0)
    return step.kind != program::Statement::Kind::Call || std::ranges::none_of(step.results, is_shared);
  if (shared_reads > 1 || step.kind != program::Statement::Kind::Assign) return false;
  const auto is_unshared = [&](const program::Expr& part) {
    return std::ranges::none_of(variables_of(part), is_shared);
  };
  const program::Expr& value = step.value;
  if (value.op() == Op::Store) return value[0].id() == step.variable && is_unshared(value[1]) && is_unshared(value[2]);
  return program.variables[step.variable].storage == program::Storage::Local &&
         (value.op() == Op::Variable || (value.op() == Op::Select && is_unshared(value[1])));
}

/// With PROVISO_C_SEED, another batch of programs is tried.
TEST(Semantics, AgreesWithCompiledExecutionOnRandomPrograms) {
  const char* stated = std::getenv("PROVISO_C_SEED");
  const unsigned first = stated != nullptr ? std::stoul(stated) : 0, count = trials(30);
  std::string programs = "#include <string.h>\nvoid note(long long);\n", calls;
  std::vector<std::string> entries;
  for (unsigned seed = first; seed < first + count; ++seed) {
    programs += RandomC(seed).program();
    entries.push_back(fmt::format("run{}", seed));
    calls += fmt::format("run{}(); puts(\"\");\n", seed);
  }
  const Scratch scratch;
  const std::string file = scratch.write(
      "batch.c",
      fmt::format("{}#include <stdio.h>\nvoid note(long long n) {{ printf(\"%lld \", n); }}\nint main(void) {{\n{}}}\n",
                  programs, calls));
  const std::string command = fmt::format(
      "'{0}' -x c -w -fwrapv -fno-strict-aliasing '{1}' -o '{1}.run' && '{1}.run' >'{1}.out'", PROVISO_COMPILER, file);
  ASSERT_EQ(std::system(command.c_str()), 0);

  // Every other program gets two threads. That makes its globals Shared, which takes other ways through the front end.
  const program::Sources sources({.generated = {{"batch.c", programs}}, .target = host_target});
  std::istringstream printed(read_text(file + ".out"));
  for (std::size_t i = 0; i < entries.size(); ++i) {
    std::string line;
    std::getline(printed, line);
    std::istringstream numbers(line);
    const std::vector<std::int64_t> expected{std::istream_iterator<std::int64_t>(numbers), {}};
    ASSERT_GE(expected.size(), 25U);
    const program::Program linked = sources.link({std::vector(1 + i % 2, entries[i]), {"note"}});
    for (const program::Statement& step : linked.threads.front().statements()) {
      ASSERT_TRUE(touches_shared_once(linked, step)) << linked.where(step.place);
    }
    const Execution execution = execute(linked, 0, 0x55);
    EXPECT_EQ(execution.ending, "returned") << entries[i];
    EXPECT_EQ(execution.notes, expected) << entries[i];
  }
}

}  // namespace
}  // namespace proviso::testing
