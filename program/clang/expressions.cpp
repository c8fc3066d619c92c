#include <algorithm>
#include <utility>

#include "program/clang/code.hpp"

namespace proviso::program {
namespace {

using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;
using lts::guarded::Op;

Op operation_of(clang::BinaryOperatorKind code) {
  switch (code) {
    case clang::BO_Mul:
      return Op::Multiply;
    case clang::BO_Div:
      return Op::Divide;
    case clang::BO_Rem:
      return Op::Remainder;
    case clang::BO_Add:
      return Op::Add;
    case clang::BO_Sub:
      return Op::Subtract;
    case clang::BO_Shl:
      return Op::ShiftLeft;
    case clang::BO_Shr:
      return Op::ShiftRight;
    case clang::BO_And:
      return Op::BitAnd;
    case clang::BO_Xor:
      return Op::BitXor;
    case clang::BO_Or:
      return Op::BitOr;
    default:
      return clang::BinaryOperator::isEqualityOp(code) ? Op::Equal : Op::LessEqual;
  }
}

bool is_floating(const clang::Stmt* source) {
  const auto* value = llvm::dyn_cast_or_null<clang::Expr>(source);
  return value != nullptr && value->getType()->isRealFloatingType();
}

}  // namespace

std::optional<tree::Node> CodeTranslator::folded(const clang::Expr& source) {
  const tree::CType& type = *unit_.type_of(source.getType());
  clang::Expr::EvalResult result;
  if (!type.is_scalar() || type.is_pointer() || !source.isPRValue() ||
      !source.EvaluateAsRValue(result, unit_.context) || result.HasSideEffects || result.HasUndefinedBehavior ||
      !(result.Val.isInt() || result.Val.isFloat())) {
    return std::nullopt;
  }
  const llvm::APInt bits = result.Val.isInt() ? result.Val.getInt() : result.Val.getFloat().bitcastToAPInt();
  return constant(source, source.getType(),
                  type.is_signed ? Integer{bits.getSExtValue()} : Integer{bits.getZExtValue()});
}

tree::Node CodeTranslator::marked(Node lvalue, bool tree::Local::* flag) {
  const Node* root = &lvalue;
  while (root->kind == Kind::Member || root->kind == Kind::Index || root->kind == Kind::Sequence) {
    root = root->kind == Kind::Sequence ? &root->children.back() : &root->children.front();
  }
  if (root->kind == Kind::Local) body_.locals[root->id].*flag = true;
  return lvalue;
}

tree::Node CodeTranslator::expression(const clang::Expr& outer) {
  const clang::Expr& source = *outer.IgnoreParens();
  // Linking folds integer arithmetic. What it cannot compute is left to Clang.
  if (isa<clang::IntegerLiteral, clang::CharacterLiteral, clang::CXXBoolLiteralExpr, clang::UnaryExprOrTypeTraitExpr,
          clang::OffsetOfExpr, clang::ConstantExpr, clang::TypeTraitExpr, clang::DeclRefExpr, clang::CallExpr>(
          source) ||
      is_floating(&source) || std::ranges::any_of(source.children(), is_floating)) {
    if (auto value = folded(source)) {
      value->text = unit_.text_of(outer.getSourceRange());
      return *std::move(value);
    }
  }
  if (isa<clang::CXXNullPtrLiteralExpr>(source))
    return make(Kind::Convert, source, nodes(constant(source, unit_.context.IntTy, 0)));
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(&source)) return reference(*name);
  if (const auto* converted = dyn_cast<clang::CastExpr>(&source)) return conversion(*converted);
  if (const auto* operation = dyn_cast<clang::UnaryOperator>(&source)) {
    Node node = unary(*operation);
    // A register is known by the name of the macro that stands for all of `(*address)`.
    if (node.kind == Kind::Dereference && outer.getBeginLoc().isMacroID())
      node.text = unit_.text_of(outer.getSourceRange());
    return node;
  }
  if (const auto* operation = dyn_cast<clang::BinaryOperator>(&source)) return binary(*operation);
  if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(&source)) return subscript(*element);
  if (const auto* field = dyn_cast<clang::MemberExpr>(&source)) return member(*field);
  if (const auto* invocation = dyn_cast<clang::CallExpr>(&source)) return call(*invocation);
  if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(&source)) return compound_literal(*literal);
  if (const auto* wrapper = dyn_cast<clang::FullExpr>(&source)) return translate(wrapper->getSubExpr());
  if (source.getStmtClass() == clang::Stmt::MaterializeTemporaryExprClass) return translate(*source.child_begin());
  if (const auto* name = dyn_cast<clang::PredefinedExpr>(&source)) return translate(name->getFunctionName());
  if (isa<clang::StringLiteral>(source)) {
    return make(Kind::Global, source, {}, unit_.add_literal(source, initialiser(source, true), true));
  }
  if (isa<clang::OpaqueValueExpr>(source) && locals_.contains(&source)) {
    return make(Kind::Load, source, nodes(local(source, Kind::Local, locals_[&source])));
  }
  if (const auto* choice = dyn_cast<clang::AbstractConditionalOperator>(&source)) {
    std::vector<Node> steps;
    if (const auto* shortened = dyn_cast<clang::BinaryConditionalOperator>(choice)) {
      const std::uint32_t id = add_local({}, shortened->getCommon()->getType(), source.getBeginLoc());
      locals_[shortened->getOpaqueValue()] = id;
      steps.push_back(local(source, Kind::Declare, id, nodes(translate(shortened->getCommon()))));
    }
    steps.push_back(
        make(Kind::Conditional, source,
             nodes(translate(choice->getCond()), translate(choice->getTrueExpr()), translate(choice->getFalseExpr()))));
    return steps.size() == 1 ? std::move(steps.front()) : make(Kind::Sequence, source, std::move(steps));
  }
  if (const auto* braced = dyn_cast<clang::StmtExpr>(&source)) {
    // The value of a struct is its address, so the locals must last until it has been copied.
    Node inside = source.getType()->isRecordType() ? within_limit(braced->getSubStmt()) : block(braced->getSubStmt());
    Node node = make(Kind::Sequence, source, std::move(inside.children));
    node.block = inside.block;
    return node;
  }
  return unsupported(source, isa<clang::VAArgExpr>(source)    ? "a variable argument list"
                             : isa<clang::AtomicExpr>(source) ? "an atomic operation"
                             : is_floating(&source)           ? "a type wider than 64 bits"
                                                              : "this kind of expression");
}

