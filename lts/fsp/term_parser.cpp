#include "lts/fsp/term_parser.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>

#include "lts/fsp/limits.hpp"

namespace proviso::lts::fsp {
namespace {

struct BinaryOperator {
  std::string_view text;
  Operator op;
  int precedence;
};

constexpr int additive_precedence = 9;
constexpr std::array<BinaryOperator, 18> binary_operators{{
    {"||", Operator::Or, 1},
    {"&&", Operator::And, 2},
    {"|", Operator::BitOr, 3},
    {"^", Operator::BitXor, 4},
    {"&", Operator::BitAnd, 5},
    {"==", Operator::Equal, 6},
    {"!=", Operator::NotEqual, 6},
    {"<", Operator::Less, 7},
    {"<=", Operator::LessEqual, 7},
    {">", Operator::Greater, 7},
    {">=", Operator::GreaterEqual, 7},
    {"<<", Operator::ShiftLeft, 8},
    {">>", Operator::ShiftRight, 8},
    {"+", Operator::Add, 9},
    {"-", Operator::Subtract, 9},
    {"*", Operator::Multiply, 10},
    {"/", Operator::Divide, 10},
    {"%", Operator::Remainder, 10},
}};

/// An initialiser list would copy each subtree.
template <class Node, class... More>
std::vector<Node> list_of(Node first, More... more) {
  std::vector<Node> nodes;
  nodes.push_back(std::move(first));
  (nodes.push_back(std::move(more)), ...);
  return nodes;
}

}  // namespace

const Token& TermParser::peek(std::size_t ahead) const {
  return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

Name TermParser::take() {
  const Token& token = peek();
  position_ = std::min(position_ + 1, tokens_.size() - 1);
  return {token.text, token.offset};
}

bool TermParser::accept(std::string_view text) {
  if (!at(text)) return false;
  take();
  return true;
}

void TermParser::expect(std::string_view text, std::string_view wanted) {
  if (!accept(text)) fail_expecting(wanted.empty() ? fmt::format("'{}'", text) : wanted);
}

Name TermParser::expect(TokenKind kind, std::string_view wanted) {
  if (!at(kind)) fail_expecting(wanted);
  return take();
}

void TermParser::fail(std::uint32_t offset, std::string message) const {
  throw InputError(source_, offset, std::move(message));
}

void TermParser::fail_expecting(std::string_view wanted, std::string_view hint) const {
  if (at(TokenKind::Invalid)) throw InputError(std::vector<Diagnostic>());  // The lexer has said why.
  const std::string found = at(TokenKind::End)       ? "the end of the file"
                            : at(TokenKind::Keyword) ? fmt::format("the keyword '{}'", peek().text)
                                                     : fmt::format("'{}'", peek().text.substr(0, 60));
  fail(peek().offset, fmt::format("expected {}, found {}{}", wanted, found, hint));
}

void TermParser::Nesting::deepen() {
  if (parser_.depth_ == max_nesting) {
    parser_.depth_ = outer_;
    parser_.fail(parser_.peek().offset, fmt::format("this is nested deeper than the limit of {}", max_nesting));
  }
  ++parser_.depth_;
}

Expression TermParser::expression() { return binary(1); }
Expression TermParser::simple_expression() { return binary(additive_precedence); }

Expression TermParser::binary(int least_precedence) {
  Nesting nesting(*this);
  Expression left = unary();
  while (at(TokenKind::Symbol)) {
    const auto* found = std::ranges::find(binary_operators, peek().text, &BinaryOperator::text);
    if (found == binary_operators.end() || found->precedence < least_precedence) break;
    nesting.deepen();
    const Name name = take();
    left = {.kind = Expression::Kind::Operation,
            .name = name,
            .op = found->op,
            .operands = list_of(std::move(left), binary(found->precedence + 1))};
  }
  return left;
}

Expression TermParser::unary() {
  if (!at("+") && !at("-") && !at("!")) return primary();
  const Operator op = at("+") ? Operator::Plus : at("-") ? Operator::Negate : Operator::Not;
  const Name name = take();
  return {.kind = Expression::Kind::Operation, .name = name, .op = op, .operands = list_of(primary())};
}

Expression TermParser::primary() {
  using Kind = Expression::Kind;
  if (at(TokenKind::Lower)) return {.kind = Kind::Variable, .name = take()};
  if (at(TokenKind::Upper)) return {.kind = Kind::Constant, .name = take()};
  if (accept("'")) return {.kind = Kind::LabelLiteral, .name = expect(TokenKind::Lower, "a label after the quote")};
  if (at("#")) return {.kind = Kind::Count, .name = take(), .set = list_of(set_part())};
  if (at("@")) {
    Expression element{.kind = Kind::Element, .name = take()};
    expect("(");
    element.set = list_of(set_part());
    expect(",");
    element.operands = list_of(expression());
    expect(")");
    return element;
  }
  if (accept("(")) {
    Expression inner = expression();
    expect(")", "an operator or ')'");
    return inner;
  }
  Expression number{.name = expect(TokenKind::Number, "a number, a name or '('")};
  std::string_view digits = number.name.text;
  const int base = digits.starts_with("0x") || digits.starts_with("0X") ? 16 : digits.starts_with('0') ? 8 : 10;
  if (base == 16) digits.remove_prefix(2);
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number.number, base);
  if (error == std::errc::result_out_of_range) fail(number.name.offset, "this number does not fit in 32 bits");
  if (error != std::errc() || end != digits.data() + digits.size()) {
    fail(number.name.offset, base == 8 ? "this is not a number; a leading 0 means octal" : "this is not a number");
  }
  return number;
}

std::vector<Expression> TermParser::arguments() {
  std::vector<Expression> values;
  if (!accept("(")) return values;
  do values.push_back(expression());
  while (accept(","));
  expect(")", "',' or ')'");
  return values;
}

bool TermParser::at_set() const { return at("{") || (at(TokenKind::Upper) && sets_.contains(peek().text)); }

bool TermParser::at_label() const { return at(TokenKind::Lower) || at(TokenKind::String) || at("[") || at_set(); }

LabelPart TermParser::set_part() {
  if (!at_set()) {
    fail_expecting("a set", did_you_mean(peek().text, std::vector<std::string>(sets_.begin(), sets_.end())));
  }
  if (!at("{")) return {.kind = LabelPart::Kind::NamedSet, .name = take()};
  LabelPart part{.kind = LabelPart::Kind::Set, .name = take()};
  do part.members.push_back(label());
  while (accept(","));
  expect("}", "',' or '}'");
  return part;
}

Label TermParser::set() { return list_of(set_part()); }

LabelPart TermParser::index_part() {
  expect("[");
  std::optional<Name> variable;
  if (at(TokenKind::Lower) && at(":", 1)) {
    variable = take();
    take();
  }
  LabelPart part{.kind = LabelPart::Kind::Range, .name = {peek().text, peek().offset}};
  if (at_set()) {
    part = set_part();
  } else if (at(TokenKind::Upper) && ranges_.contains(peek().text)) {
    const NamedRange& range = ranges_[take().text];
    part.bounds = range.bounds;
    pasted_tokens_ += range.tokens;
  } else {
    part.bounds.push_back(expression());
    if (accept("..")) {
      part.bounds.push_back(expression());
    } else if (!variable) {
      part.kind = LabelPart::Kind::Index;
    } else if (part.bounds.front().kind == Expression::Kind::Constant) {
      std::vector<std::string> known(sets_.begin(), sets_.end());
      for (const auto& range : ranges_) known.emplace_back(range.first);
      fail(part.name.offset, fmt::format("no range or set '{}' is declared before this{}", part.name.text,
                                         did_you_mean(part.name.text, known)));
    } else {
      fail_expecting("'..'");
    }
  }
  part.variable = variable;
  expect("]");
  return part;
}

Label TermParser::indices() {
  Nesting nesting(*this);
  Label parts;
  for (; at("[") && !at("]", 1); nesting.deepen()) parts.push_back(index_part());
  return parts;
}

Label TermParser::label() {
  Nesting nesting(*this);
  Label parts;
  do {
    nesting.deepen();
    if (at("[")) {
      parts.push_back(index_part());
    } else if (at_set()) {
      LabelPart part = set_part();
      if (accept("\\")) {
        part = {.kind = LabelPart::Kind::Difference, .name = part.name, .members = list_of(list_of(part), set())};
      }
      parts.push_back(std::move(part));
    } else if (at("tau") || at("\"tau\"")) {
      fail(peek().offset, "'tau' cannot be written as an action; hide an action with \\ instead");
    } else if (at(TokenKind::Lower) || at(TokenKind::String)) {
      parts.push_back({.name = take()});
    } else if (at(TokenKind::Upper)) {
      const std::string near = did_you_mean(peek().text, std::vector<std::string>(sets_.begin(), sets_.end()));
      fail_expecting("an action", near.empty() ? "; actions start with a lower-case letter" : near);
    } else {
      fail_expecting("an action", at(TokenKind::Number) ? "; a number in a label is written as [1]" : "");
    }
  } while (at("[") || accept("."));
  return parts;
}

bool TermParser::at_composite_definition() const {
  return at("||") && at(TokenKind::Upper, 1) && (at("=", 2) || (at("(", 2) && at(TokenKind::Upper, 3) && at("=", 4)));
}

Formula TermParser::formula() {
  Nesting nesting(*this);
  Formula left = binary_formula();
  for (; at("||") && !at_composite_definition(); nesting.deepen()) {
    left = {.kind = Formula::Kind::Or, .name = take(), .operands = list_of(std::move(left), binary_formula())};
  }
  return left;
}

Formula TermParser::binary_formula() {
  using Kind = Formula::Kind;
  const auto connective = [&]() -> std::optional<Kind> {
    if (at("->")) return Kind::Implies;
    if (at("<->")) return Kind::Equivalent;
    if (at("=", 1)) return std::nullopt;  // A process named U or W follows the formula.
    if (at("U")) return Kind::Until;
    if (at("W")) return Kind::WeakUntil;
    return std::nullopt;
  };
  Formula left = conjunction();
  const auto kind = connective();
  if (!kind) return left;
  left = {.kind = *kind, .name = take(), .operands = list_of(std::move(left), conjunction())};
  if (connective()) fail(peek().offset, "a chain of ->, <->, U or W is ambiguous; add parentheses");
  return left;
}

Formula TermParser::conjunction() {
  Nesting nesting(*this);
  Formula left = unary_formula();
  for (; at("&&"); nesting.deepen()) {
    left = {.kind = Formula::Kind::And, .name = take(), .operands = list_of(std::move(left), unary_formula())};
  }
  return left;
}

Formula TermParser::unary_formula() {
  using Kind = Formula::Kind;
  const Nesting nesting(*this);
  if (at("[") && at("]", 1)) take();
  for (const auto& [text, kind] : {std::pair("!", Kind::Not), std::pair("X", Kind::Next),
                                   std::pair("<>", Kind::Eventually), std::pair("]", Kind::Always)}) {
    if (at(text) && (kind != Kind::Always || tokens_[position_ - 1].text == "[")) {
      return {.kind = kind, .name = take(), .operands = list_of(unary_formula())};
    }
  }
  if (at("forall") || at("exists")) {
    Formula quantified{.kind = at("forall") ? Kind::Forall : Kind::Exists, .name = take(), .label = indices()};
    if (quantified.label.empty()) fail_expecting("a range in '[]'");
    quantified.operands = list_of(unary_formula());
    return quantified;
  }
  if (at("rigid")) return {.kind = Kind::Rigid, .name = take(), .expressions = list_of(simple_expression())};
  if (accept("(")) {
    Formula inner = formula();
    expect(")", "a connective or ')'");
    return inner;
  }
  if (at_label()) return {.kind = Kind::Actions, .name = {peek().text, peek().offset}, .label = label()};
  return {.kind = Kind::Named,
          .name = expect(TokenKind::Upper, "a formula"),
          .label = indices(),
          .expressions = arguments()};
}

}  // namespace proviso::lts::fsp
