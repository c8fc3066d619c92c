#pragma once
#include <array>
#include <cstdint>
#include <vector>

namespace z3 {
class goal;
}

namespace proviso::solver {

/// What the census counts, each distinct term once. Policy files depend on this order.
enum class Count : std::uint8_t {
  // clang-format off
  Assertions, Terms, Depth, BoolVariables, IntVariables, RealVariables, BvVariables, BvVariableBits, Numerals,
  And, Or, Not, Ite, OtherBoolean, Equal, Distinct,
  Add, Subtract, Multiply, NonlinearMultiply, Degree, Divide, GreaterEqual, Greater, LessEqual, Less,
  BvAdd, BvMultiply, BvNonlinearMultiply, BvDivide, BvAnd, BvOr, BvXor, BvArithmeticShift, BvShiftLeft, BvSlice,
  BvCompare, OtherBv,
  Foreign,  ///< Quantifiers, functions, arrays and every theory besides arithmetic and bit-vectors.
  // clang-format on
};

struct Census {
  std::array<std::uint64_t, static_cast<std::size_t>(Count::Foreign) + 1> counts{};
  /// Equal for equal goals, whatever their context, but for the names of variables and the values of numerals.
  std::uint64_t shape = 0;

  [[nodiscard]] std::uint64_t operator[](Count count) const { return counts[static_cast<std::size_t>(count)]; }
  [[nodiscard]] std::uint64_t& operator[](Count count) { return counts[static_cast<std::size_t>(count)]; }
  bool operator==(const Census&) const = default;
};

/// One pass over the goal, without recursion.
[[nodiscard]] Census take_census(const z3::goal& goal);

/// The 27 probes of Feyzi and Esnaashari. Ten are Z3's own, and each of those is a pass of its own.
inline constexpr std::size_t paper_probe_count = 27;
[[nodiscard]] std::vector<std::uint64_t> paper_probes(const z3::goal& goal, const Census& census);

}  // namespace proviso::solver