tree::Node CodeTranslator::reference(const clang::DeclRefExpr& source) {
  const clang::ValueDecl* declaration = source.getDecl();
  if (locals_.contains(declaration)) return local(source, Kind::Local, locals_[declaration]);
  if (!isa<clang::VarDecl, clang::FunctionDecl>(declaration)) return unsupported(source, "a type wider than 64 bits");
  const tree::SymbolId id = unit_.symbol_of(*declaration);
  if (isa<clang::FunctionDecl>(declaration)) body_.mentions.push_back(id);
  return make(Kind::Global, source, {}, id);
}

tree::Node CodeTranslator::conversion(const clang::CastExpr& source) {
  Node operand = translate(source.getSubExpr());
  const auto wrapped = [&](Kind kind) {
    const std::string_view text = operand.text;
    Node node = make(kind, source, nodes(std::move(operand)));
    if (isa<clang::ImplicitCastExpr>(source)) node.text = text;
    return node;
  };
  switch (source.getCastKind()) {
    case clang::CK_LValueToRValue:
      return wrapped(Kind::Load);
    case clang::CK_NullToPointer:  // Also the read of a variable of type nullptr_t.
      return wrapped(source.getSubExpr()->isPRValue() ? Kind::Convert : Kind::Load);
    case clang::CK_ArrayToPointerDecay:
      operand = marked(std::move(operand), &tree::Local::is_addressed);
      return wrapped(Kind::Decay);
    case clang::CK_FunctionToPointerDecay:
    case clang::CK_BuiltinFnToFnPtr:
      return wrapped(Kind::AddressOf);
    case clang::CK_ToUnion:
      return unsupported(source, "a cast to a union");
    case clang::CK_FloatingCast:
    case clang::CK_FloatingToIntegral:
    case clang::CK_FloatingToBoolean:
    case clang::CK_IntegralToFloating:
      return wrapped(Kind::Approximate);
    default:
      return source.isPRValue() ? wrapped(Kind::Convert) : std::move(operand);
  }
}

