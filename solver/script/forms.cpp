#include "solver/script/forms.hpp"

#include <algorithm>

namespace proviso::solver {
namespace {

bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; }

void skip_blanks_and_comments(std::string_view& text) {
  while (!text.empty() && (is_blank(text.front()) || text.front() == ';')) {
    text.remove_prefix(text.front() == ';' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
  }
}

}  // namespace

lts::Diagnostic FormReader::diagnostic(Form place, std::string message) const {
  return lts::Diagnostic::at(source_, place.data() - source_.text.data(), std::move(message));
}

void FormReader::fail(Form place, std::string message) const {
  throw lts::InputError(std::vector{diagnostic(place, std::move(message))});
}

std::size_t FormReader::atom_length(std::string_view text) const {
  // Z3 must see the same forms as we do, or it might find a command inside one. Unlike SMT-LIB, it takes #| to begin a
  // comment, and \| not to end a symbol.
  const char quote = text.front();
  if (quote != '"' && quote != '|') {
    const auto ends_atom = [](char c) {
      return is_blank(c) || c == '(' || c == ')' || c == ';' || c == '"' || c == '|';
    };
    const std::size_t length = std::ranges::find_if(text, ends_atom) - text.begin();
    if (const Form last = text.substr(length - 1); last.starts_with("#|")) fail(last, "a comment begins with ';'");
    return length;
  }
  for (std::size_t end = text.find(quote, 1); end != std::string_view::npos; end = text.find(quote, end + 2)) {
    if (const Form last = text.substr(end - 1); last.starts_with("\\|") && quote == '|') {
      fail(last, "a quoted symbol cannot end in a backslash");
    }
    if (quote == '|' || text.substr(end + 1, 1) != "\"") return end + 1;  // In a string, "" stands for ".
  }
  fail(text, quote == '"' ? "this string is never closed" : "this quoted symbol is never closed");
}

std::optional<Form> FormReader::take(std::string_view& text) const {
  skip_blanks_and_comments(text);
  if (text.empty()) return std::nullopt;
  const std::string_view start = text;
  if (start.front() == ')') fail(start, "this ')' closes nothing");
  for (std::size_t depth = 0; !text.empty(); skip_blanks_and_comments(text)) {
    const char first = text.front();
    if (first == '(') ++depth;
    if (first == ')') --depth;
    text.remove_prefix(first == '(' || first == ')' ? 1 : atom_length(text));
    if (depth == 0) return start.substr(0, start.size() - text.size());
  }
  fail(start, "this '(' is never closed");
}

std::vector<Form> FormReader::elements(Form list) const {
  if (!list.starts_with('(')) fail(list, "expected '('");
  std::vector<Form> forms;
  std::string_view inside = list.substr(1, list.size() - 2);
  while (const auto form = take(inside)) forms.push_back(*form);
  return forms;
}

}  // namespace proviso::solver
