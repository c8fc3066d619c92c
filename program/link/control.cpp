#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "program/link/lowering.hpp"

namespace proviso::program {

void Lowering::run(const Node& node) {
  if (!builder_.is_reachable() && !node.has_label && node.kind != Kind::Label) return;
  link_.budget.charge(node_work);
  ++depth_;
  if (node.place.line != 0) at(node.place);
  const bool is_compound = node.kind == Kind::Sequence || node.kind == Kind::Conditional || node.kind == Kind::Loop ||
                           node.kind == Kind::Switch || node.kind == Kind::Label;
  // A path lists each line that it passes, even one that changes nothing.
  if (link_.options.is_open && thread_ && !frame_->call && !is_compound &&
      (node.kind != Kind::Declare || !node.children.empty())) {
    builder_.add({});
  }
  switch (node.kind) {
    case Kind::Sequence:
      sequence(node, {});
      break;
    case Kind::Conditional: {
      const LocationId yes = builder_.label(), no = builder_.label(), end = builder_.label();
      branch(node[0], yes, no);
      builder_.bind(yes);
      run(node[1]);
      builder_.jump(end);
      builder_.bind(no);
      run(node[2]);
      builder_.bind(end);
      break;
    }
    case Kind::Declare:
      declare(node);
      break;
    case Kind::Loop:
      loop(node);
      break;
    case Kind::Switch:
      select(node);
      break;
    case Kind::Label:
      builder_.bind(label(node.id));
      if (node.value != 0) builder_.resume(label(node.id));
      break;
    case Kind::Goto:
      leave_blocks(frame_->function.body->labels[node.id]);
      builder_.jump(label(node.id));
      break;
    case Kind::Return:
      leave(node);
      break;
    case Kind::Assembly:
      assembly(node);
      break;
    default:
      evaluate(node, false);
  }
  --depth_;
}

Value Lowering::sequence(const Node& node, const std::function<Value(const Node&)>& last) {
  if (node.block != 0) {
    frame_->blocks.push_back(node.block);
    access_.enter(frame_->scope());
  }
  const bool has_value = last && !node.children.empty();
  for (const Node& child : std::span(node.children).first(node.children.size() - (has_value ? 1 : 0))) run(child);
  Value value = has_value ? last(node.children.back()) : zero(*node.type);
  if (node.block != 0) {
    at(frame_->function.body->blocks[node.block].end);
    access_.leave(frame_->scope());
    frame_->blocks.pop_back();
  }
  return value;
}

void Lowering::leave_blocks(tree::BlockId destination) {
  for (const tree::BlockId block : std::views::reverse(frame_->blocks)) {
    if (block == 0 || (block <= destination && destination <= frame_->function.body->blocks[block].last)) break;
    access_.end_lives({frame_->context, block});
  }
}

void Lowering::decide(const Node& condition, const Expr& holds, LocationId yes, LocationId no, bool keeps_both) {
  const std::string text = frame_ == nullptr || frame_->call ? "" : one_line(condition.text);
  builder_.branch({{holds, yes, text}, {!holds, no, text.empty() ? "" : fmt::format("!({})", text)}}, keeps_both);
}

void Lowering::branch(const Node& condition, LocationId yes, LocationId no) {
  if (!builder_.is_reachable()) return;
  if (condition.kind == Kind::Not) return branch(condition[0], no, yes);
  if (condition.kind == Kind::And || condition.kind == Kind::Or) {
    const LocationId undecided = builder_.label();
    branch(condition[0], condition.kind == Kind::And ? undecided : yes, condition.kind == Kind::And ? no : undecided);
    builder_.bind(undecided);
    return branch(condition[1], yes, no);
  }
  const Expr holds = test(condition);
  at(condition.place);
  decide(condition, holds, yes, no, link_.options.is_open && condition.has_variables && !frame_->call);
}

void Lowering::loop(const Node& node) {
  const LocationId head = builder_.label(node.has_label), body = builder_.label(node.has_label), end = builder_.label();
  ++access_.loop_depth;
  if (!node.is_reversed) {
    builder_.bind(head);
    branch(node[0], body, end);
  }
  builder_.bind(body);
  run(node[1]);
  run(node[2]);
  at(node.place);
  if (node.is_reversed) {
    branch(node[0], body, end);
  } else {
    builder_.jump(head);
  }
  --access_.loop_depth;
  builder_.bind(end);
}

void Lowering::select(const Node& node) {
  Expr value = evaluate(node[0]).number;
  const Type type = value.type();
  if (value.op() == Op::Cast && !value.may_wrap()) value = Expr(value[0]);
  const std::string subject = one_line(node[0].text);
  std::vector<Builder::Arm> arms;
  std::vector<Expr> others;
  for (const Node& one : std::span(node.children).subspan(2)) {
    const Range values{Expr::constant(type, one[0].value).value(), Expr::constant(type, one[1].value).value()};
    const std::string low = one_line(one[0].text), high = one_line(one[1].text);
    arms.push_back({lies_in(value, values), label(one.id),
                    values.size() == 1 ? fmt::format("{} == {}", subject, low)
                                       : fmt::format("{} in {} ... {}", subject, low, high)});
    others.push_back(!arms.back().condition);
  }
  arms.push_back({Expr::make(Op::And, others), label(node.id), fmt::format("{} matches no case", subject)});
  at(node[0].place);
  builder_.branch(std::move(arms), link_.options.is_open && node[0].has_variables);
  run(node[1]);
}

void Lowering::initialise(const Value& address, const tree::CType& type, const Node& value) {
  const Node whole{.type = &type};
  if (value.kind != Kind::List) {
    const Value first = access_.convert(evaluate(value), *value.type, type);
    at(value.place);
    store(whole, address, first);
    return;
  }
  std::int64_t covered = 0;
  for (const Node& part : value.children) covered += part.via == nullptr ? part.type->size : 0;
  const Layout& layout = *objects_.layout(type);
  for (const Leaf& leaf : layout) covered += leaf.is_padding ? leaf.cells() : 0;
  const bool is_cleared = !thread_ || covered != type.size || std::ranges::any_of(layout, &Leaf::is_array);
  if (thread_ && is_cleared) access_.fill(address, type, Expr::constant(index_type, 0), {});
  for (const Node& part : value.children) {
    const Value content = evaluate(part[0]);
    if (!(is_cleared && part.type->is_scalar() && content.sum().is_false())) {
      store(part, address.plus(static_cast<std::int64_t>(part.value)), content);
    }
  }
}

void Lowering::initialise(tree::SymbolId variable) {
  const tree::Symbol& symbol = link_.tree.symbols[variable];
  const ObjectId object = link_.globals[variable];
  initialise(address_of(object), *symbol.type, *symbol.initialiser);
  if (builder_.is_reachable()) return;
  for (Object::Facts& facts : objects_[object].facts) {
    facts.is_approximate = true;
    join(facts.targets, {{stray}});
  }
}

void Lowering::declare(const Node& node) {
  const tree::Local& local = frame_->function.body->locals[node.id];
  if (local.is_addressed && !frame_->function.body->code.has_label) {
    access_.unseen[local_object(node.id)] = access_.loop_depth;
  }
  if (node.children.empty()) return access_.scramble(local_object(node.id), Choice::Indeterminate);
  if (node[0].kind == Kind::List || !local.type->is_scalar()) {
    return initialise(address_of(local_object(node.id)), *local.type, node[0]);
  }
  const Value value = access_.convert(evaluate(node[0]), *node[0].type, *local.type);
  at(node.place);
  // A jump past the declaration would leave the local without this value.
  if (!local.is_assigned && !local.is_addressed && value.all(&Expr::is_constant) && !frame_->function.body->can_skip) {
    frame_->bound[node.id] = value;
  } else {
    access_.store(address_of(local_object(node.id)), *local.type, value, local.name);
  }
}

void Lowering::leave(const Node& node) {
  const tree::Body& body = *frame_->function.body;
  if (!node.children.empty() && body.result->kind == tree::CType::Kind::Void) {
    run(node[0]);
  } else if (!node.children.empty()) {
    const Value value = evaluate(node[0]);
    at(node.place);
    if (!builder_.is_reachable()) return;
    frame_->returned = value;
    if (body.result->is_aggregate()) {
      access_.copy(*frame_->result, value, *body.result, text_of(node[0]));
    } else if (frame_->result) {
      builder_.assign(frame_->result->number, value.sum());
      join(frame_->result->targets, value.targets);
    }
  }
  if (builder_.is_reachable()) ++frame_->returns;
  leave_blocks(0);
  builder_.jump(frame_->end);
}

void Lowering::assembly(const Node& node) {
  std::vector<Value> values;
  Targets given;
  for (const Node& operand : node.children) {
    values.push_back(access_.frozen(evaluate(operand)));
    if (values.size() > node.id) join(given, values.back().targets);
  }
  at(node.place);
  link_.trust.add(Trust::Kind::Assembly, where());
  objects_.escape(given, false);
  if (node.value != 0) access_.clobber("asm", Choice::Approximation);
  for (std::uint32_t i = 0; i < node.id; ++i) {
    if (!node[i].type->is_scalar()) return builder_.give_up("assembly code that writes an aggregate");
    // An output may also be an input, and keep what it pointed to.
    if (node[i].type->is_pointer()) objects_.escape(load(node[i], values[i]).targets, false);
    store(node[i], values[i], access_.any(*node[i].type, Choice::Approximation, "asm"));
  }
}

}  // namespace proviso::program
