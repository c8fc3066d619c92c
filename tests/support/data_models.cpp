#include "tests/support/data_models.hpp"

#include <fmt/format.h>

#include "tests/support/files.hpp"

namespace proviso::testing {

using lts::guarded::Expr;
using lts::guarded::Integer;
using lts::guarded::Op;

namespace {

/// Each random choice is a statement of its own, since compilers evaluate arguments in different orders.
class DataModelWriter {
 public:
  explicit DataModelWriter(std::uint32_t seed) : random_(seed) {}

  std::string model() {
    std::string text = fmt::format("const N = {}\nrange R = 0..N\n", 2 + below(3));
    const bool has_second = below(3) == 0;
    text += process("P");
    if (has_second) text += process("Q");
    text += one_of({"ENV = (a -> b -> ENV | c -> ENV).\n", "ENV = (a -> {b, c} -> ENV | put[0..1] -> ENV).\n",
                    "ENV = (b -> ENV | a -> c -> END).\n", "ENV = ({a, b, c} -> ENV | show[1] -> a -> ENV).\n"});
    text += one_of({"property SAFE = STOP + {bad}.\n", "property SAFE = (a -> b -> SAFE).\n",
                    "property SAFE = (c -> bad -> SAFE | a -> SAFE).\n",
                    "property SAFE = C[0], C[n:R] = (when (n < N) a -> C[n+1] | when (n > 0) b -> C[n-1]).\n"});
    const std::string parts = has_second ? "P || Q" : "P";
    if (below(4) != 0) return text + fmt::format("||CHECK = ({} || ENV || SAFE).\n", parts);
    text += fmt::format("||INNER = ({}){}.\n", parts, one_of({" \\ {put, c}", " / {c/b, b/c}", " @ {a, b, bad}"}));
    return text + "||CHECK = (INNER || ENV || SAFE).\n";
  }

 private:
  using Names = std::vector<std::string>;

  std::size_t below(std::size_t count) { return random_() % count; }
  std::string one_of(const Names& texts) { return texts[below(texts.size())]; }

  std::string number(const Names& names, int depth) {
    if (depth == 0 || below(3) == 0) return below(3) == 0 ? one_of({"0", "1", "2", "N"}) : one_of(names);
    const std::string left = number(names, depth - 1);
    if (below(4) == 0) return "(" + left + one_of({" % 2)", " / 2)", " % (N + 1))", " * 2)", " + 2147483646)"});
    const std::string op = below(8) == 0 ? one_of({"*", "&", "^", ">>"}) : one_of({"+", "-"});
    return fmt::format("({} {} {})", left, op, number(names, depth - 1));
  }

  std::string condition(const Names& names) {
    std::string text = number(names, 1);
    text += one_of({" < ", " <= ", " == ", " != ", " > "});
    text += number(names, 1);
    if (below(4) != 0) return text;
    text += one_of({" && ", " || "});
    return text + condition(names);
  }

  std::string index(const Names& names) {
    const std::string value = number(names, 1);
    if (below(3) == 0) return "[" + one_of(names) + "]";
    return below(8) == 0 ? "[" + value + "]" : fmt::format("[({} % (N + 1) + N + 1) % (N + 1)]", value);
  }

  std::string next(const Names& names, int depth) {
    if (depth > 0 && below(3) == 0) {
      std::string text = "if " + condition(names);
      text += " then " + next(names, 0);
      return text + " else " + (below(2) == 0 ? next(names, depth - 1) : "(" + alternative(names, depth - 1) + ")");
    }
    if (below(16) == 0) return one_of({"STOP", "END", "ERROR"});
    const std::string first = index(names);
    return below(2) == 0 ? "A" + first : "B" + first + index(names);
  }

