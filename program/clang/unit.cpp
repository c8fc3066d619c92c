#include "program/clang/unit.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace proviso::program {

using tree::CType;

std::optional<KnownFile> Unit::file_of(clang::FileID file) {
  if (const auto known = files_.find(file); known != files_.end()) return known->second;
  const auto entry = context.getSourceManager().getFileEntryRefForID(file);
  if (!entry) return std::nullopt;
  return files_[file] = lookup_(*entry);
}

Place Unit::place_of(clang::SourceLocation location) {
  if (location.isInvalid()) return {};
  const clang::SourceManager& sources = context.getSourceManager();
  const auto [id, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
  const auto file = file_of(id);
  return file ? Place{file->id, sources.getLineNumber(id, offset), sources.getColumnNumber(id, offset)} : Place{};
}

bool Unit::is_supplied(clang::SourceLocation location) {
  const clang::SourceManager& sources = context.getSourceManager();
  const auto file = file_of(sources.getFileID(sources.getExpansionLoc(location)));
  return !file || file->is_supplied;
}

std::string_view Unit::text_of(clang::SourceRange range) {
  if (range.isInvalid()) return {};
  const clang::SourceManager& sources = context.getSourceManager();
  const auto in_file = [&](clang::CharSourceRange tokens) {
    return clang::Lexer::makeFileCharRange(tokens, sources, context.getLangOpts());
  };
  clang::CharSourceRange characters = in_file(clang::CharSourceRange::getTokenRange(range));
  if (characters.isInvalid()) characters = in_file(sources.getExpansionRange(range));
  if (characters.isInvalid()) return {};
  const auto [id, begin] = sources.getDecomposedLoc(characters.getBegin());
  const auto file = file_of(id);
  if (!file) return {};
  return std::string_view(tree.files[file->id]->text).substr(begin, sources.getFileOffset(characters.getEnd()) - begin);
}

const CType* Unit::type_of(clang::QualType type) {
  const CType* result = part_type(type, 0);
  while (!pointees_.empty()) std::ignore = part_type({pointees_.pop_back_val(), 0}, 0);
  return result;
}

CType& Unit::entry_for(const clang::Type* type) {
  CType*& entry = types_[type];
  if (entry == nullptr) entry = &tree.types.emplace_back();
  return *entry;
}

const CType* Unit::part_type(clang::QualType qualified, unsigned depth) {
  constexpr unsigned deepest = 256;
  const clang::Type* type =
      (qualified->isNullPtrType() ? context.VoidPtrTy : qualified.getCanonicalType()).getTypePtr();
  CType& result = entry_for(type);
  if (!described_.insert(type).second) return &result;
  if (const auto* atomic = type->getAs<clang::AtomicType>()) {
    result = *part_type(atomic->getValueType(), depth);
    result.is_atomic = true;
    return &result;
  }
  // The parts come first, since Clang finds a size by recursion without a limit.
  const clang::RecordDecl* record = type->getAsRecordDecl();
  const clang::RecordDecl* definition = record != nullptr ? record->getDefinition() : nullptr;
  const auto part = [&](clang::QualType inner) {
    const CType* found = depth < deepest ? part_type(inner, depth + 1) : nullptr;
    if (found != nullptr) result.depth = std::max(result.depth, found->depth + 1);
    if (found != nullptr && result.depth <= deepest) return found;
    throw lts::InputError(
        {tree.diagnostic(definition != nullptr ? place_of(definition->getLocation()) : Place(),
                         fmt::format("structs and arrays nest deeper than the limit of {}", deepest))});
  };
  if (type->isArrayType()) result.element = part(type->getAsArrayTypeUnsafe()->getElementType());
  if (definition != nullptr) {
    for (const clang::FieldDecl* field : definition->fields()) part(field->getType());
  }
  if (!type->isIncompleteType() && !type->isFunctionType() && !type->isPlaceholderType() &&
      type->isConstantSizeType()) {
    result.size = context.getTypeSizeInChars(type).getQuantity();
  }
  const bool fits = result.size > 0 && result.size <= 8;
  if (type->isVoidType()) {
    result.kind = CType::Kind::Void;
  } else if (type->isBooleanType()) {
    result.kind = CType::Kind::Bool;
  } else if (type->isIntegerType() && !type->isBitIntType() && fits) {
    result.kind = CType::Kind::Integer;
    result.is_signed = type->isSignedIntegerOrEnumerationType();
  } else if (type->isRealFloatingType() && fits) {
    result.kind = CType::Kind::Float;
  } else if (type->isPointerType() && !type->isVariablyModifiedType()) {
    result.kind = CType::Kind::Pointer;
    result.points_to_const = type->getPointeeType().isConstant(context);
    pointees_.push_back(type->getPointeeType().getTypePtr());
    result.element = &entry_for(pointees_.back());
  } else if (type->isArrayType() && !type->isVariablyModifiedType()) {
    result.kind = CType::Kind::Array;
  } else if (record != nullptr) {
    result.kind = record->isUnion() ? CType::Kind::Union : CType::Kind::Struct;
    if (definition != nullptr) lay_out(*definition, result);
  } else {
    result.kind = type->isFunctionType() ? CType::Kind::Function : CType::Kind::Unsupported;
  }
  return &result;
}

void Unit::lay_out(const clang::RecordDecl& record, CType& type) {
  const clang::ASTRecordLayout& layout = context.getASTRecordLayout(&record);
  const auto first_bit = [&](const clang::FieldDecl* field) -> std::int64_t {
    return layout.getFieldOffset(field->getFieldIndex());
  };
  const auto end_byte = [&](const clang::FieldDecl* field) -> std::int64_t {
    return (first_bit(field) + field->getBitWidthValue() + 7) / 8;
  };
  const auto unsigned_of = [&](std::int64_t size) {
    return &tree.types.emplace_back(CType{size <= 8 ? CType::Kind::Integer : CType::Kind::Unsupported, size});
  };
  std::vector<const clang::FieldDecl*> run;
  const auto close_run = [&] {
    if (run.empty()) return;
    const std::int64_t begin = first_bit(run.front()) / 8, size = end_byte(run.back()) - begin;
    std::string name;
    for (const clang::FieldDecl* field : run) {
      // A run too long for an integer is read field by field.
      const std::int64_t offset = size <= 8 ? begin : first_bit(field) / 8;
      const CType* via = unsigned_of(size <= 8 ? size : end_byte(field) - offset);
      const std::int64_t width = field->getBitWidthValue(), before = first_bit(field) - offset * 8;
      const std::int64_t shift = tree.is_big_endian ? via->size * 8 - before - width : before;
      fields_[field] = {offset, via, {static_cast<std::uint8_t>(shift), static_cast<std::uint8_t>(width)}};
      if (!name.empty()) name += ',';
      name += field->getName();
    }
    type.members.push_back({run.size() > 1 ? fmt::format("{{{}}}", name) : name, begin, unsigned_of(size)});
    run.clear();
  };
  for (const clang::FieldDecl* field : record.fields()) {
    if (field->isUnnamedBitField()) continue;
    if (!run.empty() && (record.isUnion() || !field->isBitField() || first_bit(field) / 8 >= end_byte(run.back()))) {
      close_run();
    }
    if (field->isBitField()) {
      run.push_back(field);
    } else {
      fields_[field] = {first_bit(field) / 8};
      type.members.push_back({field->getNameAsString(), first_bit(field) / 8, part_type(field->getType(), 0)});
    }
  }
  close_run();
}

Unit::Field Unit::field_of(const clang::FieldDecl& field) {
  std::ignore = type_of(context.getCanonicalTagType(field.getParent()));
  return fields_.lookup(&field);
}

bool Unit::is_volatile(clang::QualType type) const {
  const clang::QualType element = context.getBaseElementType(type);
  const clang::RecordDecl* record = element->getAsRecordDecl();
  return element.isVolatileQualified() || (record != nullptr && record->hasVolatileMember());
}

tree::SymbolId Unit::symbol_of(const clang::ValueDecl& declaration) {
  const auto [known, is_new] = symbols_.try_emplace(declaration.getCanonicalDecl(), tree.symbols.size());
  if (!is_new) return known->second;
  const std::string name = declaration.getNameAsString();
  const bool is_static = !declaration.hasExternalFormalLinkage();
  const auto* label = declaration.getMostRecentDecl()->getAttr<clang::AsmLabelAttr>();
  if (!is_static) {
    known->second =
        tree.externals.try_emplace(label != nullptr ? label->getLabel().str() : name, known->second).first->second;
  }
  const tree::SymbolId id = known->second;
  if (id == tree.symbols.size()) {
    tree.symbols.push_back({.name = name,
                            .type = type_of(declaration.getType()),
                            .place = place_of(declaration.getLocation()),
                            .is_static = is_static,
                            .is_const = declaration.getType().isConstant(context)});
  }
  tree::Symbol& symbol = tree.symbols[id];
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration.getMostRecentDecl());
  if (symbol.is_function() != (function != nullptr)) {
    refuse(place_of(declaration.getLocation()),
           fmt::format("'{}' is a function in one file and a variable in another", name));
  } else if (function != nullptr) {
    symbol.is_declared |= !function->isImplicit() || function->getBuiltinID() != 0;
    symbol.is_library |=
        function->hasAttr<clang::AnnotateAttr>() && is_supplied(function->getFirstDecl()->getLocation());
    symbol.never_returns |= function->isNoReturn();
    symbol.is_pure |= function->hasAttr<clang::ConstAttr>() || function->hasAttr<clang::PureAttr>();
    if (function->isVariadic()) symbol.fixed_parameters = function->getNumParams();
  } else {
    const auto& latest = *llvm::cast<clang::ValueDecl>(declaration.getMostRecentDecl());
    symbol.may_change |=
        !latest.getType().isConstant(context) || is_volatile(latest.getType()) || latest.hasAttr<clang::AnnotateAttr>();
  }
  return id;
}

