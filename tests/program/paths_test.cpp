#include "program/paths/paths.hpp"

#include <random>
#include <set>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "program/analysis/tables.hpp"
#include "tests/program/run_c.hpp"
#include "tests/support/naive.hpp"

namespace proviso::testing {
namespace {

using program::Feasibility;
using Texts = std::vector<std::string>;

struct Explored {
  program::Program program;
  program::PathReport report;

  explicit Explored(const std::string& text, const program::PathOptions& options = {})
      : program(program::Sources({.generated = {{"test.c", text}}}).link({.entries = {"f"}, .is_open = true})) {
    solver::Queries queries;
    lts::Budget budget;
    report = find_paths(program, options, queries, budget);
  }

  [[nodiscard]] Texts texts(const std::vector<program::StatementId>& ids) const {
    Texts all(ids.size());
    std::ranges::transform(ids, all.begin(), [&](auto id) { return program.threads[0].statements()[id].text; });
    return all;
  }

  /// Feasible, infeasible, unknown, cut off.
  [[nodiscard]] std::array<std::uint64_t, 4> counts() const {
    using enum Feasibility;
    return {report.count(Feasible), report.count(Infeasible), report.count(Unknown), report.cut_off()};
  }

  [[nodiscard]] Texts dead(bool is_proved) const {
    std::vector<program::StatementId> ids;
    for (const program::DeadBranch& branch : report.dead_branches) {
      if (branch.is_proved == is_proved) ids.push_back(branch.statement);
    }
    return texts(ids);
  }
};
using Counts = std::array<std::uint64_t, 4>;

TEST(Paths, NameTheConditionsThatClash) {
  const Explored found(
      "int f(int x, int y) { int r = 0; if (x >= 0) r = x; if (y) r++; if (x < 0) r = -x; return r; }");
  EXPECT_EQ(found.counts(), (Counts{4, 4, 0, 0}));
  EXPECT_EQ(found.texts(found.report.paths.front().clash), (Texts{"x >= 0", "x < 0"}));
  EXPECT_TRUE(found.report.dead_branches.empty());
}

TEST(Paths, AnInfeasiblePrefixCostsOneQuery) {
  std::string text = "void f(int x, int* y) { if (x > 0) { if (x < 0) {";
  for (int i = 0; i < 40; ++i) text += fmt::format("if (y[{}]) x++;", i);
  const Explored found(text + "} } }");
  EXPECT_EQ(found.counts(), (Counts{2, std::uint64_t{1} << 40, 0, 0}));
  EXPECT_EQ(found.report.queries, 2U);
  EXPECT_EQ(found.dead(true), Texts{"x < 0"});
}

TEST(Paths, UnrollLoopsToTheBound) {
  const std::string text = "int f(int n) { int i = 0; while (i < n) i++; if (i == 5) return 1; return 0; }";
  const Explored few(text, {.unroll = 2}), more(text, {.unroll = 5});
  EXPECT_EQ(few.counts(), (Counts{3, 3, 0, 1}));
  EXPECT_EQ(few.dead(false), Texts{"i == 5"});
  EXPECT_EQ(more.counts(), (Counts{6, 6, 0, 1}));
  EXPECT_TRUE(more.report.dead_branches.empty());
  EXPECT_EQ(
      Explored("void f(void) { for (int i = 0; i < 2; i++) for (int j = 0; j < 2; j++); }", {.unroll = 2}).counts(),
      (Counts{1, 12, 0, 0}));
  EXPECT_EQ(Explored("int g; void f(void) { for (;;) g++; }").counts(), (Counts{0, 0, 0, 1}));
}

TEST(Paths, CountedLoopsDoNotUseUpTheLimit) {
  const std::string text = "int f(int* a) { int n = 0; for (int i = 0; i < 3; i++) if (a[i]) n++; return n; }";
  const Explored all(text), few(text, {.most_paths = 8});
  EXPECT_EQ(all.report.unlisted, 0U);
  EXPECT_EQ(few.report.stop, "");
  EXPECT_EQ(few.report.paths.size(), 8U);
  EXPECT_EQ(few.report.unlisted, 23U);
  EXPECT_EQ(few.counts(), all.counts());
}

TEST(Paths, BranchesOfTheFrontEndAreNoDecisions) {
  const Explored found(
      "#include <string.h>\nint a, b; int f(unsigned i) { int* all[] = {&a, &b}; char s[4] = \"abc\"; a = b = 0;"
      "*all[i & 1] = 1; s[i & 3] = 0; if (b == 1) if (strlen(s) == 2) return 1; return 0; }");
  EXPECT_EQ(found.counts(), (Counts{2, 1, 0, 0}));
  EXPECT_EQ(found.dead(true), Texts{"strlen(s) == 2"});
}

TEST(Paths, BoundTheLoopsOfTheLibrary) {
  EXPECT_EQ(Explored("int f(char* s) { if (strlen(s) > 2) return 1; return 0; }").counts(), (Counts{2, 0, 0, 1}));
}

TEST(Paths, LookUpLargeTablesAndManyPointers) {
  std::string numbers, names;
  for (int i = 0; i < 150; ++i) {
    numbers += i % 7 == 0 ? "0," : fmt::format("{},", 1000 + i);
    names += fmt::format("\"{:03}\",", i);
  }
  const Explored found(
      fmt::format("const int n[200] = {{{}}}; const char* const s[] = {{{}}}; int f(unsigned i, unsigned k) {{"
                  "if (n[i] == 1131) {{ if (s[k][0] == '1' && s[k][1] == '4' && s[k][2] == '2') return 1; }}"
                  "else if (n[i] == 1007 || (n[i] != 0 && i > 149)) return 2; return 0; }}",
                  numbers, names));
  using Inputs = std::vector<std::pair<std::string, program::Integer>>;
  EXPECT_TRUE(found.report.paths.front().inputs == (Inputs{{"i", 131}, {"k", 142}}));
  EXPECT_EQ(found.dead(true), (Texts{"n[i] == 1007", "i > 149"}));
}

TEST(Paths, TreesOfCasesAgreeWithPlainLookUps) {
  using lts::guarded::Op;
  using program::Expr;
  constexpr program::Type byte{8, false};
  for (unsigned seed = 0; seed < trials(20); ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](unsigned bound) { return Expr::constant(byte, random() % bound); };
    Expr table = Expr::constant({8, false, 8}, 3);
    for (int i = 0; i < 60; ++i) table = Expr::make(Op::Store, {table, below(70), below(6)});
    const Expr index = Expr::variable(0, byte, {random() % 20, 40 + random() % 40}), added = below(256);
    const Expr wanted = Expr::make(Op::Add, {below(6), added});
    const Expr sum = cast(lts::guarded::int32, Expr::make(Op::Add, {program::selected(table, index), added}));
    const Expr by_cases = program::equal_by_cases(sum, wanted.value());
    for (program::Integer i = index.range().low; i <= index.range().high; ++i) {
      const Expr at = Expr::constant(byte, i),
                 plain = Expr::make(Op::Add, {Expr::make(Op::Select, {table, at}), added});
      EXPECT_EQ(evaluate(by_cases, {&at, 1}).is_true(), equal(plain, wanted).is_true()) << seed;
    }
  }
}

TEST(Paths, GuessInputsForALongComputation) {
  std::string text = "int f(int x, int y) {";
  for (int i = 0; i < 600; ++i) text += "x = x * 3 + y;";
  const Explored found(text + "if (x > 0) return 1; return 0; }");
  EXPECT_EQ(found.counts(), (Counts{2, 0, 0, 0}));
  EXPECT_EQ(found.report.queries, 0U);
}

TEST(Paths, ListTheShortPathsOfAFunctionThatAlsoHasOverlongOnes) {
  std::string text = "int f(int x) {";
  for (int i = 0; i < 2100; ++i) text += fmt::format("if (x == {0}) return {0};", i);
  const Explored found(text + "return 0; }", {.most_paths = 3});
  EXPECT_EQ(found.report.total, 2101U);
  EXPECT_EQ(found.report.paths.size(), 3U);
}

TEST(Paths, KnowUndefinedConstantsAndLocalsThatAreGone) {
  EXPECT_EQ(Explored("extern const int k; int f(void) { if (k > 0) if (k < 0) return 1; return 0; }").dead(true),
            Texts{"k < 0"});
  const Explored found("int* p; int f(int n) { { int x = 1; p = &x; } if (n) return *p; return 0; }");
  EXPECT_EQ(found.counts(), (Counts{1, 1, 0, 0}));
}

TEST(Paths, GiveInputsOfEveryKind) {
  const Explored found(
      "struct S { int a, b; }; int g[4], in(void); int f(struct S* s, _Bool k) {"
      "if (s && k && s->b == 5 && g[2] == 6 && in() == 7 && in() == 8) return s->b + g[2]; return 0; }");
  const program::Path& path = found.report.paths.front();
  const std::map<std::string, program::Integer> expected{{"k", 1},    {"s != NULL", 1}, {"s[0].b", 5},
                                                         {"g[2]", 6}, {"in()", 7},      {"in()#2", 8}};
  EXPECT_TRUE(std::map(path.inputs.begin(), path.inputs.end()) == expected);
  EXPECT_TRUE(path.result == 11);
}

TEST(Paths, ClaimNothingOfWhatIsNotModelled) {
  EXPECT_EQ(Explored("int f(float x) { if (x > 1) if (x < 0) return 1; return 0; }").counts(), (Counts{0, 0, 3, 0}));
  const Explored found("int f(int n) { if (n > 5) return f(n - 1); if (n == 9) return 1; return 0; }");
  EXPECT_EQ(found.counts(), (Counts{1, 1, 1, 0}));
  EXPECT_EQ(found.dead(false), Texts{"n == 9"});
}

TEST(Paths, AgreeWithTryingEveryInput) {
  for (unsigned seed = 0; seed < trials(20); ++seed) {
    std::mt19937 random(seed);
    const auto pick = [&](std::initializer_list<const char*> choices) {
      return choices.begin()[random() % choices.size()];
    };
    const auto term = [&] { return pick({"x", "y", "z", "*p", "t[y & 3]", "3", "(x ^ y)", "(z - x)", "h(y)"}); };
    std::string text =
        "int h(int v) { if (v > 2) return v - 4; return v; }\n"
        "void f(int x, int y) { int z = 1, t[4] = {0, 5}, *both[] = {&x, &z}, *p = both[y & 1];\n";
    for (int i = 0; i < 3; ++i) {
      for (const char* word : {pick({"if (", "if (", "while ("}), term(), pick({"<", "==", ">="}), term(), ") ",
                               pick({"x", "z", "*p", "t[x & 3]"}), pick({"+=", "=", "-="}), term(), ";\n"}) {
        text += word;
      }
    }
    const Explored found(text + "}", {.unroll = 1, .most_paths = 100'000, .ranges = {{"x", {-4, 4}}, {"y", {0, 5}}}});
    const program::Thread& thread = found.program.threads.front();

    std::set<std::vector<program::StatementId>> seen, feasible;
    for (int input = 0; input < 9 * 6; ++input) {
      program::Memory memory(found.program.variables);
      memory.set(thread.parameters[0], input % 9 - 4);
      memory.set(thread.parameters[1], input / 9);
      std::vector<program::StatementId> decisions;
      std::set<program::LocationId> gone_round;
      for (program::LocationId at = 0; true;) {
        if (at == thread.exit()) seen.insert(decisions);
        if (at == thread.exit()) break;
        const auto& step =
            *std::ranges::find_if(thread.from(at), [&](const auto& arm) { return memory.holds(arm.condition); });
        if (step.kind == program::Statement::Kind::Assign) memory.assign(step.variable, step.value);
        if (step.kind == program::Statement::Kind::Branch && !step.text.empty())
          decisions.push_back(thread.id_of(step));
        if (step.target <= at && !gone_round.insert(step.target).second) break;
        at = step.target;
      }
    }
    for (const program::Path& path : found.report.paths) {
      if (path.verdict == Feasibility::Feasible && !path.is_cut_off) feasible.insert(path.route.decisions);
      EXPECT_TRUE(path.verdict != Feasibility::Infeasible || path.extensions.size() == path.count);
    }
    EXPECT_EQ(feasible, seen) << text;
    EXPECT_EQ(found.counts()[0] + found.counts()[1], found.report.total) << text;
  }
}

}  // namespace
}  // namespace proviso::testing
