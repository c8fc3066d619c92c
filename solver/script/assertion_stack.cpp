#include "solver/script/assertion_stack.hpp"

#include <algorithm>
#include <charconv>
#include <string>

#include "solver/context.hpp"

namespace proviso::solver {
namespace {

struct ParserComplaint {
  std::size_t line = 1;
  std::size_t column = 0;
  std::string cause;
};

/// Z3 writes: (error "line 3 column 14: unknown constant x")
ParserComplaint read_complaint(std::string_view message) {
  ParserComplaint complaint;
  const auto read_after = [&](std::string_view label, std::size_t& number) {
    const std::size_t at = message.find(label);
    if (at == std::string_view::npos) return;
    message = {std::from_chars(message.begin() + at + label.size(), message.end(), number).ptr, message.end()};
  };
  read_after("(error \"line ", complaint.line);
  read_after(" column ", complaint.column);
  if (message.starts_with(": ")) message.remove_prefix(2);
  message = message.substr(0, std::min(message.find("\")\n"), message.find('\n')));
  complaint.cause = message.substr(0, message.find_last_not_of(' ') + 1);
  return complaint;
}

}  // namespace

/// Parts of the script and text of ours between them, with the way back from a place in the whole to the script.
class AssertionStack::Excerpt {
 public:
  void quote(Form form) { parts_.push_back({form, true}); }
  void write(std::string_view text) { parts_.push_back({text, false}); }
  void append(const Excerpt& more) { parts_.append_range(more.parts_); }
  [[nodiscard]] bool empty() const { return parts_.empty(); }

  /// Z3's parser hands back nothing but assertions, so a term travels as `(assert (= term term))`.
  void equate(const Excerpt& term, std::string_view bound_variables = {}) {
    write(bound_variables.empty() ? "(assert" : "(assert (forall");
    write(bound_variables);
    write("(=");
    append(term);
    append(term);
    write(bound_variables.empty() ? "))" : ")))");
  }

  /// Each part begins a line. Z3 ends lines and comments at LF only, so a lone CR becomes one.
  [[nodiscard]] std::string text() const {
    std::string whole;
    for (const Part& part : parts_) (whole += part.text) += '\n';
    for (auto at = whole.find('\r'); at != std::string::npos; at = whole.find('\r', at + 1)) {
      if (whole[at + 1] != '\n') whole[at] = '\n';
    }
    return whole;
  }

  [[nodiscard]] Form origin(const ParserComplaint& complaint) const {
    const std::string whole = text();
    std::size_t offset = 0;
    for (std::size_t line = 1; line < complaint.line && offset < whole.size(); ++line) {
      offset = whole.find('\n', offset) + 1;
    }
    offset = std::min(offset + complaint.column, whole.find('\n', offset));
    Form place;
    for (const Part& part : parts_) {
      if (part.is_quoted) place = part.text.substr(std::min(offset, part.text.size() - 1));
      if (offset <= part.text.size() && !place.empty()) break;
      offset -= std::min(offset, part.text.size() + 1);
    }
    return place;
  }

