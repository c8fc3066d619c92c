#pragma once
#include <ranges>

#include "program/arithmetic.hpp"
#include "program/tree.hpp"

namespace proviso::program {

/// The integers of an object that one variable holds: a scalar member, in all elements of the arrays around it.
struct Leaf {
  struct Dimension {
    std::int64_t count, stride;
    bool operator==(const Dimension&) const = default;
  };

  /// What follows the object's name, such as `[].id`.
  std::string path;
  /// Of the first cell, in bytes.
  std::int64_t offset = 0;
  const tree::CType* type = nullptr;
  /// Outermost first. Those that follow each other without a gap are merged.
  std::vector<Dimension> dimensions;
  /// No member has these bytes, however the object is read.
  bool is_padding = false;
  /// The greatest end() of this leaf and those before it.
  std::int64_t reach = 0;

  [[nodiscard]] bool is_array() const { return !dimensions.empty(); }
  [[nodiscard]] std::int64_t cells() const;
  /// One past its last byte.
  [[nodiscard]] std::int64_t end() const;
};

/// Sorted by offset. Every byte lies in exactly one leaf. A union has the leaves of its largest member.
using Layout = std::vector<Leaf>;

inline const tree::CType byte_type{tree::CType::Kind::Integer, 1}, flag_type{tree::CType::Kind::Bool, 1};
/// For what the model itself keeps of blocks and locals, which never races.
inline const tree::CType record_type{.kind = tree::CType::Kind::Integer, .size = 4, .is_atomic = true};

[[nodiscard]] Layout layout_of(const tree::CType& type);
/// The same bytes in leaves of at most `most` cells.
[[nodiscard]] Layout in_pieces(const Layout& layout, std::int64_t most);

/// The numbers of the leaves that may have bytes from `begin` to `end`.
[[nodiscard]] std::ranges::iota_view<std::uint32_t, std::uint32_t> leaves_within(const Layout& layout,
                                                                                 std::int64_t begin, std::int64_t end);

/// Where the bytes at `offset` plus any multiple of `stride` can fall in a leaf's cells.
struct Landing {
  /// Within a cell, if that is the same for all.
  std::optional<std::int64_t> byte;
  /// Each of them that lies between the leaf's first and last byte lies in one of its cells.
  bool is_certain = false;
};
/// Nothing if none of them can.
[[nodiscard]] std::optional<Landing> landing(const Leaf& leaf, std::int64_t offset, std::int64_t stride);

}  // namespace proviso::program