tree::SymbolId Unit::add_literal(const clang::Expr& literal, tree::Node initialiser, bool is_const) {
  constexpr std::size_t longest_name = 40;
  tree.symbols.push_back({.name = std::string(text_of(literal.getSourceRange()).substr(0, longest_name)),
                          .type = type_of(literal.getType()),
                          .place = place_of(literal.getBeginLoc()),
                          .definition = tree::Symbol::Definition::Strong,
                          .is_static = true,
                          .is_const = is_const,
                          .initialiser = std::move(initialiser)});
  return tree.symbols.size() - 1;
}

bool Unit::claim(tree::Symbol& symbol, const clang::ValueDecl& declaration, bool is_weak) {
  using Definition = tree::Symbol::Definition;
  const Place place = place_of(declaration.getLocation());
  if (symbol.definition == Definition::Strong && !is_weak) {
    refuse(place, fmt::format("'{}' is already defined at {}:{}", symbol.name, tree.files[symbol.place.file]->name,
                              symbol.place.line));
  }
  if (symbol.definition == Definition::Strong || (is_weak && (symbol.body || symbol.initialiser))) return false;
  symbol.definition = is_weak ? Definition::Weak : Definition::Strong;
  symbol.place = place;
  symbol.type = type_of(declaration.getType());
  return true;
}