 private:
  struct Part {
    std::string_view text;
    bool is_quoted;
  };
  std::vector<Part> parts_;
};

/// After the command comes, for each function that it defines recursively, an assertion that applies that function.
/// Returns their number.
std::size_t AssertionStack::quote_with_probes(Form command, Excerpt& excerpt) const {
  excerpt.quote(command);
  if (!command.contains("-rec")) return 0;
  const std::vector<Form> words = reader_.elements(command);
  std::vector<std::vector<Form>> signatures;
  if (words[0] == "define-fun-rec") signatures.push_back({words[1], words[2]});
  if (words[0] == "define-funs-rec") {
    for (const Form signature : reader_.elements(words[1])) signatures.push_back(reader_.elements(signature));
  }
  for (const std::vector<Form>& signature : signatures) {
    if (signature.size() < 2) reader_.fail(words[1], "expected the name and parameters of each function");
    const std::vector<Form> parameters = reader_.elements(signature[1]);
    Excerpt call;
    call.write(parameters.empty() ? "" : "(");
    call.quote(signature[0]);
    for (const Form parameter : parameters) {
      const std::vector<Form> name_and_sort = reader_.elements(parameter);
      if (name_and_sort.empty()) reader_.fail(parameter, "expected a name and a sort");
      call.quote(name_and_sort[0]);
    }
    call.write(parameters.empty() ? "" : ")");
    excerpt.equate(call, parameters.empty() ? "((|a constant| Bool))" : signature[1]);
  }
  return signatures.size();
}

z3::expr_vector AssertionStack::parse_with(const Excerpt& equations) {
  z3::expr_vector sides(context_);
  if (pending_.empty() && equations.empty()) return sides;
  Excerpt excerpt;
  excerpt.write("");  // Z3 counts the columns of its first line from 1, and of the others from 0.
  z3::func_decl_vector known(context_);
  for (const Entry& entry : declarations_) {
    if (entry.recursive_functions.empty()) excerpt.quote(entry.command);
    for (const z3::func_decl& function : entry.recursive_functions) known.push_back(function);
  }
  std::vector<std::size_t> probes;
  probes.reserve(pending_.size());
  for (const Entry& entry : pending_) probes.push_back(quote_with_probes(entry.command, excerpt));
  excerpt.append(equations);
  z3::expr_vector parsed(context_);
  try {
    parsed = context_.parse_string(excerpt.text().c_str(), z3::sort_vector(context_), known);
  } catch (const z3::exception& error) {
    const ParserComplaint complaint = read_complaint(error.msg());
    throw_if_out_of_memory(complaint.cause);
    reader_.fail(excerpt.origin(complaint), complaint.cause);
  }
  auto next = static_cast<int>(std::ranges::count_if(declarations_, &Entry::is_assertion));
  for (std::size_t i = 0; i < pending_.size(); ++i) {
    Entry& entry = pending_[i];
    if (entry.is_assertion) assertions_.push_back(parsed[next++]);
    while (entry.recursive_functions.size() < probes[i]) {
      entry.recursive_functions.push_back(parsed[next++].body().arg(0).decl());
    }
    if (!entry.is_assertion || entry.command.contains(":named")) declarations_.push_back(std::move(entry));
  }
  pending_.clear();
  while (next < static_cast<int>(parsed.size())) sides.push_back(parsed[next++].arg(0));
  return sides;
}

z3::expr_vector AssertionStack::terms(std::span<const Form> forms) {
  Excerpt equations;
  for (const Form form : forms) {
    Excerpt term;
    term.quote(form);
    equations.equate(term);
  }
  return parse_with(equations);
}

z3::expr_vector AssertionStack::constants() {
  parse_pending();
  Excerpt equations;
  for (const Entry& entry : declarations_) {
    const std::vector<Form> words = reader_.elements(entry.command);
    if (words[0] != "declare-const" && (words[0] != "declare-fun" || !reader_.elements(words[2]).empty())) continue;
    Excerpt term;
    term.write("(as");
    term.quote(words[1]);
    term.quote(words.back());
    term.write(")");
    equations.equate(term);
  }
  return parse_with(equations);
}

z3::expr_vector AssertionStack::assertions() {
  parse_pending();
  z3::expr_vector all(context_);
  for (const z3::expr& assertion : assertions_) all.push_back(assertion);
  return all;
}

void AssertionStack::push(std::uint64_t levels) {
  parse_pending();
  if (levels > 0) scopes_.push_back({declarations_.size(), assertions_.size(), levels});
  depth_ += levels;
}

bool AssertionStack::pop(std::uint64_t levels) {
  parse_pending();
  if (levels > depth_) return false;
  depth_ -= levels;
  while (levels > 0) {
    Scope& scope = scopes_.back();
    declarations_.resize(scope.declarations);
    while (assertions_.size() > scope.assertions) assertions_.pop_back();
    const std::uint64_t closed = std::min(levels, scope.levels);
    levels -= closed;
    scope.levels -= closed;
    if (scope.levels == 0) scopes_.pop_back();
  }
  return true;
}

}  // namespace proviso::solver
