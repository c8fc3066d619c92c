#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "program/clang/code.hpp"

namespace proviso::program {
namespace {

/// False for implicit int, under whatever pointers and parentheses.
bool names_a_type(const clang::VarDecl& variable) {
  clang::TypeLoc type = variable.getTypeSourceInfo()->getTypeLoc();
  while (const clang::TypeLoc inner = type.getNextTypeLoc()) type = inner;
  return type.getBeginLoc().isValid();
}

}  // namespace

using llvm::cast;
using llvm::dyn_cast;
using llvm::isa;

tree::Body translate_body(Unit& unit, const clang::FunctionDecl& function) {
  return CodeTranslator(unit).body(function);
}

tree::Node translate_initialiser(Unit& unit, const clang::Expr& initialiser) {
  return CodeTranslator(unit).initialiser(initialiser, true);
}

tree::Body CodeTranslator::body(const clang::FunctionDecl& function) {
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    locals_[parameter] = add_local(parameter->getNameAsString(), parameter->getType(), parameter->getLocation());
  }
  body_.parameter_count = function.getNumParams();
  body_.result = unit_.type_of(function.getReturnType());
  body_.blocks.push_back({.end = unit_.place_of(function.getBody()->getEndLoc())});
  body_.code = within_limit(function.getBody());
  return std::move(body_);
}

tree::Node CodeTranslator::make(Kind kind, const clang::Stmt& source, std::vector<Node> children, std::uint32_t id) {
  unit_.budget.charge(16);
  Node node{.kind = kind, .type = void_, .children = std::move(children), .id = id};
  if (const auto* value = dyn_cast<clang::Expr>(&source)) {
    node.type = unit_.type_of(value->getType());
    node.text = unit_.text_of(value->getSourceRange());
  }
  node.place = unit_.place_of(source.getBeginLoc());
  if (kind == Kind::Label) body_.labels[id] = block_;
  node.has_effects = kind == Kind::Assign || kind == Kind::Update || kind == Kind::Call || kind == Kind::Assembly;
  node.has_variables = node.has_effects || kind == Kind::Load;
  for (const Node& child : node.children) {
    node.has_effects |= child.has_effects;
    node.has_label |= child.has_label;
    node.has_variables |= child.has_variables;
  }
  return node;
}

tree::Node CodeTranslator::constant(const clang::Stmt& source, clang::QualType type, Integer value) {
  Node node = make(Kind::Constant, source);
  node.type = unit_.type_of(type);
  node.value = value;
  return node;
}

tree::Node CodeTranslator::unsupported(const clang::Stmt& source, std::string_view what) {
  Node node = make(Kind::Unsupported, source);
  node.text = what;
  return node;
}

tree::Node CodeTranslator::translate(const clang::Stmt* source) {
  const bool is_block = llvm::isa_and_nonnull<clang::CompoundStmt, clang::IfStmt, clang::SwitchStmt, clang::ForStmt,
                                              clang::WhileStmt, clang::DoStmt>(source);
  return is_block ? block(source) : within_limit(source);
}

tree::Node CodeTranslator::block(const clang::Stmt* source) {
  const tree::BlockId id = body_.blocks.size(), outer = std::exchange(block_, id);
  body_.blocks.emplace_back();
  Node node = within_limit(source);
  block_ = outer;
  body_.blocks[id].last = body_.blocks.size() - 1;
  if (!body_.blocks[id].has_locals) return node;
  body_.blocks[id].end = unit_.place_of(source->getEndLoc());
  if (!isa<clang::CompoundStmt>(source)) {
    node = make(Kind::Sequence, *source, nodes(std::move(node)));
    node.type = void_;
  }
  node.block = id;
  return node;
}

tree::Node CodeTranslator::within_limit(const clang::Stmt* source) {
  constexpr std::uint32_t deepest = 1000;
  if (source == nullptr) return {.type = void_};
  if (depth_ == deepest) {
    Node node = unsupported(*source, "deep nesting");
    if (!std::exchange(is_too_deep_, true)) {
      unit_.refuse(node.place, fmt::format("statements and expressions nest deeper than the limit of {}", deepest));
    }
    return node;
  }
  ++depth_;
  Node node = isa<clang::Expr>(source) ? expression(*cast<clang::Expr>(source)) : statement(*source);
  --depth_;
  return node;
}

std::uint32_t CodeTranslator::add_label() {
  body_.labels.emplace_back();
  return body_.labels.size() - 1;
}

std::uint32_t CodeTranslator::label_of(const void* key) {
  const auto [known, is_new] = labels_.try_emplace(key);
  if (is_new) known->second = add_label();
  return known->second;
}

