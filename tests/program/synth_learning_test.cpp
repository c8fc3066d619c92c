#include <algorithm>
#include <bit>
#include <functional>
#include <random>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "program/synth/c_text.hpp"
#include "program/synth/proof.hpp"
#include "tests/support/files.hpp"

namespace proviso::program::synth {
namespace {

using Truth = std::function<Value(Value, Value)>;

/// The first input is below `xs`, and the second below `ys`.
Log log_of(const Truth& truth, Value xs, Value ys, unsigned seed = 1, std::size_t rows = 1000) {
  std::mt19937_64 random(seed);
  std::string text = "x,y,result\n";
  for (std::size_t row = 0; row < rows; ++row) {
    const Value x = random() % xs, y = random() % ys;
    text += fmt::format("{},{},{}\n", x, y, truth(x, y));
  }
  return read_log({"log.csv", text});
}

Model model_of(const Log& log, const Goal& goal = {}) {
  lts::Budget budget;
  return synthesise(log, goal, budget);
}

std::string refusal_of(const std::string& text) {
  try {
    std::ignore = read_log({"log.csv", text});
  } catch (const lts::InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(SynthLog, ReadsTablesAsPeopleSaveThem) {
  for (const char* text :
       {"a,b,out\n1,-20,3000\n4,5,6\n", "a;b;out\r\n1;-20;3000\r\n\r\n4;5;6", "a\tb\tout\r1\t-20\t3000\r4\t5\t6\r",
        "Bench 3,,\nExported on 2024-01-02\n,,\na,b,out\n1,-20,3000\n# paused\n4,5,6\n,,\n",
        "\"a\",\"b\",\"out\"\n\"1\",\"-20\",\"3,000\"\n4,5,6\n",
        "sep=;\na;b;out;\n1,0;\u221220;3 000;\n+4;0x5;0b110;\n", ",a,b,out\n0,1,-20,3000\n1,4,5,6\n",
        "a  b  out\n1 -20 3.000E+03\n4   5 6.0\n", "a,b,out\n[V],[A],[W]\n1,-20,3000\na,b,out\n4,5,6\n",
        "a | b | out\ntrue | -20 | 3000\n4 | 5 | 6\n"}) {
    const Log log = read_log({"log.csv", text});
    EXPECT_EQ(log.names, (std::vector<std::string>{"a", "b", "out"})) << text;
    EXPECT_EQ(log.rows.inputs, (std::vector<Column>{{1, 4}, {-20, 5}})) << text;
    EXPECT_EQ(log.rows.output, (Column{3000, 6})) << text;
  }
  EXPECT_EQ(read_log({"log.csv", "x,y,Remarks\n1,2,checked\n3,4,\n"}).rows.output, (Column{2, 4}));
  const Log bare = read_log({"log.csv", "1,4000000000\n\n2,7\n"});
  EXPECT_EQ(bare.lines, (std::vector<std::uint32_t>{1, 3}));
  EXPECT_EQ(type_name(bare.signature.result), "uint32_t");
  const Log chosen =
      read_log({"log.csv", "time,out,In\n10:00:01,2,1\n10:00:02,4,2\n"}, std::vector<std::string>{"in", "2"});
  EXPECT_EQ(chosen.rows.output, (Column{2, 4}));
}

TEST(SynthLog, NamesWhatItCannotRead) {
  for (const auto& [text, expected] : std::vector<std::pair<std::string, std::string>>{
           {"", "no row of numbers"},
           {"a,b\n", "no row of numbers"},
           {"a,b\n1,2\n3,1.5\n", "log.csv:3:3: error: '1.5' in column 'b'"},
           {"a;b\n1;1.000\n", "'1.000' in column 'b' is not plainly"},
           {"a,b\n1,1.2E+10\n", "'1.2E+10'"},
           {"a,b\n1,2\n3\n4,5\n", "log.csv:3:1: error: this row has no value in column 'b'"},
           {"a,b,c\n1,2,\n3,4,\n", "log.csv:2:1: error: this row has no value in column 'c'"},
           {"a,b\n1,\n3,\n", "log.csv:2:1: error: this row has no value in column 'b'"},
           {"a;b\n1\n3\n", "log.csv:2:1: error: this row has no value in column 'b'"},
           {"a,b\n1,2\n3,4,5\n6,7\n", "3 cells"},
           {"a,b\nx,2\n3,4\n", "'x' in column 'a'"},
           {"a,b\n1,99999999999999999999\n", "at most 64 bits"},
           {"a,b\n1,-1\n2,18446744073709551615\n", "no type of 64 bits"}}) {
    EXPECT_NE(refusal_of(text).find(expected), std::string::npos) << refusal_of(text);
  }
}

TEST(SynthLearning, FindsSmallFunctionsOfEachKind) {
  struct Case {
    Truth truth;
    Value xs, ys;
    std::size_t size;
  };
  const std::vector<Case> cases{
      {[](Value x, Value y) { return std::clamp<Value>(x - y, -77, 130); }, 500, 500, 7},
      {[](Value x, Value) { return (x * 5000 + 511) / 1023; }, 1024, 1, 7},
      {[](Value x, Value y) { return (3 * x + 10 * y + 6) / 13; }, 4096, 4096, 11},
      {[](Value x, Value y) { return x * 60 / (y + 1); }, 1000, 1000, 7},
      {[](Value x, Value) { return (x * 1103515245 + 12345) & 0x7FFFFFFF; }, Value{1} << 31, 1, 7},
      {[](Value x, Value) { return (x == 0 ? 0 : 250000 / x) - 3; }, 30000, 1, 5},
      {[](Value x, Value) { return (x >> 4) * 10 + (x & 15); }, 256, 1, 9},
      {[](Value x, Value) { return std::popcount(static_cast<unsigned>(x & 0x5A5A)) % 2; }, 65536, 1, 6},
      {[](Value x, Value y) { return x & ~(1 << y); }, 256, 8, 6},
      {[](Value x, Value y) { return y == 2 ? x * 3 : 100 - x; }, 1024, 4, 10},
      {[](Value x, Value) { return std::array{9, 4, 77, 1, 30, 52, 8, 61}[x >> 5]; }, 256, 1, 12},
  };
  for (const Case& test : cases) {
    const Model model = model_of(log_of(test.truth, test.xs, test.ys));
    const std::string text = to_words(model.function, std::vector<std::string>{"x", "y"});
    EXPECT_EQ(model.passed, 200U) << text;
    EXPECT_LE(model.size(), test.size) << text;
    EXPECT_EQ(error_count(model.function, log_of(test.truth, test.xs, test.ys, 2).rows), 0U) << text;
  }
}

TEST(SynthLearning, AccuracyComesFromRowsThatWereNotFitted) {
  std::mt19937 noise(3);
  const Model model =
      model_of(log_of([&](Value, Value) { return noise(); }, Value{1} << 30, 1, 1, 20), {.accuracy = 0.99});
  EXPECT_EQ(model.tested, 4U);
  EXPECT_EQ(model.passed, 0U);
}

TEST(SynthLearning, KeepsToItsLimits) {
  const Log log = log_of([](Value x, Value) { return x < 30 ? 500 : std::min<Value>(x * 2, 1200); }, 1000, 1, 1, 200);
  const Model small = model_of(log, {.max_size = 5}), rough = model_of(log, {.accuracy = 0.9});
  EXPECT_LE(small.size(), 5U);
  EXPECT_FALSE(small.reaches_goal);
  EXPECT_GT(small.accuracy(), 0.9);
  EXPECT_TRUE(rough.reaches_goal);
  EXPECT_GT(rough.errors, 0U);
  const Grammar plain(std::vector<std::string>{"+", "if"});
  const Model restricted = model_of(log, {plain});
  EXPECT_TRUE(plain.allows(restricted.function));
  EXPECT_EQ(restricted.errors, 0U);

  const std::atomic<bool> interrupted = true;
  lts::Budget budget({.interrupt = &interrupted});
  const Model stopped = synthesise(log, {}, budget);
  EXPECT_EQ(stopped.stop, "interrupted");
  EXPECT_TRUE(stopped.function.is(1200));
}

TEST(SynthLearning, ModelsARangeWhereEqualInputsDiffer) {
  const std::vector<std::string> names{"x", "y"};
  const Model glitch = model_of(read_log({"log.csv", "1,2\n2,4\n3,6\n4,8\n3,7\n5,10\n6,12\n3,6\n"}));
  EXPECT_EQ(glitch.conflicts, (std::vector<Conflict>{{2, 4}}));
  EXPECT_EQ(glitch.errors, 0U);

  std::mt19937 noise(3);
  const Model band =
      model_of(log_of([&](Value x, Value) { return 3 * x + static_cast<Value>(noise() % 5) - 2; }, 100, 1, 1, 300));
  EXPECT_EQ(to_words(band.bounds->first, names), "x * 3 - 2");
  EXPECT_EQ(to_words(band.bounds->second, names), "x * 3 + 2");
}

struct Proved {
  Model model;
  Equivalence equivalence;
};

Proved against(const std::string& code, Log log) {
  const testing::Scratch scratch;
  solver::Queries queries;
  lts::Budget budget;
  const Reference reference =
      read_reference({.files = {scratch.write("ref.c", "void assume(int);\n" + code)}}, "f", true, queries);
  const auto [model, equivalence] = synthesise(log, reference, {}, queries, budget);
  return {model, equivalence};
}

TEST(SynthReference, CounterexamplesFindWhatTheLogLacks) {
  const Log log = log_of([](Value x, Value) { return x / 2; }, 100, 1, 1, 50);
  const auto [model, equivalence] =
      against("int half(short x, _Bool y) { return x == 31234 ? -1 : y ? 7 : x / 2; }", log);
  EXPECT_TRUE(equivalence.is_proved);
  EXPECT_EQ(equivalence.detail, "all inputs of (int16_t, bool)");
  EXPECT_GT(equivalence.counterexamples, 0U);
  EXPECT_EQ(error_count(model.function, {{{31234, 31235, -9, 5}, {0, 0, 0, 1}}, {-1, 15617, -4, 7}}), 0U);
}

TEST(SynthReference, FindsWhereUnsignedArithmeticWraps) {
  const Log log = log_of([](Value x, Value) { return x * 330 / 4095; }, 4096, 1);
  const auto [model, equivalence] = against("unsigned f(unsigned x, char y) { return x * 330 / 4095; }", log);
  EXPECT_TRUE(equivalence.is_proved);
  EXPECT_EQ(to_words(model.function, std::vector<std::string>{"x", "y"}), "((x * 330) & 0xFFFFFFFF) / 4095");
}

TEST(SynthReference, SaysWhichInputsTheProofLeavesOut) {
  const Log log = log_of([](Value x, Value y) { return x + y; }, 100, 100, 1, 50);
  const auto detail = [&](const std::string& code) { return against(code, log).equivalence.detail; };
  EXPECT_EQ(detail("int f(int x, int y) { return x + y; }"),
            "all inputs of (int32_t, int32_t) but those on which its signed arithmetic overflows");
  const std::string counting = detail(
      "int f(short x, int y) { assume(y >= 0 && y < 100); int s = x; for (int i = 0; i < y; i += 32) s += y - i < 32 ? "
      "y - i : 32; return s; }");
  EXPECT_TRUE(counting.starts_with("all inputs of (int16_t, int32_t) but those that the assumption at")) << counting;
}

TEST(SynthReference, GivesNoProofWithoutGrounds) {
  const Log log = log_of([](Value x, Value) { return x; }, 100, 1, 1, 50);
  for (const auto& [code, reason] : std::vector<std::pair<std::string, std::string>>{
           {"unsigned f(unsigned x, unsigned y) { unsigned n = 0; while (n != x) n++; return n; }",
            "may run more than 256 times"},
           {"int last; int f(int x, int y) { last = x; return x; }", "it changes last"},
           {"int sensor(void); int f(int x, int y) { return x > 5000 && sensor() ? 0 : x; }", "depends on sensor()"}}) {
    const auto [model, equivalence] = against(code, log);
    EXPECT_FALSE(equivalence.is_proved) << code;
    EXPECT_NE(equivalence.detail.find(reason), std::string::npos) << equivalence.detail;
    EXPECT_EQ(model.errors, 0U);
  }
  EXPECT_THROW(against("int f(int x, int y) { return x + 1; }", log), lts::InputError);
  EXPECT_THROW(against("int f(int x) { return x; }", log), lts::InputError);
}

}  // namespace
}  // namespace proviso::program::synth
