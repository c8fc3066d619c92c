#include "osek/oil/parser.hpp"

#include <algorithm>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

namespace proviso::osek::oil {
namespace {

class DocumentParser {
 public:
  explicit DocumentParser(std::span<const Token> tokens) : rest_(tokens) {}

  Document run() {
    while (peek().kind != Token::Kind::End) {
      if (accept(";")) continue;
      Entry entry = head();
      if (entry.key.is("IMPLEMENTATION")) {
        implementation();
      } else if (entry.key.is("CPU") || entry.key.is("OSEK")) {
        block([&] { add_object(finish(head())); });
      } else if (entry.key.is("OIL_VERSION")) {
        end_of_entry(false);
      } else {
        add_object(finish(std::move(entry)));
      }
    }
    return std::move(document_);
  }

 private:
  static constexpr int max_depth = 64;

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const { return rest_[std::min(ahead, rest_.size() - 1)]; }
  const Token& take() { return std::exchange(rest_, rest_.subspan(1)).front(); }
  bool accept(std::string_view symbol) {
    if (!peek().is(symbol)) return false;
    take();
    return true;
  }
  void expect(std::string_view symbol) {
    if (!accept(symbol)) peek().fail_expecting(fmt::format("'{}'", symbol));
  }
  Token keyword(std::string_view what) {
    if (peek().kind != Token::Kind::Name) peek().fail_expecting(what);
    Token token = take();
    boost::to_upper(token.text);
    return token;
  }

  void description() {
    if (!accept(":")) return;
    if (peek().kind != Token::Kind::String) peek().fail_expecting("a description in quotes");
    while (peek().kind == Token::Kind::String) take();
  }

  /// FreeOSEK leaves out the semicolon after a brace.
  void end_of_entry(bool follows_brace) {
    description();
    if (!follows_brace) expect(";");
  }

  template <class Item>
  void block(const Item& item) {
    const Token& brace = peek();
    expect("{");
    if (++depth_ > max_depth) brace.fail(fmt::format("braces nest deeper than {}", max_depth));
    while (!accept("}")) {
      if (peek().kind == Token::Kind::End) brace.fail("the brace is never closed");
      if (!accept(";")) item();
    }
    --depth_;
    description();
  }

  void value(Entry& entry) {
    const std::size_t sign = peek().is("-") || peek().is("+") ? 1 : 0;
    const Token& first = peek(sign);
    const bool is_real = first.kind == Token::Kind::Number && first.text.find_first_of("xX") == std::string::npos &&
                         first.text.find_first_of(".eE") != std::string::npos;
    if (is_real) rest_ = rest_.subspan(sign);
    entry.value = peek();
    if (is_real || peek().kind == Token::Kind::Name || peek().kind == Token::Kind::String) {
      take();
    } else if (first.kind == Token::Kind::Number || first.is("(") || first.is("~")) {
      entry.number = take_constant(rest_);
    } else {
      peek().fail_expecting("a value for " + entry.key.text);
    }
  }

  /// FreeOSEK takes `EVENT x` and `EVENT = x` alike, for an object as for an attribute.
  Entry head() {
    Entry entry{keyword("an object or an attribute")};
    if (peek().is("{")) {
      entry.key.fail(
          fmt::format("{} has no name; if this file is the inside of an IMPLEMENTATION section, give the "
                      "file that includes it",
                      entry.key.text));
    }
    if (!accept("=") && peek().kind != Token::Kind::Name) peek().fail_expecting("'=' or a name");
    value(entry);
    return entry;
  }

  Entry finish(Entry entry) {
    description();
    const bool has_braces = peek().is("{");
    if (has_braces) block([&] { entry.children.push_back(finish(head())); });
    end_of_entry(has_braces);
    return entry;
  }

  void add_object(Entry object) {
    // There is one OS, whatever its parts are called.
    const std::string name = object.key.is("OS") ? "" : object.value.text;
    const auto [place, is_new] = places_.try_emplace({object.key.text, name}, document_.objects.size());
    if (is_new) return document_.objects.push_back(std::move(object));
    std::ranges::move(object.children, std::back_inserter(document_.objects[place->second].children));
  }

  void implementation() {
    block([&] {
      const std::string object = keyword("a kind of object").text;
      block([&] { definition(object); });
    });
  }

  /// `TYPE [WITH_AUTO] [choices] NAME [[]] [= default]`. The defaults inside the choices come before the name under
  /// which they are filed, so they wait under a path of their own.
  void definition(const std::string& path) {
    keyword("the type of an attribute");
    accept("WITH_AUTO");
    const std::string waiting = fmt::format("#{}#", depth_);
    if (accept("[")) choices(waiting);
    if (peek().is("{")) {  // Trampoline's STRUCT.
      block([&] { definition(waiting); });
    }
    Entry entry{keyword("the name of an attribute")};
    const std::string own = fmt::format("{}/{}", path, entry.key.text);
    auto& defaults = document_.defaults;
    for (auto next = defaults.lower_bound(waiting); next != defaults.end() && next->first.starts_with(waiting);
         next = defaults.lower_bound(waiting)) {
      auto node = defaults.extract(next);
      defaults.insert_or_assign(own + node.key().substr(waiting.size()), std::move(node.mapped()));
    }
    if (accept("[")) expect("]");
    if (!accept("=")) return end_of_entry(false);
    value(entry);
    entry = finish(std::move(entry));
    if (entry.value.is("NO_DEFAULT")) {
      defaults.erase(own);
    } else {
      defaults.insert_or_assign(own, std::move(entry));
    }
  }

  void choices(const std::string& path) {
    while (!accept("]")) {
      Entry choice{{.text = "the attribute"}};
      value(choice);
      if (accept("..")) value(choice);
      description();
      const std::string inner = fmt::format("{}/{}", path, boost::to_upper_copy(choice.value.text));
      if (peek().is("{")) block([&] { definition(inner); });
      if (!peek().is("]")) expect(",");
    }
  }

  std::span<const Token> rest_;
  int depth_ = 0;
  Document document_;
  std::map<std::pair<std::string, std::string>, std::size_t> places_;
};

}  // namespace

Document parse(std::span<const Token> tokens) { return DocumentParser(tokens).run(); }

}  // namespace proviso::osek::oil
