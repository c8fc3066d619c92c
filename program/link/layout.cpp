#include "program/link/layout.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

namespace proviso::program {
namespace {

using tree::CType;

void add_leaves(const CType& type, Leaf at, bool is_in_union, Layout& leaves);

void add_bytes(Leaf at, std::int64_t begin, std::int64_t end, bool is_padding, Layout& leaves) {
  if (begin >= end) return;
  at.path += end - begin > 1 ? fmt::format(".(bytes from {})[]", begin) : fmt::format(".(byte {})", begin);
  at.offset += begin;
  at.type = &byte_type;
  at.is_padding = is_padding;
  if (end - begin > 1) at.dimensions.push_back({end - begin, 1});
  leaves.push_back(std::move(at));
}

void add_members(const CType& type, const Leaf& at, bool is_in_union, Layout& leaves) {
  std::span<const CType::Member> members = type.members;
  if (type.kind == CType::Kind::Union && !members.empty()) {
    is_in_union = true;
    const auto rank = [](const CType::Member& member) {
      return std::pair(member.type->size, member.type->is_scalar());
    };
    members = {&*std::ranges::max_element(members, {}, rank), 1};
  }
  std::int64_t covered = 0;
  for (const CType::Member& member : members) {
    add_bytes(at, covered, member.offset, !is_in_union, leaves);
    Leaf inner = at;
    if (!member.name.empty()) inner.path += '.' + member.name;
    inner.offset += member.offset;
    add_leaves(*member.type, std::move(inner), is_in_union, leaves);
    covered = member.offset + member.type->size;
  }
  add_bytes(at, covered, type.size, !is_in_union, leaves);
}

void add_leaves(const CType& type, Leaf at, bool is_in_union, Layout& leaves) {
  constexpr std::size_t most_leaves = 100'000;
  if (leaves.size() > most_leaves) {
    throw lts::InputError(fmt::format("a struct has more members, at all depths, than the limit of {}", most_leaves));
  }
  if (type.size == 0) return;
  if (type.is_scalar()) {
    at.type = &type;
    leaves.push_back(std::move(at));
  } else if (type.kind == CType::Kind::Array) {
    if (at.path.ends_with("[]") && at.dimensions.back().stride == type.size) {
      at.dimensions.back() = {at.dimensions.back().count * type.length(), type.element->size};
    } else {
      at.path += "[]";
      at.dimensions.push_back({type.length(), type.element->size});
    }
    add_leaves(*type.element, std::move(at), is_in_union, leaves);
  } else if (type.is_aggregate()) {
    add_members(type, at, is_in_union, leaves);
  } else {
    add_bytes(at, 0, type.size, false, leaves);
  }
}

void add_pieces(const Leaf& leaf, std::int64_t most, Layout& pieces) {
  if (leaf.cells() <= most) return pieces.push_back(leaf);
  const auto [count, stride] = leaf.dimensions.front();
  const std::int64_t rows = std::max<std::int64_t>(1, most / (leaf.cells() / count));
  for (std::int64_t first = 0; first < count; first += rows) {
    Leaf piece = leaf;
    piece.offset += first * stride;
    piece.dimensions.front().count = std::min(rows, count - first);
    if (rows == 1) piece.dimensions.erase(piece.dimensions.begin());
    piece.path.replace(piece.path.find("[]"), 2,
                       rows == 1 ? fmt::format("[{}]", first) : fmt::format("[{}...][]", first));
    add_pieces(piece, most, pieces);
  }
}

Layout ordered(Layout leaves) {
  std::ranges::stable_sort(leaves, {}, &Leaf::offset);
  std::int64_t reach = 0;
  for (Leaf& leaf : leaves) leaf.reach = reach = std::max(reach, leaf.end());
  return leaves;
}

}  // namespace

std::int64_t Leaf::cells() const {
  std::int64_t product = 1;
  for (const Dimension& dimension : dimensions) product *= dimension.count;
  return product;
}

std::int64_t Leaf::end() const {
  std::int64_t last = offset;
  for (const Dimension& dimension : dimensions) last += (dimension.count - 1) * dimension.stride;
  return last + type->size;
}

Layout layout_of(const CType& type) {
  Layout leaves;
  add_leaves(type, {}, false, leaves);
  return ordered(std::move(leaves));
}

Layout in_pieces(const Layout& layout, std::int64_t most) {
  Layout pieces;
  for (const Leaf& leaf : layout) add_pieces(leaf, most, pieces);
  return ordered(std::move(pieces));
}

std::ranges::iota_view<std::uint32_t, std::uint32_t> leaves_within(const Layout& layout, std::int64_t begin,
                                                                   std::int64_t end) {
  const auto first = std::ranges::upper_bound(layout, begin, {}, &Leaf::reach);
  const auto last = std::ranges::lower_bound(first, layout.end(), end, {}, &Leaf::offset);
  return std::views::iota(static_cast<std::uint32_t>(first - layout.begin()),
                          static_cast<std::uint32_t>(last - layout.begin()));
}

std::optional<Landing> landing(const Leaf& leaf, std::int64_t offset, std::int64_t stride) {
  std::int64_t rest = offset - leaf.offset;
  if (stride == 0 && (rest < 0 || offset >= leaf.end())) return std::nullopt;
  bool is_dense = true;
  for (const Leaf::Dimension& dimension : leaf.dimensions) {
    if (stride == 0 && rest / dimension.stride >= dimension.count) return std::nullopt;
    if (stride != 0 && &dimension != &leaf.dimensions.front()) is_dense = false;
    stride = stride % dimension.stride == 0 ? 0 : std::gcd(stride, dimension.stride);
    rest = modulo(rest, stride == 0 ? dimension.stride : stride);
  }
  if (stride != 0) rest = modulo(rest, stride);
  if (rest >= leaf.type->size) return std::nullopt;
  const bool has_gaps = leaf.is_array() && leaf.dimensions.back().stride != leaf.type->size;
  return Landing{stride == 0 || stride >= leaf.type->size ? std::optional(rest) : std::nullopt,
                 is_dense && (stride == 0 || !has_gaps)};
}

}  // namespace proviso::program
