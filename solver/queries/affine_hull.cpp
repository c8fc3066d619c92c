#include "solver/queries/affine_hull.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace proviso::solver {

using lts::guarded::Expr;
using lts::guarded::Integer;
using lts::guarded::Op;

namespace {

Integer absolute(Integer value) { return value < 0 ? -value : value; }

/// With 32-bit points, this keeps the products of an elimination within 128 bits.
constexpr Integer max_coefficient = Integer{1} << 40;

void divide_out(std::vector<Integer>& row) {
  Integer divisor = 0;
  for (Integer entry : row) {
    for (entry = absolute(entry); entry != 0;) divisor = std::exchange(entry, divisor % entry);
  }
  for (Integer& entry : row) entry /= std::max<Integer>(divisor, 1);
}

}  // namespace

AffineHull::AffineHull(std::vector<Expr> variables) : variables_(std::move(variables)) {
  std::erase_if(variables_,
                [](const Expr& variable) { return !variable.type().is_integer() || variable.type().width > 32; });
  for (std::size_t i = 0; i <= variables_.size(); ++i) rows_.emplace_back(variables_.size() + 1)[i] = 1;
}

bool AffineHull::add(std::span<const Integer> point) {
  const auto residual = [&](const std::vector<Integer>& row) {
    return std::inner_product(point.begin(), point.end(), row.begin() + 1, row.front());
  };
  const auto broken = std::ranges::find_if(rows_, [&](const auto& row) { return residual(row) != 0; });
  if (broken == rows_.end()) return false;
  const std::vector<Integer> pivot = std::move(*broken);
  rows_.erase(broken);
  const Integer pivot_residual = residual(pivot);
  for (std::vector<Integer>& row : rows_) {
    const Integer row_residual = residual(row);
    if (row_residual == 0) continue;
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = row[i] * pivot_residual - pivot[i] * row_residual;
    divide_out(row);
  }
  std::erase_if(rows_, [](const std::vector<Integer>& row) {
    return std::ranges::any_of(row, [](Integer entry) { return absolute(entry) > max_coefficient; });
  });
  return true;
}

Expr AffineHull::condition() const {
  using lts::guarded::int64;
  std::vector<Expr> equalities;
  for (const std::vector<Integer>& row : rows_) {
    Expr sum = Expr::constant(int64, 0);
    bool is_exact = true;
    for (std::size_t i = 0; i < variables_.size(); ++i) {
      if (row[i + 1] == 0) continue;
      Expr term = cast(int64, variables_[i]);
      if (row[i + 1] != 1) term = Expr::make(Op::Multiply, {Expr::constant(int64, row[i + 1]), term});
      sum = sum.is_false() ? term : Expr::make(Op::Add, {sum, term});
      is_exact = is_exact && !term.may_wrap() && !sum.may_wrap();
    }
    if (is_exact) equalities.push_back(equal(sum, Expr::constant(int64, -row.front())));
  }
  return Expr::make(Op::And, std::move(equalities));
}

}  // namespace proviso::solver
