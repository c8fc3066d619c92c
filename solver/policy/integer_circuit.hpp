#pragma once
#include <cstdint>
#include <vector>

namespace proviso::solver {

/// A variable or its negative: 2v stands for v, and 2v + 1 for -v. An upper bound is thus a lower bound of a view.
using View = std::uint32_t;

/// The statement `view >= least`. It is the only kind of literal: a Boolean is a variable from 0 to 1.
struct Bound {
  View view = 0;
  std::int32_t least = 0;

  [[nodiscard]] Bound operator!() const { return {view ^ 1, 1 - least}; }
  auto operator<=>(const Bound&) const = default;
};

/// A formula over integers as sums, products and clauses of bounds.
struct IntegerCircuit {
  /// No value, constant, or total of a sum's weights is larger, so that 64 bits hold every intermediate result.
  static constexpr std::int64_t largest = 1 << 30;

  struct Term {
    View view;
    std::int64_t weight;  ///< Positive.
  };

  struct Variable {
    enum class Kind : std::uint8_t { Integer, Boolean, Sum, Product };
    Kind kind;
    /// Earlier variables: the terms of a sum, each variable once, or the two factors of a product.
    std::vector<Term> terms;
    std::int64_t constant = 0;  ///< Of a sum.
  };

  std::vector<Variable> variables;
  std::vector<std::vector<Bound>> clauses;
};

}  // namespace proviso::solver
