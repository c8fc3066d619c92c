#pragma once
#include "lts/guarded/automaton.hpp"
#include "program/program.hpp"

namespace proviso::program {

using lts::guarded::Update;

/// What a step does to the variables. First the chosen ones take any values. Then the guard must hold. Then all updates
/// happen at once.
struct Effect {
  std::vector<VariableId> chosen;
  Expr guard;
  std::vector<Update> updates;

  /// Replaces an earlier update of the same variable.
  void set(VariableId variable, Expr value);
  /// The same expression in terms of the values before the updates.
  [[nodiscard]] Expr before(const Expr& expression) const;
  /// All that it reads or writes. Sorted.
  [[nodiscard]] std::vector<VariableId> variables() const;
};

/// Of a statement that succeeds. A Call has none of its own.
[[nodiscard]] Effect effect_of(const Statement& statement, std::span<const Variable> variables);

/// Compare expressions by their form. They walk the tree, so they suit only those of modest size.
struct SameForm {
  [[nodiscard]] std::size_t operator()(const Expr& expression) const;
  [[nodiscard]] bool operator()(const Expr& a, const Expr& b) const;
  [[nodiscard]] std::size_t operator()(const Effect& effect) const;
  [[nodiscard]] bool operator()(const Effect& a, const Effect& b) const;
};

/// Whether its tree has at most `size` nodes.
[[nodiscard]] bool is_within(const Expr& expression, std::size_t size);

}  // namespace proviso::program
