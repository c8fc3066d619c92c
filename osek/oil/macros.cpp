#include "osek/oil/macros.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace proviso::osek::oil {
namespace {

constexpr int max_argument_depth = 100;
constexpr std::size_t max_expansion_bytes = 64 << 20;

Token stringified(const std::vector<Token>& argument) {
  Token result{.kind = Token::Kind::String};
  for (const Token& token : argument) {
    if (token.follows_space && !result.text.empty()) result.text += ' ';
    result.text += token.text;
  }
  return result;
}

}  // namespace

/// The tokens still to be read: the replacements of the open macros, innermost last, over the text itself.
class Macros::Stream {
 public:
  explicit Stream(std::span<const Token> text) { layers_.push_back({nullptr, {text.begin(), text.end()}}); }

  /// Null at the end.
  const Token* peek() {
    while (layers_.back().next == layers_.back().tokens.size()) {
      if (layers_.size() == 1) return nullptr;
      layers_.back().macro->is_open = false;
      layers_.pop_back();
    }
    return &layers_.back().tokens[layers_.back().next];
  }
  /// Only after peek().
  Token take() { return std::move(layers_.back().tokens[layers_.back().next++]); }

  void open(Macro& macro, std::vector<Token> replacement) {
    macro.is_open = true;
    layers_.push_back({&macro, std::move(replacement)});
  }

  Arguments take_arguments(const Macro& macro, const Token& use) {
    take();
    Arguments arguments(1);
    for (int nesting = 0;;) {
      if (peek() == nullptr) use.fail(fmt::format("the arguments of '{}' are never closed", use.text));
      Token token = take();
      nesting += token.is("(") - token.is(")");
      if (nesting < 0) break;
      const bool takes_the_rest = macro.is_variadic && arguments.size() == macro.parameters.size();
      if (nesting == 0 && token.is(",") && !takes_the_rest) {
        arguments.emplace_back();
      } else {
        arguments.back().push_back(std::move(token));
      }
    }
    if (macro.parameters.empty() && arguments.back().empty()) arguments.pop_back();
    if (macro.is_variadic && arguments.size() + 1 == macro.parameters.size()) arguments.emplace_back();
    if (arguments.size() != macro.parameters.size()) {
      use.fail(fmt::format("'{}' takes {} arguments, not {}", use.text, macro.parameters.size(), arguments.size()));
    }
    return arguments;
  }

 private:
  struct Layer {
    Macro* macro;
    std::vector<Token> tokens;
    std::size_t next = 0;
  };
  std::vector<Layer> layers_;
};

void Macros::define(std::span<const Token> line) {
  Macro macro;
  auto next = line.begin() + 1;
  if (next != line.end() && next->is("(") && !next->follows_space) {
    macro.takes_arguments = true;
    for (++next; next != line.end() && !next->is(")"); ++next) {
      if (next->is(",")) continue;
      macro.is_variadic = next->is("...");
      if (next->kind != Token::Kind::Name && !macro.is_variadic) next->fail_expecting("the name of a parameter");
      macro.parameters.push_back(macro.is_variadic ? "__VA_ARGS__" : next->text);
    }
    if (next++ == line.end()) line.front().fail("the list of parameters is never closed");
  }
  macro.body.assign(next, line.end());
  macros_[line.front().text] = std::move(macro);
}

void Macros::charge(const Token& use, std::size_t bytes) {
  produced_ += sizeof(Token) + bytes;
  if (produced_ > max_expansion_bytes) {
    use.fail(fmt::format("macros expand to more than the limit of {} MiB", max_expansion_bytes >> 20));
  }
}

std::vector<Token> Macros::replacement(const Macro& macro, const Token& use, const Arguments& arguments, int depth) {
  const auto argument_at = [&](std::size_t index) -> const std::vector<Token>* {
    if (index >= macro.body.size() || macro.body[index].kind != Token::Kind::Name) return nullptr;
    const auto parameter = std::ranges::find(macro.parameters, macro.body[index].text);
    return parameter == macro.parameters.end() ? nullptr : &arguments[parameter - macro.parameters.begin()];
  };
  std::vector<Token> result;
  bool pastes = false, has_left_side = false;
  for (std::size_t index = 0; index < macro.body.size(); ++index) {
    if (macro.body[index].is("##")) {
      pastes = true;
      continue;
    }
    std::vector piece{macro.body[index]};
    if (macro.body[index].is("#") && argument_at(index + 1) != nullptr) {
      piece = {stringified(*argument_at(++index))};
    } else if (const auto* argument = argument_at(index)) {
      const bool is_pasted = pastes || (index + 1 < macro.body.size() && macro.body[index + 1].is("##"));
      piece = is_pasted ? *argument : expand(*argument, depth + 1);
    }
    for (Token& token : piece) {
      charge(use, token.text.size());
      token.source = use.source;
      token.offset = use.offset;
      if (pastes && has_left_side && &token == &piece.front()) {
        result.back().text += token.text;
      } else {
        result.push_back(std::move(token));
      }
    }
    has_left_side = !piece.empty() || (pastes && has_left_side);
    pastes = false;
  }
  return result;
}

std::vector<Token> Macros::expand(std::span<const Token> tokens, int depth) {
  if (depth > max_argument_depth && !tokens.empty()) {
    tokens.front().fail(fmt::format("the arguments of macros nest deeper than {}", max_argument_depth));
  }
  if (depth > 0) std::ranges::for_each(tokens, [&](const Token& token) { charge(token, 0); });
  std::vector<Token> result;
  for (Stream stream(tokens); stream.peek() != nullptr;) {
    Token token = stream.take();
    const auto found = token.kind == Token::Kind::Name ? macros_.find(token.text) : macros_.end();
    Macro* macro = found == macros_.end() || found->second.is_open ? nullptr : &found->second;
    if (macro == nullptr || (macro->takes_arguments && (stream.peek() == nullptr || !stream.peek()->is("(")))) {
      result.push_back(std::move(token));
      continue;
    }
    charge(token, 0);
    const Arguments arguments = macro->takes_arguments ? stream.take_arguments(*macro, token) : Arguments();
    stream.open(*macro, replacement(*macro, token, arguments, depth));
  }
  return result;
}

}  // namespace proviso::osek::oil
