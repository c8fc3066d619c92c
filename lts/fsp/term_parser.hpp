#pragma once
#include <map>
#include <set>

#include "lts/fsp/lexer.hpp"
#include "lts/fsp/syntax.hpp"

namespace proviso::lts::fsp {

/// The token cursor, and the grammar of what every definition is made of: expressions, labels and formulas.
/// Each function throws InputError at the first token that does not fit.
class TermParser {
 protected:
  TermParser(const Source& source, std::vector<Token> tokens) : source_(source), tokens_(std::move(tokens)) {}

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  [[nodiscard]] bool at(std::string_view text, std::size_t ahead = 0) const { return peek(ahead).text == text; }
  [[nodiscard]] bool at(TokenKind kind, std::size_t ahead = 0) const { return peek(ahead).kind == kind; }
  Name take();
  bool accept(std::string_view text);
  void expect(std::string_view text, std::string_view wanted = {});
  Name expect(TokenKind kind, std::string_view wanted);
  [[noreturn]] void fail_expecting(std::string_view wanted, std::string_view hint = {}) const;
  [[noreturn]] void fail(std::uint32_t offset, std::string message) const;

  /// Counts one more level of nesting, until the guard ends.
  class Nesting {
   public:
    explicit Nesting(TermParser& parser) : parser_(parser), outer_(parser.depth_) { deepen(); }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { parser_.depth_ = outer_; }
    void deepen();

   private:
    TermParser& parser_;
    std::size_t outer_;
  };

  Expression expression();
  /// Only + - * / % outside parentheses, so that a `||` after it starts a composite.
  Expression simple_expression();
  std::vector<Expression> arguments();

  [[nodiscard]] bool at_label() const;
  Label label();
  /// `{...}` or the name of a set.
  Label set();
  /// Any number of `[...]`.
  Label indices();
  Formula formula();

  /// Whether the next tokens are `|| NAME =` or `|| NAME(PARAMETER =`.
  [[nodiscard]] bool at_composite_definition() const;

  struct NamedRange {
    /// Should they not parse, the uses of the range still do.
    std::vector<Expression> bounds = std::vector<Expression>(2);
    std::size_t tokens = 0;
  };

  const Source& source_;
  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  /// The grammar depends on which names have been declared as ranges and sets.
  std::map<std::string_view, NamedRange> ranges_;
  std::set<std::string_view> sets_;
  /// The tokens that uses of named ranges have stood for.
  std::size_t pasted_tokens_ = 0;

 private:
  Expression binary(int least_precedence);
  Expression unary();
  Expression primary();
  [[nodiscard]] bool at_set() const;
  LabelPart set_part();
  LabelPart index_part();
  Formula binary_formula();
  Formula conjunction();
  Formula unary_formula();

  std::size_t depth_ = 0;
};

}  // namespace proviso::lts::fsp