std::uint32_t CodeTranslator::add_local(std::string name, clang::QualType type, clang::SourceLocation location) {
  body_.locals.push_back({std::move(name), unit_.type_of(type), unit_.place_of(location), block_});
  if (block_ != 0) body_.blocks[block_].has_locals = true;
  return body_.locals.size() - 1;
}

tree::Node CodeTranslator::local(const clang::Stmt& source, Kind kind, std::uint32_t id, std::vector<Node> children) {
  Node node = make(kind, source, std::move(children), id);
  node.type = kind == Kind::Local ? body_.locals[id].type : void_;
  return node;
}

tree::Node CodeTranslator::statement(const clang::Stmt& source) {
  if (const auto* compound = dyn_cast<clang::CompoundStmt>(&source)) {
    std::vector<Node> children;
    children.reserve(compound->size());
    bool has_declared = false;
    for (const clang::Stmt* child : compound->body()) {
      children.push_back(translate(child));
      body_.can_skip |= has_declared && children.back().has_label;
      has_declared |= isa<clang::DeclStmt>(child);
    }
    return make(Kind::Sequence, source, std::move(children));
  }
  if (const auto* choice = dyn_cast<clang::IfStmt>(&source)) {
    Node condition = translate(choice->getCond()), then = block(choice->getThen());
    return make(Kind::Conditional, source, nodes(std::move(condition), std::move(then), block(choice->getElse())));
  }
  if (const auto* repeat = dyn_cast<clang::ForStmt>(&source)) {
    Node start = translate(repeat->getInit());
    return make(Kind::Sequence, source,
                nodes(std::move(start), loop(source, repeat->getCond(), repeat->getBody(), repeat->getInc())));
  }
  if (const auto* repeat = dyn_cast<clang::WhileStmt>(&source)) {
    return loop(source, repeat->getCond(), repeat->getBody(), nullptr);
  }
  if (const auto* repeat = dyn_cast<clang::DoStmt>(&source)) {
    return loop(source, repeat->getCond(), repeat->getBody(), nullptr);
  }
  if (const auto* leave = dyn_cast<clang::ReturnStmt>(&source)) {
    ++body_.return_count;
    const clang::Expr* value = leave->getRetValue();
    return make(Kind::Return, source, value != nullptr ? nodes(translate(value)) : nodes());
  }
  if (const auto* list = dyn_cast<clang::DeclStmt>(&source)) return declarations(*list);
  if (const auto* cases = dyn_cast<clang::SwitchStmt>(&source)) return selection(*cases);
  if (const auto* code = dyn_cast<clang::AsmStmt>(&source)) return assembly(*code);
  if (const auto* attributed = dyn_cast<clang::AttributedStmt>(&source)) return translate(attributed->getSubStmt());
  if (const auto* jump = dyn_cast<clang::GotoStmt>(&source)) {
    return make(Kind::Goto, source, {}, label_of(jump->getLabel()));
  }
  if (isa<clang::LabelStmt, clang::SwitchCase>(source)) return labelled(source);
  if (isa<clang::BreakStmt>(source)) return make(Kind::Goto, source, {}, break_);
  if (isa<clang::ContinueStmt>(source)) return make(Kind::Goto, source, {}, continue_);
  if (isa<clang::NullStmt>(source)) return make(Kind::Sequence, source);
  return unsupported(source, isa<clang::IndirectGotoStmt>(source) ? "a computed goto" : "this kind of statement");
}

tree::Node CodeTranslator::declarations(const clang::DeclStmt& source) {
  std::vector<Node> children;
  for (const clang::Decl* declaration : source.decls()) {
    const auto* variable = dyn_cast<clang::VarDecl>(declaration);
    const auto* alias = dyn_cast<clang::TypedefNameDecl>(declaration);
    if ((alias != nullptr && alias->getUnderlyingType()->isVariablyModifiedType()) ||
        (variable != nullptr && variable->getType()->isVariablyModifiedType())) {
      children.push_back(unsupported(source, "an array of variable length"));
    }
    if (variable == nullptr) continue;
    if (!variable->hasLocalStorage()) {
      unit_.define(*variable);
      continue;
    }
    if (variable->getStorageClass() == clang::SC_Auto && variable->hasInit() && !names_a_type(*variable)) {
      unit_.refuse(unit_.place_of(variable->getLocation()), "'auto' without a type needs C23; in older C it means int");
    }
    if (variable->hasAttr<clang::CleanupAttr>()) children.push_back(unsupported(source, "the attribute 'cleanup'"));
    const std::uint32_t id = add_local(variable->getNameAsString(), variable->getType(), variable->getLocation());
    locals_[variable] = id;
    children.push_back(local(source, Kind::Declare, id,
                             variable->hasInit() ? nodes(initialiser(*variable->getInit(), false)) : nodes()));
    children.back().place = body_.locals[id].place;
  }
  return make(Kind::Sequence, source, std::move(children));
}

