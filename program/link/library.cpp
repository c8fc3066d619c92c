#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "program/link/lowering.hpp"

namespace proviso::program {
namespace {

using tree::CType;

bool is_among(std::string_view name, std::string_view words) { return words.contains(fmt::format(" {} ", name)); }

/// What a pointer argument pointed to before it became a `void*`.
const CType* pointee_of(const tree::Node* node) {
  while (node->kind == tree::Node::Kind::Convert && (*node)[0].type->is_pointer()) node = &(*node)[0];
  return node->type->is_pointer() && node->type->element->size > 0 ? node->type->element : nullptr;
}

}  // namespace

const CType& Linkage::array_of(const CType& element, std::int64_t length) {
  const CType array{.kind = CType::Kind::Array, .size = element.size * length, .element = &element};
  return arrays.try_emplace({&element, length}, array).first->second;
}

void Lowering::fill_or_copy(const Invocation& invocation, bool is_copy) {
  const Value to = access_.frozen(invocation.arguments[0].value), from = access_.frozen(invocation.arguments[1].value);
  const Expr size = access_.frozen(invocation.arguments[2].value).number;
  const std::string_view text = text_of(invocation.node);
  const auto apply = [&](const Value& target, const Value& source, const CType& type) {
    is_copy ? access_.copy(target, source, type, text) : access_.fill(target, type, from.number, text);
  };
  const CType* element = pointee_of(invocation.arguments[0].node);
  const CType* other = is_copy ? pointee_of(invocation.arguments[1].node) : element;
  // A copy leaves out padding, which is right only if both sides have it.
  const auto has_padding = [&](const CType& type) {
    return std::ranges::any_of(*objects_.layout(type), &Leaf::is_padding);
  };
  if (element != nullptr && size.is_constant() && size.value() % element->size == 0 && size.value() < 1 << 30 &&
      (element == other || !has_padding(*element))) {
    const auto count = static_cast<std::int64_t>(size.value() / element->size);
    return apply(to, from, count == 1 ? *element : link_.array_of(*element, count));
  }
  access_.repeat(size,
                 [&](const Value::Term& byte) { apply(to.plus(byte), is_copy ? from.plus(byte) : from, byte_type); });
}

Value Lowering::allocate(const Invocation& invocation, bool is_cleared) {
  constexpr std::int64_t largest = 1 << 24;
  constexpr std::size_t most_blocks = 4;
  const CType* element = std::exchange(allocated_, nullptr);
  const CType& result = *invocation.node.type;
  const std::string text = one_line(text_of(invocation.node));
  Merge merge(*this, result);
  const LocationId fails =
      builder_.enter_if(is_nonzero(access_.any(flag_type, Choice::Input, text + " != NULL").number));

  Expr size = Expr::constant(address_type, 1), is_small;
  for (const Argument& argument : invocation.arguments) {
    const Expr factor = access_.frozen({converted(address_type, argument.value.number)}).number;
    size = size.is_constant() && size.value() == 1 ? factor : Expr::make(Op::Multiply, {size, factor});
    is_small = is_small && lies_in(factor, {0, largest}) && lies_in(size, {0, largest});
  }
  const LocationId small = builder_.enter_if(!is_small);
  builder_.give_up("an allocation of more than 16 MiB");
  builder_.bind(small);

  const bool is_fixed = size.is_constant() && size.value() > 0 && size.value() <= largest;
  const std::int64_t bytes = is_fixed ? static_cast<std::int64_t>(size.value()) : largest;
  if (element == nullptr || element->size == 0 || (is_fixed && bytes % element->size != 0)) element = &byte_type;
  const CType& type = bytes == element->size ? *element : link_.array_of(*element, (bytes - 1) / element->size + 1);
  link_.trust.add(Trust::Kind::Heap, where());
  std::vector<ObjectId>& blocks = link_.heap[{frame_->context, &invocation.node}];
  while (blocks.size() < most_blocks) {
    const ObjectId extent = objects_.add({.place = builder_.place}, record_type);
    const std::string name = fmt::format("(block {} from {})", blocks.size() + 1, where());
    blocks.push_back(
        objects_.add({.name = name, .place = builder_.place, .extent = extent, .varies = !is_fixed}, type));
  }
  for (const ObjectId block : blocks) {
    const ObjectId extent = *objects_[block].extent;
    const LocationId taken = builder_.enter_if(!is_nonzero(access_.load_record(extent).number));
    access_.store_record(extent, computed(Op::Add, converted(index_type, size), 1));
    is_cleared ? access_.clear(block) : access_.scramble(block, Choice::Indeterminate);
    merge.add(address_of(block));
    builder_.bind(taken);
  }
  builder_.give_up(fmt::format("more than {} blocks at once from {}", most_blocks, text));
  builder_.bind(fails);
  merge.add(zero(result));
  return merge.finish();
}

void Lowering::release(const Value& pointer) {
  const Expr address = access_.frozen({pointer.sum()}).number;
  for (const Target& target : pointer.targets) {
    const std::optional<ObjectId> extent = objects_[target.object].extent;
    if (!extent) continue;
    const LocationId other = builder_.enter_if(computed(Op::Equal, address, base_of(target.object)));
    access_.store_record(*extent, zero(record_type).number);
    builder_.bind(other);
  }
}

std::optional<Value> Lowering::call_library(const tree::Symbol& function, const Invocation& invocation) {
  const bool is_builtin = function.name.starts_with("__builtin_");
  const std::string_view name = std::string_view(function.name).substr(is_builtin ? 10 : 0);
  const std::vector<Argument>& arguments = invocation.arguments;
  const CType& type = *invocation.node.type;
  const auto takes = [&](std::string_view kinds) {
    return std::ranges::equal(kinds, arguments, [](char kind, const Argument& argument) {
      return kind == 'p' ? argument.node->type->is_pointer() : argument.node->type->is_integer();
    });
  };
  const auto first_argument = [&] { return access_.convert(arguments[0].value, *arguments[0].node->type, type); };
  const auto approximation = [&] {
    return type.is_scalar() ? access_.any(type, Choice::Approximation, function.name + "()") : zero(type);
  };

  if (tree::is_failed_assertion(function.name)) {
    const std::string_view quoted = arguments.empty() ? text_of(invocation.node) : text_of(*arguments.front().node);
    builder_.check(Expr::truth(false), Hazard::Assert, one_line(quoted));
  } else if (is_among(name, " abort exit _exit _Exit quick_exit ") || (is_builtin && name == "trap")) {
    builder_.assume(Expr::truth(false), fmt::format("{}() ends the run", function.name));
  } else if (is_builtin && name == "unreachable") {
    link_.trust.add(Trust::Kind::Assume, fmt::format("{} is unreachable", where()));
    builder_.assume(Expr::truth(false), "unreachable");
  } else if (is_builtin && name == "expect") {
    return first_argument();
  } else if ((name == "memcpy" && takes("ppi")) || (name == "memset" && takes("pii"))) {
    const Value target = access_.frozen(arguments[0].value);
    fill_or_copy(invocation, name == "memcpy");
    return type.is_pointer() ? target : zero(type);
  } else if ((name == "malloc" && takes("i")) || (name == "calloc" && takes("ii"))) {
    if (!type.is_pointer()) builder_.give_up(fmt::format("a call of {} without its declaration", name));
    if (!builder_.is_reachable()) return zero(type);
    return allocate(invocation, name == "calloc");
  } else if (name == "rand" && takes("") && type.is_integer()) {
    return Value{computed(Op::BitAnd, access_.any(type, Choice::Input, "rand()", "rand").number,
                          machine_type(type).range().high)};
  } else if (name == "free" && takes("p")) {
    release(arguments[0].value);
  } else if (is_among(name,
                      " setjmp _setjmp sigsetjmp longjmp _longjmp siglongjmp alloca realloc va_start va_copy "
                      "qsort bsearch atexit ") ||
             name.starts_with("__sync_") || name.starts_with("__atomic_")) {
    builder_.give_up(fmt::format("a call of {}", name));
  } else if (is_among(name, " printf puts putchar fprintf fputs fputc fflush perror ")) {
    return type.is_integer() && invocation.is_used ? access_.any(type, Choice::Input, function.name + "()")
                                                   : zero(type);
  } else if (is_builtin || function.is_library) {
    // Their results follow from their arguments, in ways that are not modelled.
    if (!function.is_pure || type.is_pointer()) {
      link_.trust.add(Trust::Kind::UndefinedFunction, function.name);
      for (const auto& [value, node] : arguments) objects_.escape(value.targets, node->type->points_to_const);
      access_.clobber(function.name + "()", Choice::Approximation);
    }
    return approximation();
  } else {
    return std::nullopt;
  }
  return zero(type);
}

}  // namespace proviso::program
