#pragma once
#include <functional>

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Expr.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Lex/Lexer.h>

#include "lts/base/budget.hpp"
#include "program/tree.hpp"

namespace proviso::program {

/// One of Tree::files.
struct KnownFile {
  std::uint32_t id = 0;
  bool is_supplied = false;
};
using FileLookup = std::function<KnownFile(clang::FileEntryRef)>;

/// Adds the types, variables and functions of one translation unit to a tree.
class Unit {
 public:
  /// Where a member lies. A bit-field lies within an unsigned integer `via`.
  struct Field {
    std::int64_t offset = 0;
    const tree::CType* via = nullptr;
    tree::Bits bits;
  };

  Unit(clang::ASTContext& ast, tree::Tree& whole, FileLookup lookup, std::vector<lts::Diagnostic>& errors,
       const lts::Limits& limits)
      : context(ast), tree(whole), budget(limits), lookup_(std::move(lookup)), errors_(errors) {}

  void translate();

  [[nodiscard]] const tree::CType* type_of(clang::QualType type);
  [[nodiscard]] Field field_of(const clang::FieldDecl& field);
  [[nodiscard]] Place place_of(clang::SourceLocation location);
  [[nodiscard]] std::string_view text_of(clang::SourceRange range);
  [[nodiscard]] bool is_supplied(clang::SourceLocation location);
  [[nodiscard]] tree::SymbolId symbol_of(const clang::ValueDecl& declaration);
  /// A variable that has no name, for a literal.
  [[nodiscard]] tree::SymbolId add_literal(const clang::Expr& literal, tree::Node initialiser, bool is_const);
  void define(const clang::VarDecl& variable);
  void refuse(Place place, std::string message) { errors_.push_back(tree.diagnostic(place, std::move(message))); }

  clang::ASTContext& context;
  tree::Tree& tree;
  lts::Budget budget;

 private:
  void define(const clang::FunctionDecl& function);
  /// Whether this definition is the one that counts.
  [[nodiscard]] bool claim(tree::Symbol& symbol, const clang::ValueDecl& declaration, bool is_weak);
  /// In any part.
  [[nodiscard]] bool is_volatile(clang::QualType type) const;
  /// Leaves what pointers point to for type_of(), since such chains may be of any length.
  [[nodiscard]] const tree::CType* part_type(clang::QualType qualified, unsigned depth);
  [[nodiscard]] tree::CType& entry_for(const clang::Type* type);
  void lay_out(const clang::RecordDecl& record, tree::CType& type);
  [[nodiscard]] std::optional<KnownFile> file_of(clang::FileID file);

  FileLookup lookup_;
  std::vector<lts::Diagnostic>& errors_;
  llvm::DenseMap<const clang::Type*, tree::CType*> types_;
  /// The entries that are filled in, and some that have yet to be.
  llvm::DenseSet<const clang::Type*> described_;
  llvm::SmallVector<const clang::Type*> pointees_;
  llvm::DenseMap<const clang::FieldDecl*, Field> fields_;
  llvm::DenseMap<const clang::Decl*, tree::SymbolId> symbols_;
  llvm::DenseMap<clang::FileID, KnownFile> files_;
};

[[nodiscard]] tree::Body translate_body(Unit& unit, const clang::FunctionDecl& function);
/// Of a variable of static duration.
[[nodiscard]] tree::Node translate_initialiser(Unit& unit, const clang::Expr& initialiser);

}  // namespace proviso::program
