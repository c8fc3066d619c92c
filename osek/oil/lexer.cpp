#include "osek/oil/lexer.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/format.h>

namespace proviso::osek::oil {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_digit(unsigned char c) { return std::isdigit(c) != 0; }
bool is_in_name(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

/// As in C's preprocessor, a number takes all that could belong to one. The `..` of a range does not.
std::size_t number_length(std::string_view text) {
  const bool is_hex = text.starts_with("0x") || text.starts_with("0X");
  std::size_t end = 1;
  for (; end < text.size(); ++end) {
    const char c = text[end];
    const bool is_exponent_sign = !is_hex && (c == '+' || c == '-') && (text[end - 1] == 'e' || text[end - 1] == 'E');
    if (!is_in_name(c) && !is_exponent_sign && (c != '.' || text.substr(end).starts_with(".."))) break;
  }
  return end;
}

/// OIL has no escapes, so a Windows folder may end in a backslash; yet compiler flags do use \" inside a string.
std::size_t closing_quote(std::string_view text) {
  for (std::size_t quote = text.find('"', 1); quote != nowhere; quote = text.find('"', quote + 1)) {
    if (text[quote - 1] != '\\') return quote;
    const std::size_t next = text.find_first_not_of(" \t", quote + 1);
    if (next == nowhere || text[next] == ';') return quote;
  }
  return nowhere;
}

std::size_t symbol_length(std::string_view text) {
  for (const std::string_view symbol : {"...", "..", "##", "&&", "||", "==", "!=", "<=", ">=", "<<", ">>"}) {
    if (text.starts_with(symbol)) return symbol.size();
  }
  const auto continues_character = [](unsigned char c) { return (c & 0xC0U) == 0x80U; };
  return std::find_if_not(text.begin() + 1, text.end(), continues_character) - text.begin();
}

/// The length of the blank, comment or continued line that `text` begins with.
std::size_t gap_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find_first_of("\r\n"), text.size());
  if (text.starts_with("/*")) {
    const std::size_t end = text.find("*/", 2);
    return end == nowhere ? nowhere : end + 2;
  }
  for (const std::string_view gap : {"\\\r\n", "\\\n", "\\\r", "\xC2\xA0", "\x1A"}) {
    if (text.starts_with(gap)) return gap.size();
  }
  return std::isspace(static_cast<unsigned char>(text.front())) != 0 ? 1 : 0;
}

}  // namespace

lts::Diagnostic Token::diagnostic(std::string message) const {
  return lts::Diagnostic::at(*source, offset, std::move(message));
}

void Token::report(std::vector<lts::Diagnostic>& diagnostics, std::string message) const {
  constexpr std::size_t most = 50;
  if (diagnostics.size() < most) diagnostics.push_back(diagnostic(std::move(message)));
  if (diagnostics.size() == most) diagnostics.push_back({"further messages of this kind are left out", source->name});
}

void Token::fail(std::string message) const { throw lts::InputError(*source, offset, std::move(message)); }

void Token::fail_expecting(std::string_view wanted) const {
  if (kind == Kind::End) fail(fmt::format("expected {}, but {} ends", wanted, text.empty() ? "the file" : text));
  if (is("\"")) fail("the string is never closed");
  fail(fmt::format("expected {}, found {}", wanted, kind == Kind::String ? "a string" : fmt::format("'{}'", text)));
}

std::vector<Token> tokenise(const lts::Source& source) {
  std::vector<Token> tokens;
  Token next{.source = &source, .starts_line = true};
  bool is_directive = false;
  // Offsets, which spare a long line from being searched again for each of its quotes.
  std::size_t line_end = 0, unclosed_end = 0;
  for (std::string_view rest = source.text; !rest.empty();) {
    next.offset = source.text.size() - rest.size();
    if (const std::size_t gap = gap_length(rest)) {
      if (gap == nowhere) next.fail("the comment is never closed");
      next.starts_line |= rest.front() == '\n' || rest.front() == '\r';
      next.follows_space = true;
      rest.remove_prefix(gap);
      continue;
    }
    if (next.starts_line) is_directive = rest.front() == '#';
    if (line_end <= next.offset) line_end = source.text.find_first_of("\r\n", next.offset);
    std::size_t quote = nowhere;
    if (rest.front() == '"' && next.offset >= unclosed_end) {
      // A description may run over several lines; a directive may not.
      const std::size_t limit = is_directive ? line_end : nowhere;
      quote = closing_quote(rest.substr(0, limit - next.offset));
      if (quote == nowhere) unclosed_end = limit;
    }
    std::size_t length = 0;
    if (quote != nowhere) {
      next.kind = Token::Kind::String;
      length = quote + 1;
    } else if (is_digit(rest.front())) {
      next.kind = Token::Kind::Number;
      length = number_length(rest);
    } else if (is_in_name(rest.front())) {
      next.kind = Token::Kind::Name;
      length = std::ranges::find_if_not(rest, is_in_name) - rest.begin();
    } else {
      next.kind = Token::Kind::Symbol;
      length = symbol_length(rest);
    }
    next.text = quote != nowhere ? rest.substr(1, length - 2) : rest.substr(0, length);
    tokens.push_back(std::exchange(next, {.source = &source}));
    rest.remove_prefix(length);
  }
  tokens.push_back({.source = &source, .offset = source.text.size(), .starts_line = true});
  return tokens;
}

}  // namespace proviso::osek::oil
