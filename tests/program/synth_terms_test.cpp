#include <algorithm>
#include <bit>
#include <random>
#include <set>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "program/memory.hpp"
#include "program/sources.hpp"
#include "program/synth/c_text.hpp"
#include "program/synth/enumerator.hpp"
#include "program/synth/formula.hpp"
#include "tests/support/files.hpp"
#include "tests/support/naive.hpp"

namespace proviso::program::synth {
namespace {

/// The definition of each operation, one row at a time and on wider integers.
Value naive_value(const Term& term, const std::vector<Value>& arguments) {
  if (term.is_constant()) return term.value();
  if (term.op() == Op::Variable) return arguments[term.value()];
  const Integer a = naive_value(term[0], arguments);
  if (term.op() == Op::If) return naive_value(term[a != 0 ? 1 : 2], arguments);
  const Integer b = term.operands().size() > 1 ? naive_value(term[1], arguments) : 0;
  Integer ones = 0, length = 0;
  for (int place = 0; place < 64; ++place) {
    ones += a >> place & 1;
    length = (a >> place & 1) != 0 ? place + 1 : length;
  }
  const auto exact = [&]() -> Integer {
    switch (term.op()) {  // clang-format off
      case Op::Add: return a + b;
      case Op::Subtract: return a - b;
      case Op::Multiply: return a * b;
      case Op::Divide: return b == 0 ? 0 : a / b;
      case Op::Remainder: return b == 0 ? a : a % b;
      case Op::And: return a & b;
      case Op::Or: return a | b;
      case Op::Xor: return a ^ b;
      case Op::ShiftLeft: return a * (Integer{1} << (b & 63));
      case Op::ShiftRight: return a >> (b & 63);
      case Op::Min: return std::min(a, b);
      case Op::Max: return std::max(a, b);
      case Op::Less: return a < b;
      case Op::LessEqual: return a <= b;
      case Op::Equal: return a == b;
      case Op::NotEqual: return a != b;
      case Op::Both: return a != 0 && b != 0;
      case Op::Either: return a != 0 || b != 0;
      case Op::SignExtend: return Expr::constant({static_cast<std::uint8_t>(b), true}, a).value();
      case Op::Negate: return -a;
      case Op::Complement: return -a - 1;
      case Op::Abs: return std::max(a, -a);
      case Op::Popcount: return ones;
      case Op::Parity: return ones % 2;
      case Op::BitLength: return length;
      default: return term.entries()[std::clamp<Integer>(a, 0, term.entries().size() - 1)];
    }  // clang-format on
  };
  return static_cast<Value>(exact());
}

/// Mostly at the edges of the types, where overflows are.
Value edgy_value(std::mt19937_64& random, Type type) {
  const Integer edge = Integer{1} << std::array{0, 1, 3, 7, 8, 15, 16, 31, 32, 63}[random() % 10];
  const Integer near = (random() % 3 == 0 ? -edge : edge) + random() % 3 - 1;
  return static_cast<Value>(Expr::constant(type, random() % 4 == 0 ? random() >> random() % 64 : near).value());
}

Term random_term(std::mt19937_64& random, int depth) {
  if (depth == 0 || random() % 8 == 0) {
    return random() % 3 == 0 ? Term(edgy_value(random, {static_cast<std::uint8_t>(8 << random() % 4), true}))
                             : Term::variable(random() % 2);
  }
  const auto op = random() % 8 == 0 ? Op::If : static_cast<Op>(random() % (static_cast<int>(Op::If) + 1));
  std::vector<Term> operands{random_term(random, depth - 1)};
  if (op == Op::Table)
    return Term::table(operands[0], {edgy_value(random, {16, false}), 7, edgy_value(random, {8, true})});
  if (op == Op::Divide && random() % 3 == 0) return (operands[0] & low_mask(32)) / edgy_value(random, {32, false});
  if (op == Op::SignExtend) return Term::make(op, {operands[0], 8 << random() % 3});
  if (op == Op::If && random() % 2 == 0)
    operands[0] = Term::make(Op::Less, {Term::variable(0), edgy_value(random, {16, true})});
  if (op < Op::Negate || op == Op::If) operands.push_back(random_term(random, random() % 2 == 0 ? 0 : depth - 1));
  if (op == Op::If) operands.push_back(random_term(random, depth - 1));
  return Term::make(op, operands);
}

struct Specimen {
  std::string name;
  Term term;
  Signature signature;
  /// With the results that the naive twin gives.
  Examples calls{{{}, {}}};

