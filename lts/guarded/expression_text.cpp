#include "lts/guarded/expression_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

#include <fmt/format.h>

namespace proviso::lts::guarded {
namespace {

/// By Op. Those without a spelling are written by their value, name or type.
constexpr std::array<std::string_view, 22> op_spellings{
    "",  "",  "not", "and", "or", "ite", "=",  "<=", "+", "-",      "*",
    "/", "%", "&",   "|",   "^",  "<<",  ">>", "",   "",  "select", "store"};

std::string type_text(Type type) {
  return fmt::format("{}{}{}", type.is_signed ? 'i' : 'u', type.width,
                     type.is_array() ? fmt::format("[u{}]", type.index_width) : "");
}

class ExpressionReader {
 public:
  ExpressionReader(std::string_view text, std::span<const Variable> variables) : rest_(text), variables_(variables) {}

  Expr whole() {
    Expr result = expression(0);
    if (!token().empty()) throw std::invalid_argument("there is more text after the expression");
    return result;
  }

 private:
  static constexpr std::size_t max_depth = 2000;

  [[noreturn]] static void refuse(std::string_view token, std::string_view wanted) {
    throw std::invalid_argument(fmt::format("'{}' is not {}", token, wanted));
  }

  static std::uint64_t natural(std::string_view text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) refuse(text, "a number");
    return number;
  }

  static Type type_of(std::string_view text) {
    if (!text.starts_with('i') && !text.starts_with('u')) refuse(text, "an operation or a type");
    const std::size_t bracket = std::min(text.find("[u"), text.size());
    const std::uint64_t width = natural(text.substr(1, bracket - 1));
    const std::uint64_t index =
        bracket == text.size() ? 0 : natural(text.substr(bracket + 2, text.size() - bracket - 3));
    if (width == 0 || width > 64 || index > 64) refuse(text, "a type of 1 to 64 bits");
    return {static_cast<std::uint8_t>(width), text.front() == 'i', static_cast<std::uint8_t>(index)};
  }

  std::string_view peek() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    return rest_.substr(0, std::max<std::size_t>(1, rest_.find_first_of(" ()")));
  }

  std::string_view token() {
    const std::string_view next = peek();
    rest_.remove_prefix(next.size());
    return next;
  }

  [[nodiscard]] Expr atom(std::string_view text) const {
    if (text == "true" || text == "false") return Expr::truth(text == "true");
    if (const std::size_t at = text.rfind('@'); at != std::string_view::npos) {
      const std::uint64_t id = natural(text.substr(at + 1));
      if (id >= variables_.size() || variables_[id].name != text.substr(0, at)) refuse(text, "a variable");
      return variables_[id].read;
    }
    const std::size_t colon = text.find(':');
    const Type type = colon == std::string_view::npos ? int32 : type_of(text.substr(colon + 1));
    const std::string_view digits = text.substr(0, colon);
    return Expr::constant(type, digits.starts_with('-') ? -Integer{natural(digits.substr(1))} : natural(digits));
  }

  Expr expression(std::size_t depth) {
    if (depth == max_depth) throw std::invalid_argument("the expression is nested too deeply");
    if (const std::string_view first = token(); first != "(") return atom(first);
    const std::string_view head = token();
    std::vector<Expr> operands;
    while (peek() != ")") operands.push_back(expression(depth + 1));
    token();
    if (const auto* known = std::ranges::find(op_spellings, head); known != op_spellings.end()) {
      return Expr::make(static_cast<Op>(known - op_spellings.begin()), std::move(operands));
    }
    const Type type = type_of(head);
    return Expr::make(type.is_array() ? Op::Fill : Op::Cast, type, std::move(operands));
  }

  std::string_view rest_;
  std::span<const Variable> variables_;
};

}  // namespace

std::string to_text(const Expr& expression, std::span<const Variable> variables) {
  const Type type = expression.type();
  if (expression.op() == Op::Variable) return fmt::format("{}@{}", variables[expression.id()].name, expression.id());
  if (expression.is_constant()) {
    if (type.is_boolean()) return expression.is_true() ? "true" : "false";
    return fmt::to_string(expression.value()) + (type == int32 ? "" : ":" + type_text(type));
  }
  const std::string_view spelling = op_spellings[static_cast<std::size_t>(expression.op())];
  std::string text = "(" + (spelling.empty() ? type_text(type) : std::string(spelling));
  for (const Expr& operand : expression.operands()) text += " " + to_text(operand, variables);
  return text + ")";
}

Expr from_text(std::string_view text, std::span<const Variable> variables) {
  return ExpressionReader(text, variables).whole();
}

}  // namespace proviso::lts::guarded
