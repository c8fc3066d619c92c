#include "osek/oil/arithmetic.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <utility>

#include <fmt/format.h>

namespace proviso::osek::oil {
namespace {

int precedence_of(const Token& token) {
  static constexpr std::array<std::pair<std::string_view, int>, 18> table{{{"||", 1},
                                                                           {"&&", 2},
                                                                           {"|", 3},
                                                                           {"^", 4},
                                                                           {"&", 5},
                                                                           {"==", 6},
                                                                           {"!=", 6},
                                                                           {"<", 7},
                                                                           {">", 7},
                                                                           {"<=", 7},
                                                                           {">=", 7},
                                                                           {"<<", 8},
                                                                           {">>", 8},
                                                                           {"+", 9},
                                                                           {"-", 9},
                                                                           {"*", 10},
                                                                           {"/", 10},
                                                                           {"%", 10}}};
  const auto row = std::ranges::find_if(table, [&](const auto& entry) { return token.is(entry.first); });
  return row == table.end() ? 0 : row->second;
}

Integer literal(const Token& token) {
  std::string_view digits = token.text;
  digits = digits.substr(0, digits.find_last_not_of("uUlL") + 1);
  int base = digits.starts_with('0') ? 8 : 10;
  if (digits.size() > 2 && base == 8 && std::string_view("xXbB").contains(digits[1])) {
    base = digits[1] == 'x' || digits[1] == 'X' ? 16 : 2;
    digits.remove_prefix(2);
  }
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error == std::errc::result_out_of_range) token.fail("the number does not fit in 64 bits");
  if (end != digits.data() + digits.size()) token.fail_expecting("a whole number");
  return value;
}

Integer operate(const Token& operation, Integer a, Integer b) {
  const std::string& name = operation.text;
  if (name == "||") return a != 0 || b != 0;
  if (name == "&&") return a != 0 && b != 0;
  if (name == "|") return a | b;
  if (name == "^") return a ^ b;
  if (name == "&") return a & b;
  if (name == "==") return a == b;
  if (name == "!=") return a != b;
  if (name == "<") return a < b;
  if (name == ">") return a > b;
  if (name == "<=") return a <= b;
  if (name == ">=") return a >= b;
  if (name == "/" || name == "%") {
    if (b == 0) operation.fail("division by zero");
    return name == "/" ? a / b : a % b;
  }
  if ((name == "<<" || name == ">>") && (b < 0 || b > 63)) operation.fail("a shift is by 0 to 63 bits");
  if (name == ">>") return a >> b;
  constexpr Integer largest = std::numeric_limits<std::uint64_t>::max();
  Integer result = name == "+" ? a + b : a - b;
  if (name == "<<" || name == "*") {
    const Integer factor = name == "*" ? b : Integer{1} << b;
    const auto size = [](Integer x) { return x < 0 ? -x : x; };
    result = factor != 0 && size(a) > largest / size(factor) ? largest + 1 : a * factor;
  }
  if (result > largest || result < -largest) operation.fail("the result does not fit in 64 bits");
  return result;
}

/// An operand that is not `live` is read but not computed, as behind `0 &&`.
class Calculator {
 public:
  explicit Calculator(std::span<const Token>& tokens) : tokens_(tokens) {}

  Integer conditional(bool live, int depth) {
    const Integer condition = binary(1, live, depth);
    if (!tokens_.front().is("?")) return condition;
    take();
    const Integer first = conditional(live && condition != 0, depth + 1);
    expect(":");
    const Integer second = conditional(live && condition == 0, depth + 1);
    return condition != 0 ? first : second;
  }

 private:
  static constexpr int max_depth = 200;

  const Token& take() { return std::exchange(tokens_, tokens_.subspan(1)).front(); }
  void expect(std::string_view symbol) {
    if (!tokens_.front().is(symbol)) tokens_.front().fail_expecting(fmt::format("'{}'", symbol));
    take();
  }

  Integer binary(int least, bool live, int depth) {
    Integer left = unary(live, depth);
    while (precedence_of(tokens_.front()) >= least) {
      const Token& operation = take();
      const bool is_settled = (operation.is("&&") && left == 0) || (operation.is("||") && left != 0);
      const Integer right = binary(precedence_of(operation) + 1, live && !is_settled, depth + 1);
      left = live ? operate(operation, left, right) : 0;
    }
    return left;
  }

  Integer unary(bool live, int depth) {
    if (depth > max_depth) tokens_.front().fail(fmt::format("the expression nests deeper than {}", max_depth));
    const Token& token = take();
    if (token.kind == Token::Kind::Number) return literal(token);
    if (token.is("-")) return -unary(live, depth + 1);
    if (token.is("+")) return unary(live, depth + 1);
    if (token.is("~")) return ~unary(live, depth + 1);
    if (token.is("!")) return unary(live, depth + 1) == 0;
    if (!token.is("(")) token.fail_expecting("a number");
    const Integer value = conditional(live, depth + 1);
    expect(")");
    return value;
  }

  std::span<const Token>& tokens_;
};

}  // namespace

Integer take_constant(std::span<const Token>& tokens) { return Calculator(tokens).conditional(true, 0); }

}  // namespace proviso::osek::oil