  [[nodiscard]] std::string code() const {
    return to_c(std::vector{Definition{name, term}}, signature, std::vector<std::string>{"a", "t1"});
  }
};

std::vector<Specimen> random_specimens(unsigned count) {
  std::mt19937_64 random(count);
  const auto any_type = [&] { return Type{static_cast<std::uint8_t>(8 << random() % 4), random() % 2 == 0}; };
  std::vector<Specimen> specimens;
  for (unsigned i = 0; i < count; ++i) {
    Specimen specimen{fmt::format("f{}", i), random_term(random, 1 + i % 4), {{any_type(), any_type()}, any_type()}};
    for (int call = 0; call < 24; ++call) {
      const std::vector arguments{edgy_value(random, specimen.signature.parameters[0]),
                                  edgy_value(random, specimen.signature.parameters[1])};
      specimen.calls.add(
          arguments,
          static_cast<Value>(Expr::constant(specimen.signature.result, naive_value(specimen.term, arguments)).value()));
    }
    specimens.push_back(specimen);
  }
  return specimens;
}

TEST(SynthTerms, ColumnsAndFormulasAgreeWithTheNaiveTwin) {
  for (const Specimen& specimen : random_specimens(testing::trials(600))) {
    const Column values = specimen.term.on(specimen.calls);
    const std::vector<Type>& types = specimen.signature.parameters;
    const std::vector parameters{Expr::variable(0, types[0], types[0].range()),
                                 Expr::variable(1, types[1], types[1].range())};
    const Expr formula = formula_of(specimen.term, parameters, specimen.signature.result);
    for (RowId row = 0; row < values.size(); ++row) {
      const std::vector<Value> arguments = specimen.calls.arguments(row);
      ASSERT_EQ(values[row], naive_value(specimen.term, arguments)) << specimen.code();
      const std::vector given{Expr::constant(types[0], arguments[0]), Expr::constant(types[1], arguments[1])};
      ASSERT_EQ(static_cast<Value>(evaluate(formula, given).value()), specimen.calls.output[row]) << specimen.code();
    }
  }
}

TEST(SynthTerms, PrintedCGivesTheSameWithoutUndefinedBehaviour) {
  const std::vector<Specimen> specimens = random_specimens(testing::trials(500));
  std::string text = "#include <stdio.h>\n", calls;
  for (const Specimen& specimen : specimens) {
    const auto& inputs = specimen.calls.inputs;
    const auto list = [](const Column& column) {
      return fmt::format("{}u", fmt::join(std::vector<std::uint64_t>(column.begin(), column.end()), "u, "));
    };
    text += fmt::format("{0}const uint64_t {1}a[] = {{{2}}}, {1}b[] = {{{3}}};\n", specimen.code(), specimen.name,
                        list(inputs[0]), list(inputs[1]));
    calls += fmt::format("for (int i = 0; i < {1}; i++) printf(\"%lld \", (long long){0}({0}a[i], {0}b[i]));\n",
                         specimen.name, inputs[0].size());
  }
  const testing::Scratch scratch;
  const std::string file = scratch.write("all.c", fmt::format("{}int main(void) {{\n{}}}\n", text, calls));
  const std::string command = fmt::format(
      "'{0}' -x c -std=c99 -w -fsanitize=undefined -fsanitize-undefined-trap-on-error '{1}' -o '{1}.run' && '{1}.run' "
      ">'{1}.out'",
      PROVISO_COMPILER, file);
  ASSERT_EQ(std::system(command.c_str()), 0);
  std::istringstream printed(testing::read_text(file + ".out"));
  for (const Specimen& specimen : specimens) {
    Column results(specimen.calls.size());
    for (Value& result : results) printed >> result;
    ASSERT_EQ(results, specimen.calls.output) << specimen.code();
  }
}

TEST(SynthTerms, PrintedCGivesTheSameWhereIntHas16Bits) {
  const std::vector<Specimen> specimens = random_specimens(testing::trials(400));
  std::string text = "_Static_assert(sizeof(int) == 2, \"\");\n";
  for (const Specimen& specimen : specimens) text += specimen.code();
  const Sources sources({.generated = {{"all.c", text}}, .target = "msp430"});
  for (const Specimen& specimen : specimens) {
    const Program program = sources.link({.entries = {specimen.name}});
    const Thread& thread = program.threads.front();
    for (RowId row = 0; row < specimen.calls.size(); ++row) {
      Memory memory(program.variables);
      for (std::size_t i = 0; i < 2; ++i)
        memory.set(thread.parameters[i], number_of(specimen.calls.inputs[i][row], specimen.signature.parameters[i]));
      for (LocationId at = 0; at != thread.exit();) {
        const auto ways = thread.from(at);
        const auto way =
            std::ranges::find_if(ways, [&](const Statement& next) { return memory.holds(next.condition); });
        ASSERT_NE(way, ways.end()) << specimen.code();
        if (way->kind == Statement::Kind::Assign) memory.assign(way->variable, way->value);
        at = way->target;
      }
      ASSERT_EQ(static_cast<Value>(memory.value(program.variables[*thread.result].read)), specimen.calls.output[row])
          << specimen.code();
    }
  }
}

TEST(SynthTerms, TheEnumeratorKeepsOneTermForEachBehaviour) {
  std::mt19937_64 random(1);
  Examples probes{{{}, {}}};
  while (probes.size() < Enumerator::probe_count)
    probes.add(std::vector{static_cast<Value>(random() % 100) * 2 - 99, static_cast<Value>(random() % 8) + 1}, 0);
  const auto naive_values = [&](const Term& term) {
    Column values(probes.size());
    for (RowId row = 0; row < probes.size(); ++row) values[row] = naive_value(term, probes.arguments(row));
    return values;
  };
  const Grammar grammar;
  const std::vector<Term> leaves{1, Term::variable(0), Term::variable(1)};
  Enumerator enumerator(probes, grammar, leaves);
  lts::Budget budget;
  std::set<Column> behaviours;
  enumerator.run(testing::trials(2000) + 2000, budget, [&](Enumerator::Id id) {
    const Column values = naive_values(enumerator.term(id));
    EXPECT_TRUE(std::ranges::equal(values, enumerator.values(id)));
    EXPECT_TRUE(behaviours.insert(values).second);
    return true;
  });
  for (const Op op :
       {Op::Add, Op::Subtract, Op::Multiply, Op::Divide, Op::Remainder, Op::And, Op::Or, Op::Xor, Op::Min, Op::Max}) {
    for (const Term& a : leaves) {
      for (const Term& b : leaves) {
        const Column values = naive_values(Term::make(op, {a, b}));
        EXPECT_TRUE(tally(values).size() == 1 || behaviours.contains(values));
      }
    }
  }
}

TEST(SynthTerms, ColumnNamesBecomeSafeIdentifiers) {
  const std::vector<std::string> titles{"Raw (mV)", "int",      "2nd",  "",        "raw mV", "Raw (mV)",
                                        "f",        "INT8_MAX", "*/ x", "uint8_t", "f_low"};
  const std::vector<std::string> expected{"Raw_mV", "in_int",      "in_2nd", "x4",         "raw_mV",  "Raw_mV_",
                                          "in_f",   "in_INT8_MAX", "x",      "in_uint8_t", "in_f_low"};
  EXPECT_EQ(identifiers_for(titles, "f"), expected);
}

}  // namespace
}  // namespace proviso::program::synth
