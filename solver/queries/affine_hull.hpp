#pragma once
#include "lts/guarded/expression.hpp"

namespace proviso::solver {

/// The linear equalities that all points seen so far satisfy (Karr's domain). Each point that breaks one removes one,
/// so the hull of n variables changes at most n + 1 times. Equalities whose coefficients grow too large are forgotten.
class AffineHull {
 public:
  /// Of no points.
  explicit AffineHull(std::vector<lts::guarded::Expr> variables);

  [[nodiscard]] const std::vector<lts::guarded::Expr>& variables() const { return variables_; }
  /// A value for each variable. Returns whether the hull grew.
  bool add(std::span<const lts::guarded::Integer> point);
  [[nodiscard]] lts::guarded::Expr condition() const;

 private:
  std::vector<lts::guarded::Expr> variables_;
  /// A constant and then a coefficient for each variable, which add up to 0.
  std::vector<std::vector<lts::guarded::Integer>> rows_;
};

}  // namespace proviso::solver
