#pragma once
#include <map>
#include <optional>

#include <z3++.h>

#include "lts/guarded/automaton.hpp"

namespace proviso::solver {

/// The term that each variable stands for.
using Valuation = std::map<lts::guarded::VariableId, z3::expr>;

/// Turns expressions into Z3's terms, exactly, in one of two theories. Integers are the better one for inference and
/// for wide ranges; wrapping is spelled out only where the ranges of the operands allow it to happen.
class Translation {
 public:
  explicit Translation(z3::context& context) : context_(&context) {}

  /// Changes to bit-vectors if the expression needs them. Call it for every expression before the first term is made.
  void prepare_for(const lts::guarded::Expr& expression);

  [[nodiscard]] z3::context& context() const { return *context_; }
  [[nodiscard]] z3::sort sort_of(lts::guarded::Type type) const;
  [[nodiscard]] z3::expr term(const lts::guarded::Expr& expression, const Valuation& values) const;

  /// A new constant for a variable. That it lies in the variable's range is added to `constraints`.
  [[nodiscard]] z3::expr declare(const std::string& name, const lts::guarded::Expr& variable,
                                 z3::expr_vector& constraints) const;

  [[nodiscard]] lts::guarded::Integer value(const z3::model& model, const z3::expr& term,
                                            lts::guarded::Type type) const;

 private:
  [[nodiscard]] z3::expr numeral(lts::guarded::Integer value, lts::guarded::Type type) const;
  [[nodiscard]] z3::expr operation(const lts::guarded::Expr& part, const z3::expr_vector& operands) const;
  [[nodiscard]] z3::expr on_integers(const lts::guarded::Expr& part, const z3::expr& a, const z3::expr& b) const;
  [[nodiscard]] z3::expr on_bits(const lts::guarded::Expr& part, const z3::expr& a, const z3::expr& b) const;
  [[nodiscard]] z3::expr wrapped(const lts::guarded::Expr& part, const z3::expr& exact) const;

  z3::context* context_;
  bool uses_bits_ = false;
};

/// A condition over `variables` that is meant to say what a formula over `values` says; nothing if the formula has
/// terms that expressions lack. Integers become 64-bit ones, so the result is a candidate that must be checked.
[[nodiscard]] std::optional<lts::guarded::Expr> lift(const z3::expr& formula, const Valuation& values,
                                                     std::span<const lts::guarded::Variable> variables);

}  // namespace proviso::solver
