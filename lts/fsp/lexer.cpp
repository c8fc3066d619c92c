#include "lts/fsp/lexer.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "lts/fsp/limits.hpp"

namespace proviso::lts::fsp {
namespace {

using namespace std::string_view_literals;

constexpr std::array keywords{"actions"sv,  "animation"sv,     "assert"sv, "compose"sv, "const"sv,    "constraint"sv,
                              "controls"sv, "deterministic"sv, "else"sv,   "exists"sv,  "fluent"sv,   "forall"sv,
                              "if"sv,       "initially"sv,     "menu"sv,   "minimal"sv, "progress"sv, "property"sv,
                              "range"sv,    "rigid"sv,         "set"sv,    "target"sv,  "then"sv,     "when"sv};
constexpr std::array long_symbols{"<->"sv, "->"sv, "||"sv, "&&"sv, ".."sv, "::"sv, "<<"sv,
                                  ">>"sv,  "<="sv, ">="sv, "=="sv, "!="sv, "<>"sv};
constexpr std::string_view short_symbols = "()[]{},.;:=|&^+-*/%!<>\\@#'";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_word_part(char c) { return is_digit(c) || is_upper(c) || (c >= 'a' && c <= 'z') || c == '_'; }

TokenKind kind_of_word(std::string_view word) {
  if (is_digit(word.front())) return TokenKind::Number;
  if (is_upper(word.front())) return TokenKind::Upper;
  // These three mean something only inside an animation, so they stay free for labels.
  if (word == "actions" || word == "controls" || word == "target") return TokenKind::Lower;
  return std::ranges::binary_search(keywords, word) ? TokenKind::Keyword : TokenKind::Lower;
}

/// The length of the string that starts `rest`, or 0 if it is not closed on its line. A doubled quote stands for one.
std::size_t string_length(std::string_view rest) {
  for (std::size_t at = 1;; at += 2) {
    at = rest.find_first_of("\"\r\n", at);
    if (at == std::string_view::npos || rest[at] != '"') return 0;
    if (rest.substr(at + 1, 1) != "\"") return at + 1;
  }
}

}  // namespace

bool is_plain_word(std::string_view word) {
  return !word.empty() && word != "tau" && std::ranges::all_of(word, is_word_part) &&
         !std::ranges::binary_search(keywords, word) && kind_of_word(word) == TokenKind::Lower;
}

std::vector<Token> tokenise(const Source& source, std::vector<Diagnostic>& errors) {
  std::vector<Token> tokens;
  std::string_view rest = source.text;
  const auto take = [&](TokenKind kind, std::size_t length) {
    tokens.push_back({kind, rest.substr(0, length), static_cast<std::uint32_t>(source.text.size() - rest.size())});
    rest.remove_prefix(tokens.back().text.size());
  };
  const auto refuse = [&](std::size_t length, std::string message) {
    take(TokenKind::Invalid, length);
    errors.push_back(Diagnostic::at(source, tokens.back().offset, std::move(message)));
  };
  const auto length_while = [&](const auto& test) { return std::ranges::find_if_not(rest, test) - rest.begin(); };
  while (!rest.empty() && errors.size() < max_errors) {
    const char first = rest.front();
    if (first == ' ' || (first >= '\t' && first <= '\r')) {
      rest.remove_prefix(1);
    } else if (rest.starts_with("\xC2\xA0")) {  // A no-break space, as text copied from a page or a slide has.
      rest.remove_prefix(2);
    } else if (rest.starts_with("//")) {
      rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
    } else if (rest.starts_with("/*")) {
      const std::size_t close = rest.find("*/", 2);
      if (close == std::string_view::npos) refuse(rest.size(), "this comment is never closed");
      if (close != std::string_view::npos) rest.remove_prefix(close + 2);
    } else if (is_word_part(first)) {
      const std::size_t length = length_while(is_word_part);
      take(kind_of_word(rest.substr(0, length)), length);
    } else if (first == '"') {
      const std::size_t length = string_length(rest);
      if (length == 0) refuse(rest.find_first_of("\r\n"), "this string is not closed on its line");
      if (length != 0) take(TokenKind::String, length);
    } else if (const auto* symbol =
                   std::ranges::find_if(long_symbols, [&](auto text) { return rest.starts_with(text); });
               symbol != long_symbols.end()) {
      take(TokenKind::Symbol, symbol->size());
    } else if (short_symbols.contains(first)) {
      take(TokenKind::Symbol, 1);
    } else if (const std::size_t length = length_while([](char c) { return (c & 0x80) != 0; }); length != 0) {
      refuse(length, "characters outside ASCII may stand only in comments and quoted labels");
    } else {
      const bool is_printable = first > ' ' && first < 0x7F;
      refuse(1, (is_printable ? fmt::format("'{}'", first) : fmt::format("the control character {:#04x}", int{first})) +
                    " has no meaning in FSP");
    }
  }
  // An error at the end of the file is shown just after the last thing written.
  const std::size_t end = tokens.empty() ? 0 : tokens.back().offset + tokens.back().text.size();
  tokens.push_back({TokenKind::End, {}, static_cast<std::uint32_t>(end)});
  return tokens;
}

}  // namespace proviso::lts::fsp
