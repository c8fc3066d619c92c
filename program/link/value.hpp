#pragma once
#include "program/link/layout.hpp"

namespace proviso::program {

using lts::guarded::Op;
using ObjectId = std::uint32_t;

/// What a pointer may point to besides the program's objects: a register; something that an undefined function knows,
/// which may be any escaped object; and anything at all, once its bits have been through an integer.
inline constexpr ObjectId hardware = 0, outside = 1, stray = 2, first_object = 3;

/// A pointer is an object's number times 2^40, plus an offset in bytes. Null and the addresses of registers are
/// themselves. The bits above the number hold the tag of lifetimes.cpp.
inline constexpr Type address_type{64, false};
inline constexpr int offset_bits = 40, object_bits = 20;
[[nodiscard]] inline Integer base_of(ObjectId object) { return Integer{object} << offset_bits; }
/// All that are nearer to this object than to any other.
[[nodiscard]] inline Range addresses_near(ObjectId object) {
  return {base_of(object) - base_of(1) / 2, base_of(object) + base_of(1) / 2 - 1};
}

/// The addresses `offset` plus any multiple of `stride` in an object. Only the bytes from `begin` to `end`, which are
/// those of the array or member that the pointer came from, may be accessed through them.
struct Target {
  ObjectId object = 0;
  std::int64_t begin = 0, end = 0;
  std::int64_t offset = 0, stride = 0;
  /// For a member of each element of an array: only `span` bytes from `phase` in every `period` may be accessed.
  std::int64_t period = 0, phase = 0, span = 0;
  /// Then the address is also `position` plus any multiple of `step`, from the start of such a member.
  std::int64_t position = 0, step = 0;

  /// Whether some bytes of the leaf may be accessed.
  [[nodiscard]] bool covers(const Leaf& leaf) const;
  [[nodiscard]] std::optional<Landing> landing_in(const Leaf& leaf) const;
  /// The only ones that it can land in.
  [[nodiscard]] auto leaves_in(const Layout& layout) const {
    return stride == 0 ? leaves_within(layout, offset, offset + 1) : leaves_within(layout, begin, end);
  }
};
/// Sorted, with one for each object and window.
using Targets = std::vector<Target>;

/// Returns whether `targets` grew.
bool join(Targets& targets, const Targets& more);
[[nodiscard]] bool includes(const Targets& targets, ObjectId object);

/// What an expression yields. Nothing in it is Shared.
struct Value {
  struct Term {
    Expr index;
    /// What checks have shown of the index.
    Range range;
    std::int64_t stride;
  };

  /// A pointer is `number + offset + terms`, and is kept in parts so that `a[i]` can become a Select of i.
  Expr number;
  /// An integer has targets if it was made from a pointer.
  Targets targets;
  std::int64_t offset = 0;
  std::vector<Term> terms;
  /// For an lvalue with indices that are known to be in bounds: its targets if they all were 0, and their arrays.
  Targets anchors;
  std::vector<Leaf::Dimension> arrays;

  [[nodiscard]] static Value address_of(ObjectId object, std::int64_t size);
  [[nodiscard]] Expr sum() const;
  [[nodiscard]] Value plus(std::int64_t bytes) const;
  [[nodiscard]] Value plus(const Term& term) const;
  /// The same for an index below `length`.
  [[nodiscard]] Value element(const Term& term, std::int64_t length) const;
  /// Restricts the pointer to `size` bytes from where it points, if that is known.
  [[nodiscard]] Value narrowed(std::int64_t size) const;
  /// Whether `test` holds of each expression in it.
  [[nodiscard]] bool all(const std::function<bool(const Expr&)>& test) const;
};

/// Of a scalar.
[[nodiscard]] Type machine_type(const tree::CType& type);
[[nodiscard]] inline Type unsigned_type(std::int64_t bytes) { return {static_cast<std::uint8_t>(bytes * 8), false}; }

/// A Cast, without those below it that it makes pointless.
[[nodiscard]] Expr converted(Type type, const Expr& value);
[[nodiscard]] Expr computed(Op op, const Expr& left, Integer right);
[[nodiscard]] Expr is_nonzero(const Expr& value);
[[nodiscard]] Expr lies_in(const Expr& value, Range range);
[[nodiscard]] Expr one_if(const Expr& condition, Type type);
/// The `width` bits of `whole` from bit `shift` up, extended as `type` demands.
[[nodiscard]] Expr extracted(const Expr& whole, const Expr& shift, int width, Type type);
[[nodiscard]] Expr inserted(const Expr& whole, const Expr& shift, int width, const Expr& part);

}  // namespace proviso::program
