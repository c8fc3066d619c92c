#pragma once
#include "program/clang/unit.hpp"

namespace proviso::program {

/// Translates the statements and expressions of one function, or one static initialiser.
class CodeTranslator {
 public:
  explicit CodeTranslator(Unit& unit) : unit_(unit), void_(unit.type_of(unit.context.VoidTy)) {}

  [[nodiscard]] tree::Body body(const clang::FunctionDecl& function);
  [[nodiscard]] tree::Node initialiser(const clang::Expr& value, bool is_static);

 private:
  using Node = tree::Node;
  using Kind = Node::Kind;

  template <class... Children>
  [[nodiscard]] static std::vector<Node> nodes(Children... children) {
    std::vector<Node> all;
    (all.push_back(std::move(children)), ...);
    return all;
  }
  /// Takes its type, place and text from `source`.
  [[nodiscard]] Node make(Kind kind, const clang::Stmt& source, std::vector<Node> children = {}, std::uint32_t id = 0);
  [[nodiscard]] Node constant(const clang::Stmt& source, clang::QualType type, Integer value);
  [[nodiscard]] Node unsupported(const clang::Stmt& source, std::string_view what);
  [[nodiscard]] Node translate(const clang::Stmt* source);
  [[nodiscard]] Node within_limit(const clang::Stmt* source);

  /// Of a statement that C takes for a block: a compound statement, a choice or loop, or a part of those.
  [[nodiscard]] Node block(const clang::Stmt* source);
  [[nodiscard]] Node statement(const clang::Stmt& source);
  [[nodiscard]] Node declarations(const clang::DeclStmt& source);
  [[nodiscard]] Node loop(const clang::Stmt& source, const clang::Expr* condition, const clang::Stmt* body,
                          const clang::Expr* step);
  [[nodiscard]] Node case_value(const clang::Expr& source);
  [[nodiscard]] Node selection(const clang::SwitchStmt& source);
  [[nodiscard]] Node labelled(const clang::Stmt& source);
  [[nodiscard]] Node assembly(const clang::AsmStmt& source);
  [[nodiscard]] std::uint32_t add_label();
  [[nodiscard]] std::uint32_t label_of(const void* key);
  [[nodiscard]] std::uint32_t add_local(std::string name, clang::QualType type, clang::SourceLocation location);
  [[nodiscard]] Node local(const clang::Stmt& source, Kind kind, std::uint32_t id, std::vector<Node> children = {});

  [[nodiscard]] Node expression(const clang::Expr& source);
  [[nodiscard]] std::optional<Node> folded(const clang::Expr& source);
  [[nodiscard]] Node reference(const clang::DeclRefExpr& source);
  [[nodiscard]] Node conversion(const clang::CastExpr& source);
  [[nodiscard]] Node unary(const clang::UnaryOperator& source);
  [[nodiscard]] Node binary(const clang::BinaryOperator& source);
  [[nodiscard]] Node subscript(const clang::ArraySubscriptExpr& source);
  [[nodiscard]] Node member(const clang::MemberExpr& source);
  [[nodiscard]] Node call(const clang::CallExpr& source);
  [[nodiscard]] Node compound_literal(const clang::CompoundLiteralExpr& source);
  void add_elements(const clang::Expr& value, Unit::Field field, bool is_static, std::vector<Node>& elements);
  /// Sets `flag` of the local that `lvalue` is part of, if there is one.
  [[nodiscard]] Node marked(Node lvalue, bool tree::Local::* flag);

  Unit& unit_;
  const tree::CType* void_;
  tree::Body body_;
  /// Of variables and of the shared operand of `a ?: b`.
  llvm::DenseMap<const void*, std::uint32_t> locals_;
  llvm::DenseMap<const void*, std::uint32_t> labels_;
  std::uint32_t break_ = 0, continue_ = 0, depth_ = 0, named_labels_ = 0;
  tree::BlockId block_ = 0;
  bool is_too_deep_ = false;
};

}  // namespace proviso::program