tree::Node CodeTranslator::loop(const clang::Stmt& source, const clang::Expr* condition, const clang::Stmt* body,
                                const clang::Expr* step) {
  Node test = condition != nullptr ? translate(condition) : constant(source, unit_.context.IntTy, 1);
  const std::uint32_t outer_break = std::exchange(break_, add_label());
  const std::uint32_t outer_continue = std::exchange(continue_, add_label());
  Node inside = block(body);
  Node next = make(Kind::Label, source, {}, std::exchange(continue_, outer_continue));
  Node end = make(Kind::Label, source, {}, std::exchange(break_, outer_break));
  inside = make(Kind::Sequence, source, nodes(std::move(inside), std::move(next)));
  Node repeat = make(Kind::Loop, source, nodes(std::move(test), std::move(inside), translate(step)));
  repeat.is_reversed = isa<clang::DoStmt>(source);
  return make(Kind::Sequence, source, nodes(std::move(repeat), std::move(end)));
}

tree::Node CodeTranslator::case_value(const clang::Expr& source) {
  // Clang has a value even for a label that overflows, such as `1 << 31`, and a switch on a wider type is not modelled.
  return constant(source, source.getType(), source.EvaluateKnownConstInt(unit_.context).extOrTrunc(64).getZExtValue());
}

tree::Node CodeTranslator::selection(const clang::SwitchStmt& source) {
  std::vector<Node> children = nodes(translate(source.getCond()));
  const std::uint32_t outer_break = std::exchange(break_, add_label());
  const std::uint32_t named_before = named_labels_;
  children.push_back(block(source.getBody()));
  std::uint32_t otherwise = break_;
  for (const clang::SwitchCase* one = source.getSwitchCaseList(); one != nullptr; one = one->getNextSwitchCase()) {
    if (const auto* values = dyn_cast<clang::CaseStmt>(one)) {
      const clang::Expr* high = values->getRHS() != nullptr ? values->getRHS() : values->getLHS();
      children.push_back(
          make(Kind::Case, *one, nodes(case_value(*values->getLHS()), case_value(*high)), label_of(one)));
    } else {
      otherwise = label_of(one);
    }
  }
  std::reverse(children.begin() + 2, children.end());
  Node end = make(Kind::Label, source, {}, std::exchange(break_, outer_break));
  Node cases = make(Kind::Switch, source, std::move(children), otherwise);
  // Only the switch itself jumps to its cases.
  cases.has_label = named_labels_ != named_before;
  return make(Kind::Sequence, source, nodes(std::move(cases), std::move(end)));
}

tree::Node CodeTranslator::labelled(const clang::Stmt& source) {
  std::vector<Node> children;
  const clang::Stmt* rest = &source;
  while (isa<clang::LabelStmt, clang::SwitchCase>(rest)) {
    const auto* named = dyn_cast<clang::LabelStmt>(rest);
    children.push_back(make(Kind::Label, *rest, {}, named != nullptr ? label_of(named->getDecl()) : label_of(rest)));
    children.back().has_label = true;
    named_labels_ += named != nullptr ? 1 : 0;
    children.back().value = named != nullptr && named->getDecl()->isUsed() ? 1 : 0;
    rest = named != nullptr ? named->getSubStmt() : cast<clang::SwitchCase>(rest)->getSubStmt();
  }
  children.push_back(translate(rest));
  return make(Kind::Sequence, source, std::move(children));
}

tree::Node CodeTranslator::assembly(const clang::AsmStmt& source) {
  const auto* gnu = dyn_cast<clang::GCCAsmStmt>(&source);
  if (gnu != nullptr && gnu->isAsmGoto()) return unsupported(source, "asm goto");
  std::vector<Node> children;
  for (const clang::Expr* output : source.outputs()) {
    children.push_back(marked(translate(output), &tree::Local::is_assigned));
  }
  for (const clang::Expr* input : source.inputs()) children.push_back(translate(input));
  Node node = make(Kind::Assembly, source, std::move(children), source.getNumOutputs());
  for (unsigned i = 0; i < source.getNumClobbers(); ++i) node.value |= source.getClobber(i) == "memory" ? 1 : 0;
  return node;
}

}  // namespace proviso::program
