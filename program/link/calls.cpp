#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "program/link/lowering.hpp"

namespace proviso::program {

using tree::CType;

std::string Lowering::where() const {
  const Place place = builder_.place;
  return place.line == 0 ? "?" : fmt::format("{}:{}", link_.tree.files[place.file]->name, place.line);
}

ObjectId Lowering::object_for(const void* key, Object object, const CType& type) {
  const auto [known, is_new] = link_.locals.try_emplace({frame_->context, key});
  object.thread = *thread_;
  if (is_new) known->second = objects_.add(std::move(object), type);
  return known->second;
}

ObjectId Lowering::local_object(std::uint32_t local) {
  const tree::Local& declared = frame_->function.body->locals[local];
  if (const auto known = link_.locals.find({frame_->context, &declared}); known != link_.locals.end()) {
    return known->second;
  }
  return object_for(&declared,
                    {.name = declared.name,
                     .place = frame_->call.value_or(declared.place),
                     .scope = Scope{frame_->context, declared.block},
                     .is_unaddressed = !declared.is_addressed},
                    *declared.type);
}

void Lowering::open(Frame& frame, const Node* call) {
  frame.caller = frame_;
  const ContextId outer = frame_ != nullptr ? frame_->context : *thread_;
  frame.context = link_.contexts.try_emplace({outer, call, &frame.function}, link_.contexts.size()).first->second;
  const tree::Body& body = *frame.function.body;
  frame.labels.resize(body.labels.size());
  for (LocationId& target : frame.labels) target = builder_.label();
  frame.end = builder_.label();
  frame_ = &frame;
  access_.enter(frame.scope());

  // With one return statement, and that at the end, the result needs no variable.
  const bool ends_in_return = !body.code.children.empty() && body.code.children.back().kind == Kind::Return &&
                              !body.code.children.back().children.empty();
  if (body.result->is_aggregate()) {
    const Scope owner = (frame.caller != nullptr ? *frame.caller : frame).scope();
    frame.result = address_of(object_for(&body, {.name = frame.function.name + "()", .scope = owner}, *body.result));
  } else if (body.result->is_scalar() && (call == nullptr || body.return_count != 1 || !ends_in_return)) {
    frame.result = {objects_.temporary(machine_type(*body.result), body.result->is_pointer())};
    builder_.choose(frame.result->number, Choice::Indeterminate, frame.function.name + "()");
  }
}

Value Lowering::run_body() {
  Frame& frame = *frame_;
  const tree::Body& body = *frame.function.body;
  frame.returned = frame.result.value_or(zero(*body.result));
  run(body.code);
  const bool returns_once = frame.returns == 1 && !builder_.is_reachable();
  builder_.bind(frame.end);
  at(body.blocks.front().end);
  access_.leave(frame.scope());
  frame_ = frame.caller;
  const bool is_known = returns_once && body.result->is_scalar() && frame.returned.all(&Expr::is_constant);
  return is_known || !frame.result ? frame.returned : *frame.result;
}

Thread Lowering::thread(const tree::Symbol& function) {
  const tree::Body& body = *function.body;
  Frame frame{function};
  at(function.place);
  open(frame, nullptr);
  std::vector<VariableId> parameters;
  for (std::uint32_t i = 0; i < body.parameter_count; ++i) {
    const tree::Local& local = body.locals[i];
    const ObjectId object = local_object(i);
    at(local.place);
    if (local.type->is_integer() && !local.is_addressed) {
      parameters.push_back(objects_.variable({object, 0}, *thread_).read.id());
    } else if (local.type->is_integer()) {
      const Expr given = objects_.temporary(machine_type(*local.type), false);
      objects_.variables().back().name = local.name;
      objects_.variables().back().is_bool = local.type->kind == CType::Kind::Bool;
      parameters.push_back(given.id());
      access_.store(address_of(object), *local.type, {given}, local.name);
    } else if (local.type->is_pointer() && local.type->element->size > 0) {
      // Nothing tells how many elements it points to.
      const CType& pointee =
          link_.array_of(*local.type->element, std::max<std::int64_t>(1, (1 << 30) / local.type->element->size));
      const ObjectId behind =
          object_for(&local.place, {.name = local.name, .place = local.place, .scope = frame.scope()}, pointee);
      link_.trust.add(Trust::Kind::PointerParameter, local.name);
      access_.scramble(behind, Choice::Input);
      Value pointer = address_of(behind);
      const Expr is_given = is_nonzero(access_.any(flag_type, Choice::Input, local.name + " != NULL").number);
      pointer.number = Expr::make(Op::IfThenElse, {is_given, pointer.number, zero(*local.type).number});
      access_.store(address_of(object), *local.type, pointer, local.name);
    } else {
      access_.scramble(object, Choice::Input);
    }
  }
  std::ignore = run_body();
  auto [statements, entry] = builder_.finish();
  Thread result(function.name, std::move(statements), entry, Builder::exit);
  result.place = function.place;
  result.end = body.blocks.front().end;
  result.parameters = std::move(parameters);
  if (body.result->is_integer()) result.result = frame.result->number.id();
  return result;
}

void Lowering::bind(std::uint32_t local, const Value& value) {
  const tree::Local& declared = frame_->function.body->locals[local];
  const auto is_small_and_stable = [&](const Expr& part) {
    const Expr& core = part.op() == Op::Cast ? part[0] : part;
    return core.operands().empty() && objects_.is_stable(core);
  };
  if (declared.type->is_scalar() && !declared.is_assigned && !declared.is_addressed && value.all(is_small_and_stable)) {
    frame_->bound[local] = value;
  } else {
    store({.type = declared.type, .text = declared.name}, address_of(local_object(local)), value);
  }
}

Value Lowering::call_in_line(const tree::Symbol& function, const Invocation& invocation) {
  constexpr std::size_t most_calls = 100'000, deepest = 1000;
  for (const Frame* outer = frame_; outer != nullptr; outer = outer->caller) {
    if (&outer->function == &function) builder_.give_up(fmt::format("a recursive call of {}", function.name));
  }
  if (builder_.size() > Builder::most_statements || ++calls_ > most_calls || depth_ > deepest) {
    builder_.give_up(fmt::format("a call of {} beyond the limits of {} statements, {} calls and nesting {} deep",
                                 function.name, Builder::most_statements, most_calls, deepest));
  }
  if (!builder_.is_reachable()) return zero(*invocation.node.type);

  const tree::Body& body = *function.body;
  Frame frame{function};
  if (function.is_supplied) {
    frame.call = builder_.place;
    frame.call_text = text_of(invocation.node);
  }
  open(frame, &invocation.node);
  for (std::uint32_t i = 0; i < body.parameter_count; ++i) {
    if (i < invocation.arguments.size()) {
      const Argument& argument = invocation.arguments[i];
      bind(i, access_.convert(argument.value, *argument.node->type, *body.locals[i].type));
    } else {
      access_.scramble(local_object(i), Choice::Indeterminate);
    }
  }
  const Value result = run_body();
  at(invocation.node.place);
  const CType& wanted = *invocation.node.type;
  if (body.result->kind == CType::Kind::Void && wanted.is_scalar()) {
    return access_.any(wanted, Choice::Indeterminate, function.name + "()");
  }
  return access_.convert(result, *body.result, wanted);
}

Value Lowering::call_primitive(const tree::Symbol& function, std::uint32_t number, const Invocation& invocation) {
  Statement statement{.kind = Statement::Kind::Call, .primitive = number, .text = one_line(text_of(invocation.node))};
  Value result = zero(*invocation.node.type);
  if (invocation.node.type->is_integer()) {
    result.number = objects_.temporary(result.number.type(), false);
    statement.results.push_back(result.number.id());
  }
  std::vector<std::tuple<Value, const Node*, Expr>> outputs;
  for (std::size_t i = 0; i < invocation.arguments.size(); ++i) {
    const auto& [value, node] = invocation.arguments[i];
    if (node->type->is_integer()) {
      statement.arguments.push_back(value.number);
    } else if (node->type->is_pointer() && node->type->element->is_integer() && !node->type->points_to_const &&
               i < function.fixed_parameters.value_or(i + 1)) {
      outputs.emplace_back(access_.frozen(value), node, objects_.temporary(machine_type(*node->type->element), false));
      statement.results.push_back(std::get<Expr>(outputs.back()).id());
    }
  }
  if (std::ranges::contains(link_.options.endings, function.name)) {
    access_.call_at_end(std::move(statement));
  } else {
    builder_.add(std::move(statement));
  }
  for (const auto& [address, node, content] : outputs) {
    access_.store(address, *node->type->element, {content}, text_of(invocation.node));
  }
  return result;
}

Value Lowering::call_undefined(const tree::Symbol* function, const Invocation& invocation) {
  const std::string name = function != nullptr ? function->name : one_line(text_of(invocation.node[0]));
  const CType& type = *invocation.node.type;
  link_.trust.add(Trust::Kind::UndefinedFunction, name);
  if (function == nullptr || !function->is_pure || type.is_pointer()) {
    Targets given;
    for (const auto& [value, node] : invocation.arguments) {
      const bool only_reads = node->type->is_aggregate() || node->type->points_to_const;
      objects_.escape(value.targets, only_reads);
      if (!only_reads) join(given, value.targets);
    }
    access_.clobber(name + "()", Choice::Clobber, given);
  }
  if (function != nullptr && function->never_returns) builder_.assume(Expr::truth(false), name + "() does not return");
  if (type.is_aggregate()) {
    const ObjectId result = object_for(&invocation.node, {.name = name + "()", .scope = frame_->scope()}, type);
    access_.scramble(result, Choice::Input);
    return address_of(result);
  }
  return type.is_scalar() && invocation.is_used ? access_.any(type, Choice::Input, name + "()", name) : zero(type);
}

Value Lowering::call(const tree::Symbol& function, const Invocation& invocation) {
  const std::vector<std::string>& primitives = link_.options.primitives;
  if (const auto found = std::ranges::find(primitives, function.name); found != primitives.end()) {
    return call_primitive(function, found - primitives.begin(), invocation);
  }
  if (!function.is_declared && !function.name.starts_with("__builtin_")) {
    link_.undeclared.try_emplace(function.name, builder_.place);
  }
  if (function.body) return call_in_line(function, invocation);
  if (auto result = call_library(function, invocation)) return *std::move(result);
  return call_undefined(&function, invocation);
}

void Lowering::require(const Node& condition, bool is_assertion, const Node& call) {
  const bool keeps_truth =
      condition.kind == Kind::Convert && condition[0].type->is_scalar() &&
      (condition.type->kind == CType::Kind::Bool || condition.type->size >= condition[0].type->size);
  if (keeps_truth) return require(condition[0], is_assertion, call);
  if (condition.kind == Kind::And) {
    for (const Node& part : condition.children) require(part, is_assertion, call);
    return;
  }
  const Expr holds = test(condition);
  const std::string text = one_line(text_of(call.children.size() > 1 ? call[1] : call));
  at(call.place);
  if (is_assertion) return builder_.check(holds, Hazard::Assert, text);
  if (builder_.is_reachable()) link_.trust.add(Trust::Kind::Assume, fmt::format("{} at {}", text, where()));
  builder_.assume(holds, text);
}

Value Lowering::call(const Node& node, bool is_used) {
  const CType* allocated = std::exchange(allocated_, nullptr);
  Value callee = evaluate(node[0]);
  const Expr address = callee.sum();
  const auto is_excluded = [&](const Target& target) {
    return target.object >= first_object && (objects_[target.object].function == nullptr ||
                                             computed(Op::Equal, address, base_of(target.object)).is_false());
  };
  std::erase_if(callee.targets, is_excluded);
  const tree::Symbol* only =
      address.is_constant() && !callee.targets.empty() ? objects_[callee.targets.back().object].function : nullptr;
  if (only != nullptr && node.children.size() == 2) {
    const bool is_assumption = !only->body && (only->name == "assume" || only->name == "__VERIFIER_assume" ||
                                               only->name == "__builtin_assume" || only->name == "__CPROVER_assume");
    if (is_assumption || tree::is_assertion(only->name)) {
      require(node[1], !is_assumption, node);
      return zero(*node.type);
    }
  }

  callee = access_.held({address, callee.targets});
  Invocation invocation{.node = node, .is_used = is_used};
  for (auto argument = node.children.begin() + 1; argument != node.children.end(); ++argument) {
    Value value = evaluate(*argument);
    if (std::any_of(argument + 1, node.children.end(), [](const Node& later) { return later.has_effects; })) {
      value = access_.held(std::move(value));
    }
    invocation.arguments.push_back({std::move(value), &*argument});
  }
  at(node.place);
  if (includes(callee.targets, stray)) builder_.give_up("a pointer that was made from the bits of another");
  if (!builder_.is_reachable()) return zero(*node.type);
  if (only != nullptr) {
    allocated_ = only->body ? nullptr : allocated;
    return call(*only, invocation);
  }

  const bool is_foreign = !callee.targets.empty() && callee.targets.front().object < first_object;
  std::erase_if(callee.targets, [](const Target& target) { return target.object < first_object; });
  std::vector<Builder::Arm> arms;
  Expr is_known = Expr::truth(false);
  for (const Target& target : callee.targets) {
    arms.push_back({computed(Op::Equal, callee.number, base_of(target.object)), builder_.label(),
                    fmt::format("{} == {}", one_line(text_of(node[0])), objects_[target.object].name)});
    is_known = is_known || arms.back().condition;
  }
  if (is_foreign) {
    arms.push_back({!is_known, builder_.label(), fmt::format("{} is undefined code", one_line(text_of(node[0])))});
  } else {
    builder_.check(is_known, Hazard::Bounds, one_line(text_of(node)));
    // Some arm must be open whatever the pointer is.
    if (!arms.empty()) arms.back().condition = arms.back().condition || !is_known;
  }
  Merge merge(*this, *node.type);
  builder_.branch(arms);
  for (std::size_t i = 0; i < arms.size(); ++i) {
    builder_.bind(arms[i].target);
    if (!builder_.is_reachable()) continue;
    merge.add(i < callee.targets.size() ? call(*objects_[callee.targets[i].object].function, invocation)
                                        : call_undefined(nullptr, invocation));
  }
  return merge.finish();
}

}  // namespace proviso::program