void Unit::define(const clang::VarDecl& variable) {
  if (variable.isThisDeclarationADefinition() == clang::VarDecl::DeclarationOnly) return;
  tree::Symbol& symbol = tree.symbols[symbol_of(variable)];
  // A variable at a fixed address that the program does not initialise is a register.
  const bool is_const = variable.getType().isConstant(context);
  if (variable.hasAttr<clang::AnnotateAttr>() && !variable.hasInit() && (is_const || is_volatile(variable.getType()))) {
    return;
  }
  if (!claim(symbol, variable, !variable.hasInit() || variable.isWeak())) return;
  symbol.is_const = is_const;
  symbol.initialiser.reset();
  if (!variable.hasInit()) return;
  symbol.initialiser = translate_initialiser(*this, *variable.getInit());
  if (!variable.hasFlexibleArrayInit(context)) return;
  // The initialiser gives the last member its length.
  CType& whole = tree.types.emplace_back(*symbol.type);
  CType& tail = tree.types.emplace_back(*whole.members.back().type);
  tail.size = variable.getFlexibleArrayInitChars(context).getQuantity();
  whole.members.back().type = &tail;
  whole.size = std::max(whole.size, whole.members.back().offset + tail.size);
  symbol.type = &whole;
}

void Unit::define(const clang::FunctionDecl& function) {
  if (!function.doesThisDeclarationHaveABody()) return;
  const clang::SourceManager& sources = context.getSourceManager();
  const bool is_in_main_file = sources.isInMainFile(sources.getExpansionLoc(function.getLocation()));
  const bool is_from_us = is_supplied(function.getLocation());
  if (is_from_us && !function.hasExternalFormalLinkage() && !function.isReferenced()) return;
  // The program may use a name of the library for a variable.
  const auto taken = tree.externals.find(function.getName());
  if (is_from_us && taken != tree.externals.end() && !tree.symbols[taken->second].is_function()) return;
  tree::Symbol& symbol = tree.symbols[symbol_of(function)];
  if (!claim(symbol, function, function.isInlined() || function.isWeak())) return;
  symbol.is_in_main_file = is_in_main_file && !is_from_us;
  symbol.is_supplied = is_from_us;
  symbol.body = translate_body(*this, function);
}

void Unit::translate() {
  tree.is_big_endian = context.getTargetInfo().isBigEndian();
  for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
    if (const auto* alias = declaration->getAttr<clang::AliasAttr>()) {
      // Calls of a weak alias are those of an undefined function, unless another file defines it.
      if (llvm::isa<clang::FunctionDecl>(declaration) && declaration->hasAttr<clang::WeakAttr>()) continue;
      refuse(place_of(alias->getLocation()), "the attribute 'alias' is not supported");
    } else if (const auto* constructor = declaration->getAttr<clang::ConstructorAttr>()) {
      refuse(place_of(constructor->getLocation()), "the attribute 'constructor' is not supported");
    } else if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration)) {
      define(*function);
    } else if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration)) {
      define(*variable);
    }
  }
}

}  // namespace proviso::program