tree::Node CodeTranslator::unary(const clang::UnaryOperator& source) {
  Node operand = translate(source.getSubExpr());
  const clang::QualType type = source.getType();
  if (source.isIncrementDecrementOp()) {
    const bool is_promoted = unit_.context.isPromotableIntegerType(type);
    const clang::QualType via = is_promoted ? unit_.context.getPromotedIntegerType(type) : type;
    Node node =
        make(Kind::Update, source,
             nodes(marked(std::move(operand), &tree::Local::is_assigned), constant(source, unit_.context.IntTy, 1)));
    node.op = source.isIncrementOp() ? Op::Add : Op::Subtract;
    node.via = unit_.type_of(via);
    node.is_postfix = source.isPostfix();
    return node;
  }
  switch (source.getOpcode()) {
    case clang::UO_AddrOf:
      return make(Kind::AddressOf, source, nodes(marked(std::move(operand), &tree::Local::is_addressed)));
    case clang::UO_Deref:
      return make(Kind::Dereference, source, nodes(std::move(operand)));
    case clang::UO_Plus:
      return operand;
    case clang::UO_LNot:
      return make(Kind::Not, source, nodes(std::move(operand)));
    case clang::UO_Minus:
    case clang::UO_Not: {
      if (is_floating(&source)) return make(Kind::Approximate, source, nodes(std::move(operand)));
      const bool is_minus = source.getOpcode() == clang::UO_Minus;
      Node node = make(Kind::Binary, source, nodes(constant(source, type, is_minus ? 0 : -1), std::move(operand)));
      node.op = is_minus ? Op::Subtract : Op::BitXor;
      return node;
    }
    default:
      return unsupported(source, "a complex number");
  }
}

tree::Node CodeTranslator::binary(const clang::BinaryOperator& source) {
  const clang::BinaryOperatorKind code = source.getOpcode();
  Node left = translate(source.getLHS());
  if (source.isAssignmentOp()) left = marked(std::move(left), &tree::Local::is_assigned);
  Node node = make(source.isCompoundAssignmentOp() ? Kind::Update
                   : code == clang::BO_Assign      ? Kind::Assign
                   : code == clang::BO_Comma       ? Kind::Sequence
                   : code == clang::BO_LAnd        ? Kind::And
                   : code == clang::BO_LOr         ? Kind::Or
                   : is_floating(source.getLHS())  ? Kind::Approximate
                   : source.isComparisonOp()       ? Kind::Compare
                                                   : Kind::Binary,
                   source, nodes(std::move(left), translate(source.getRHS())));
  node.op = operation_of(code);
  if (const auto* compound = dyn_cast<clang::CompoundAssignOperator>(&source)) {
    node.op = operation_of(clang::BinaryOperator::getOpForCompoundAssignment(code));
    node.via = unit_.type_of(compound->getComputationResultType());
  }
  if (code == clang::BO_Add && node[1].type->is_pointer()) std::swap(node.children[0], node.children[1]);
  node.is_reversed = code == clang::BO_LT || code == clang::BO_GE;
  node.is_negated = code == clang::BO_LT || code == clang::BO_GT || code == clang::BO_NE;
  return node;
}

tree::Node CodeTranslator::subscript(const clang::ArraySubscriptExpr& source) {
  const auto* decay = dyn_cast<clang::ImplicitCastExpr>(source.getBase()->IgnoreParens());
  if (decay != nullptr && decay->getCastKind() == clang::CK_ArrayToPointerDecay) {
    return make(Kind::Index, source, nodes(translate(decay->getSubExpr()), translate(source.getIdx())));
  }
  Node sum = make(Kind::Binary, source, nodes(translate(source.getBase()), translate(source.getIdx())));
  sum.type = sum[0].type;
  return make(Kind::Dereference, source, nodes(std::move(sum)));
}

tree::Node CodeTranslator::member(const clang::MemberExpr& source) {
  const Unit::Field field = unit_.field_of(*cast<clang::FieldDecl>(source.getMemberDecl()));
  Node whole = translate(source.getBase());
  if (source.isArrow()) {
    whole = make(Kind::Dereference, source, nodes(std::move(whole)));
    whole.type = unit_.type_of(source.getBase()->getType()->getPointeeType());
  }
  Node node = make(Kind::Member, source, nodes(std::move(whole)));
  node.value = field.offset;
  node.via = field.via;
  node.bits = field.bits;
  if (!source.isPRValue() || source.getType()->isArrayType()) return node;
  return make(Kind::Load, source, nodes(std::move(node)));
}