  std::string alternative(Names names, int depth) {
    std::string text = below(2) == 0 ? "when (" + condition(names) + ") " : "";
    for (std::size_t steps = 1 + below(2); steps > 0; --steps) {
      const std::size_t kind = below(8);
      if (kind < 2 && names.size() < 4) {
        text += one_of({"in", "in", "put"});
        text += fmt::format("[x{}:{}]", names.size(), below(4) == 0 ? "0.." + names.front() : "R");
        names.push_back(fmt::format("x{}", names.size()));
      } else {
        text += kind == 2 ? "show[" + one_of(names) + "]" : one_of({"a", "b", "c", "a", "b", "{a, c}", "bad"});
      }
      text += " -> ";
    }
    return text + next(names, depth);
  }

  std::string choice(const Names& names) {
    std::string text = "(" + alternative(names, 1);
    for (std::size_t more = 1 + below(3); more > 0; --more) text += "\n    | " + alternative(names, 1);
    return text + ")";
  }

  std::string process(const std::string& name) {
    std::string text = fmt::format("{} = A[{}],\n", name, below(3));
    text += "A[i:R] = " + std::string(below(5) == 0 ? "if i == 1 then B[i][0] else " : "");
    text += choice({"i"}) + ",\n";
    text += "B[i:R][j:R] = " + choice({"i", "j"});
    return text + one_of({" \\ {in}.\n", " + {bad} \\ {in[R], put}.\n", " + {bad}.\n", " / {b/c} \\ {in, show}.\n"});
  }

  std::mt19937 random_;
};

}  // namespace

std::string random_data_model(std::uint32_t seed) { return DataModelWriter(seed).model(); }

Expr random_expression(std::mt19937& random, lts::guarded::Type type, std::span<const lts::guarded::Variable> variables,
                       int depth, bool with_bit_operations) {
  if (depth == 0) {
    if (random() % 3 != 0) return cast(type, variables[random() % variables.size()].read);
    const std::array<Integer, 6> values{0, 1, -1, 3, type.range().low, type.range().high};
    return Expr::constant(type, values[random() % values.size()]);
  }
  const auto operand = [&] { return random_expression(random, type, variables, depth - 1, with_bit_operations); };
  constexpr std::array ops{Op::IfThenElse, Op::Add,   Op::Subtract, Op::Multiply,  Op::Divide,    Op::Remainder,
                           Op::BitAnd,     Op::BitOr, Op::BitXor,   Op::ShiftLeft, Op::ShiftRight};
  const Op op = ops[random() % (with_bit_operations ? ops.size() : 6)];
  const std::vector<Expr> operands{operand(), operand()};
  if (op != Op::IfThenElse) return Expr::make(op, operands);
  return Expr::make(op, {at_most(operands[0], operands[1]), operand(), operand()});
}

void for_each_valuation(std::span<const Expr> variables,
                        const std::function<void(const std::vector<Integer>&)>& visit) {
  if (variables.empty()) return visit({});
  for_each_valuation(variables.first(variables.size() - 1), [&](std::vector<Integer> values) {
    const lts::guarded::Range range = variables.back().range();
    for (values.push_back(range.low); values.back() <= range.high; ++values.back()) visit(values);
  });
}

std::optional<bool> satisfiable_by_trial(const Expr& condition) {
  std::vector<Expr> variables;
  std::map<lts::guarded::VariableId, std::size_t> position;
  for_each_part(condition, [&](const Expr& part) {
    if (part.op() == Op::Variable && position.emplace(part.id(), variables.size()).second) variables.push_back(part);
  });
  bool found = false;
  for_each_valuation(variables, [&](const std::vector<Integer>& values) {
    const auto value_of = [&](const Expr& read) { return Expr::constant(read.type(), values[position[read.id()]]); };
    found = found || substitute(condition, value_of).is_true();
  });
  return found;
}

lts::Network guarded_network_of(const std::string& fsp, const lts::guarded::Satisfiable& satisfiable,
                                double threshold) {
  lts::Budget budget;
  return lts::load_model({.files = {source_of(fsp)}, .lowering = {satisfiable, threshold}}, budget).network;
}

}  // namespace proviso::testing
