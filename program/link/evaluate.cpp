#include <algorithm>
#include <utility>

#include "program/link/lowering.hpp"

namespace proviso::program {

using tree::CType;

Value Lowering::zero(const CType& type) {
  return {Expr::constant(type.is_scalar() ? machine_type(type) : address_type, 0)};
}

Lowering::Merge::Merge(Lowering& lowering, const CType& type)
    : lowering_(lowering), end_(lowering.builder_.label()), result_(zero(type)) {
  if (type.kind != CType::Kind::Void) {
    result_.number = lowering.objects_.temporary(result_.number.type(), type.is_pointer() || type.is_aggregate());
  }
}

void Lowering::Merge::add(const Value& value) {
  if (!result_.number.is_constant() && lowering_.builder_.is_reachable()) {
    lowering_.builder_.assign(result_.number, value.sum());
    join(result_.targets, value.targets);
  }
  lowering_.builder_.jump(end_);
}

Value Lowering::Merge::finish() {
  lowering_.builder_.bind(end_);
  return result_;
}

Lowering::Aside Lowering::aside(const std::function<Value()>& evaluation) {
  const LocationId before = builder_.suspend(), begin = builder_.label(true);
  const std::size_t size = builder_.size();
  builder_.bind(begin);
  Value value = evaluation();
  const LocationId end = builder_.suspend();
  builder_.resume(before);
  return {begin, end, std::move(value), builder_.size() == size && end != Builder::nowhere};
}

Value Lowering::evaluate(const Node& node, bool is_used) {
  const bool is_lvalue = node.kind >= Kind::Global && node.kind <= Kind::Index;
  if (node.type->kind == CType::Kind::Unsupported && !is_lvalue && node.kind != Kind::Unsupported) {
    at(node.place);
    builder_.give_up("a complex, vector or _BitInt type, or one wider than 64 bits");
  }
  if (builder_.is_reachable()) {
    ++depth_;
    Value value = compute(node, is_used);
    link_.budget.charge(node_work * (1 + value.targets.size()));
    --depth_;
    if (builder_.is_reachable()) return value;
  }
  return is_lvalue ? Value{Expr::constant(address_type, 0)} : zero(*node.type);
}

std::pair<Value, Value> Lowering::operands(const Node& node) {
  Value left = evaluate(node[0]);
  if (node[1].has_effects) left = access_.held(std::move(left));
  Value right = evaluate(node[1]);
  at(node.place);
  return {std::move(left), std::move(right)};
}

Value Lowering::compute(const Node& node, bool is_used) {
  switch (node.kind) {
    case Kind::Constant:
      return {Expr::constant(machine_type(*node.type), node.value)};
    case Kind::Global:
      return address_of(link_.globals[node.id]);
    case Kind::Local:
      return address_of(local_object(node.id));
    case Kind::Dereference:
      return evaluate(node[0]);
    case Kind::Member:
      return evaluate(node[0]).plus(static_cast<std::int64_t>(node.value));
    case Kind::Index:
      return element(node, true);
    case Kind::AddressOf:
    case Kind::Decay: {
      const bool is_element = node.kind == Kind::AddressOf && node[0].kind == Kind::Index;
      Value address = is_element ? element(node[0], false) : evaluate(node[0]);
      for (const Target& target : address.targets) access_.unseen.erase(target.object);
      address.anchors.clear();
      address.arrays.clear();
      // The address of a first member is also that of its struct.
      const bool is_confined = node.kind == Kind::Decay || (node[0].kind == Kind::Member && node[0].value != 0);
      return access_.tagged(is_confined ? address.narrowed(node[0].type->size) : address);
    }
    case Kind::Load: {
      if (node[0].kind == Kind::Local && frame_->bound.contains(node[0].id)) return frame_->bound[node[0].id];
      const Value address = evaluate(node[0]);
      at(node.place);
      return load(node[0], address);
    }
    case Kind::Convert: {
      if (node.type->kind == CType::Kind::Void) {
        run(node[0]);
        return zero(*node.type);
      }
      if (node[0].kind == Kind::Call && node.type->is_pointer()) allocated_ = node.type->element;
      const Value value = evaluate(node[0]);
      allocated_ = nullptr;
      at(node.place);
      return access_.convert(value, *node[0].type, *node.type);
    }
    case Kind::Not:
    case Kind::Compare:
    case Kind::And:
    case Kind::Or:
      return {one_if(test(node), machine_type(*node.type))};
    case Kind::Binary: {
      const auto [left, right] = operands(node);
      return arithmetic(node, left, *node[0].type, right);
    }
    case Kind::Conditional:
      return conditional(node);
    case Kind::Sequence:
      if (node.children.empty() || node.type->kind == CType::Kind::Void) break;
      return sequence(node, [&](const Node& last) { return evaluate(last, is_used); });
    case Kind::Assign:
    case Kind::Update:
      return assignment(node, is_used);
    case Kind::Call:
      return call(node, is_used);
    case Kind::Approximate:
      for (const Node& child : node.children) run(child);
      at(node.place);
      if (!is_used) return zero(*node.type);
      if (node.type->is_integer() && node.children.size() == 2) {
        return {converted(machine_type(*node.type),
                          access_.any(flag_type, Choice::Approximation, one_line(text_of(node))).number)};
      }
      return access_.any(*node.type, Choice::Approximation, one_line(text_of(node)));
    default:
      at(node.place);
      builder_.give_up(std::string(node.kind == Kind::Unsupported ? node.text : "this kind of expression"));
      return zero(*node.type);
  }
  run(node);
  return zero(*node.type);
}

Expr Lowering::test(const Node& node) {
  if (!builder_.is_reachable()) return {};
  if (node.kind == Kind::Not) return !test(node[0]);
  if (node.kind == Kind::Compare) {
    auto [left, right] = operands(node);
    if (node.is_reversed) std::swap(left, right);
    Expr a = left.sum(), b = right.sum();
    if (!builder_.is_reachable()) return {};
    // Promoted values are compared in their own type, where that can hold both.
    for (const Expr& side : {a, b}) {
      if (side.op() != Op::Cast || !side[0].type().range().holds(a.range()) || !side[0].type().range().holds(b.range()))
        continue;
      a = converted(side[0].type(), a);
      b = converted(side[0].type(), b);
      break;
    }
    const Expr holds = Expr::make(node.op, {a, b});
    return node.is_negated ? !holds : holds;
  }
  if (node.kind == Kind::And || node.kind == Kind::Or) {
    const bool is_and = node.kind == Kind::And;
    const Expr first = test(node[0]);
    if (first.is_constant() || !builder_.is_reachable()) return first.is_true() == is_and ? test(node[1]) : first;
    const Aside second = aside([&] { return Value{test(node[1])}; });
    if (second.is_pure) return is_and ? first && second.value.number : first || second.value.number;
    Merge merge(*this, flag_type);
    const LocationId decided = builder_.label();
    at(node.place);
    decide(node[0], first, is_and ? second.begin : decided, is_and ? decided : second.begin);
    builder_.resume(second.end);
    merge.add({one_if(second.value.number, machine_type(flag_type))});
    builder_.bind(decided);
    merge.add({Expr::constant(machine_type(flag_type), is_and ? 0 : 1)});
    return is_nonzero(merge.finish().number);
  }
  const Value value = evaluate(node);
  if (node.type->kind != CType::Kind::Float) return is_nonzero(value.sum());
  // Zero has either sign.
  return is_nonzero(computed(Op::BitAnd, value.number, value.number.type().range().high >> 1));
}

Value Lowering::conditional(const Node& node) {
  if (node.type->kind == CType::Kind::Void) {
    run(node);
    return zero(*node.type);
  }
  const Expr condition = test(node[0]);
  if (condition.is_constant() || !builder_.is_reachable()) return evaluate(node[condition.is_true() ? 1 : 2]);
  const Aside yes = aside([&] { return evaluate(node[1]); }), no = aside([&] { return evaluate(node[2]); });
  if (yes.is_pure && no.is_pure && !link_.options.is_open) {
    Value value{Expr::make(Op::IfThenElse, {condition, yes.value.sum(), no.value.sum()}), yes.value.targets};
    join(value.targets, no.value.targets);
    return value;
  }
  Merge merge(*this, *node.type);
  at(node.place);
  decide(node[0], condition, yes.begin, no.begin);
  for (const Aside* side : {&yes, &no}) {
    builder_.resume(side->end);
    merge.add(side->value);
  }
  return merge.finish();
}

Value Lowering::element(const Node& node, bool is_accessed) {
  const auto [array, index] = operands(node);
  const std::int64_t length = node[0].type->kind == CType::Kind::Array ? node[0].type->length() : 0;
  const bool is_widened = index.number.op() == Op::Cast && !index.number.may_wrap();
  Value::Term term{is_widened ? index.number[0] : index.number, index.number.range(), node.type->size};
  if (is_accessed && length > 0) {
    builder_.check(lies_in(term.index, {0, length - 1}), Hazard::Bounds, one_line(text_of(node)));
    term.range = {std::max<Integer>(term.range.low, 0), std::min<Integer>(term.range.high, length - 1)};
  }
  // `&row[0]` may go on into the next row, as it does in much real code.
  const Value first = node[0].kind == Kind::Index ? array : array.narrowed(node[0].type->size);
  if (is_accessed && length > 0) return first.element(term, length);
  return Value{first.number, first.targets, first.offset, first.terms}.plus(term);
}

Value Lowering::arithmetic(const Node& node, const Value& left, const CType& type, const Value& right) {
  if (!builder_.is_reachable()) return zero(*node.type);
  if (type.is_pointer()) {
    const std::int64_t size = std::max<std::int64_t>(1, type.element->size);
    if (!node[1].type->is_pointer()) {
      return left.plus({right.number, right.number.range(), node.op == Op::Add ? size : -size});
    }
    const Expr bytes = converted(lts::guarded::int64, Expr::make(Op::Subtract, {left.sum(), right.sum()}));
    return {converted(machine_type(*node.type), computed(Op::Divide, bytes, size))};
  }
  if (node.op == Op::Divide || node.op == Op::Remainder) {
    builder_.check(is_nonzero(right.number), Hazard::Division, one_line(text_of(node)));
  }
  if ((node.op == Op::ShiftLeft || node.op == Op::ShiftRight) &&
      !Range{0, type.size * 8 - 1}.holds(right.number.range())) {
    link_.trust.add(Trust::Kind::Shift, where());
  }
  Value result{Expr::make(node.op, {left.number, converted(left.number.type(), right.number)}), left.targets};
  join(result.targets, right.targets);
  return result;
}

Value Lowering::load(const Node& lvalue, const Value& address) {
  if (!lvalue.type->is_scalar()) return address;
  if (lvalue.bits.width == 0) return access_.load(address, *lvalue.type, text_of(lvalue));
  if (!lvalue.via->is_scalar()) {
    builder_.give_up("a bit-field that spans more than eight bytes");
    return zero(*lvalue.type);
  }
  const Value whole = access_.load(address, *lvalue.via, text_of(lvalue));
  const Expr shift = Expr::constant(index_type, lvalue.bits.shift);
  return {extracted(whole.number, shift, lvalue.bits.width, machine_type(*lvalue.type)), whole.targets};
}

Value Lowering::store(const Node& lvalue, const Value& address, const Value& value) {
  if (!builder_.is_reachable()) return value;
  if (!lvalue.type->is_scalar()) {
    access_.copy(address, value, *lvalue.type, text_of(lvalue));
    return address;
  }
  if (lvalue.bits.width == 0) {
    access_.store(address, *lvalue.type, value, text_of(lvalue));
    return value;
  }
  if (!lvalue.via->is_scalar()) return load(lvalue, address);
  Value whole = access_.load(address, *lvalue.via, text_of(lvalue));
  whole.number = inserted(whole.number, Expr::constant(index_type, lvalue.bits.shift), lvalue.bits.width, value.number);
  join(whole.targets, value.targets);
  access_.store(address, *lvalue.via, whole, text_of(lvalue));
  return {extracted(value.number, Expr::constant(index_type, 0), lvalue.bits.width, value.number.type()),
          value.targets};
}

Value Lowering::assignment(const Node& node, bool is_used) {
  const CType& type = *node[0].type;
  const bool is_floating = node.kind == Kind::Update && node.via->kind == CType::Kind::Float;
  Value value = evaluate(node[1], !is_floating);
  if (node[0].has_effects) value = access_.held(std::move(value));
  Value address = evaluate(node[0]);
  at(node.place);
  if (node.kind == Kind::Update && (type.is_atomic || !node.via->is_scalar())) {
    builder_.give_up(type.is_atomic ? "an atomic update" : "a type wider than 64 bits");
  }
  if (!builder_.is_reachable()) return zero(type);
  Value old;
  if (node.kind == Kind::Update) {
    old = load(node[0], address);
    if (is_used && node.is_postfix) old = access_.frozen(std::move(old));
    if (is_floating) {
      value = access_.any(type, Choice::Approximation, one_line(text_of(node)));
    } else {
      value =
          access_.convert(arithmetic(node, access_.convert(old, type, *node.via), *node.via, value), *node.via, type);
    }
  }
  if (is_used && !node.is_postfix) {
    value = access_.frozen(std::move(value));
    if (!type.is_scalar()) address = access_.frozen(std::move(address));
  }
  const Value stored = store(node[0], address, value);
  return node.is_postfix ? old : stored;
}

}  // namespace proviso::program