tree::Node CodeTranslator::call(const clang::CallExpr& source) {
  std::vector<Node> children = nodes(translate(source.getCallee()));
  for (const clang::Expr* argument : source.arguments()) children.push_back(translate(argument));
  Node node = make(Kind::Call, source, std::move(children));
  if (const clang::FunctionDecl* callee = source.getDirectCallee()) {
    const std::string name = callee->getNameAsString();
    if ((tree::is_assertion(name) || tree::is_failed_assertion(name)) && !unit_.is_supplied(source.getBeginLoc())) {
      unit_.tree.assertions.push_back(node.place);
    }
  }
  return node;
}

tree::Node CodeTranslator::compound_literal(const clang::CompoundLiteralExpr& source) {
  Node value = initialiser(*source.getInitializer(), source.isFileScope());
  if (source.isFileScope()) {
    const bool is_const = source.getType().isConstant(unit_.context);
    return make(Kind::Global, source, {}, unit_.add_literal(source, std::move(value), is_const));
  }
  const std::uint32_t id = add_local("(literal)", source.getType(), source.getBeginLoc());
  body_.locals[id].is_assigned = true;
  return make(Kind::Sequence, source,
              nodes(local(source, Kind::Declare, id, nodes(std::move(value))), local(source, Kind::Local, id)));
}

tree::Node CodeTranslator::initialiser(const clang::Expr& value, bool is_static) {
  const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(value.IgnoreParenImpCasts());
  if (is_static && literal != nullptr && value.getType()->isRecordType())
    return initialiser(*literal->getInitializer(), true);
  if (!isa<clang::InitListExpr, clang::StringLiteral>(value.IgnoreParens())) {
    std::optional<Node> known = is_static ? folded(value) : std::nullopt;
    return known ? *std::move(known) : translate(&value);
  }
  std::vector<Node> elements;
  add_elements(value, {}, is_static, elements);
  return make(Kind::List, value, std::move(elements));
}

void CodeTranslator::add_elements(const clang::Expr& value, Unit::Field field, bool is_static,
                                  std::vector<Node>& elements) {
  const auto add = [&](Node part, std::int64_t offset) {
    Node& element = elements.emplace_back(Node{.kind = Kind::Element, .type = part.type, .place = part.place});
    element.has_effects = part.has_effects;
    element.children = nodes(std::move(part));
    element.value = offset;
    element.via = field.via;
    element.bits = field.bits;
  };
  if (isa<clang::ImplicitValueInitExpr, clang::NoInitExpr>(value)) return;
  const tree::CType& type = *unit_.type_of(value.getType());
  const auto* list = dyn_cast<clang::InitListExpr>(value.IgnoreParens());
  const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(value.IgnoreParenImpCasts());
  if (is_static && literal != nullptr && value.getType()->isRecordType()) {
    return add_elements(*literal->getInitializer(), field, true, elements);
  }
  if (const auto* string = dyn_cast<clang::StringLiteral>(value.IgnoreParens())) {
    for (std::int64_t i = 0; i < std::min<std::int64_t>(string->getLength(), type.length()); ++i) {
      add({.kind = Kind::Constant, .type = type.element, .value = string->getCodeUnit(i)},
          field.offset + i * type.element->size);
    }
  } else if (list == nullptr) {
    add(initialiser(value, is_static), field.offset);
  } else if (list->hadArrayRangeDesignator()) {
    // Clang marks `[0 ... 2] = f()`, which calls once, though the call stands in each of its places.
    add(unsupported(value, "a range of elements whose initialiser has side effects"), field.offset);
  } else if (list->getNumInits() == 1 &&
             (list->isStringLiteralInit() || list->isTransparent() || !type.is_aggregate())) {
    add_elements(*list->getInit(0), field, is_static, elements);
  } else if (type.kind == tree::CType::Kind::Array) {
    for (unsigned i = 0; i < list->getNumInits(); ++i) {
      add_elements(*list->getInit(i), {field.offset + i * type.element->size}, is_static, elements);
    }
  } else if (const clang::RecordDecl* record = value.getType()->getAsRecordDecl()) {
    unsigned next = 0;
    for (const clang::FieldDecl* declaration : record->fields()) {
      if (declaration->isUnnamedBitField() || next == list->getNumInits()) continue;
      if (record->isUnion() && declaration != list->getInitializedFieldInUnion()) continue;
      Unit::Field inner = unit_.field_of(*declaration);
      inner.offset += field.offset;
      add_elements(*list->getInit(next++), inner, is_static, elements);
    }
  }
}

}  // namespace proviso::program
