#pragma once
#include <map>
#include <set>

#include "program/paths/routes.hpp"

namespace proviso::program {

/// Whether the caller decides what a variable holds at the start.
[[nodiscard]] bool is_input(const Program& program, VariableId id, const PathOptions& options);

/// A run of a thread along some decisions, in terms of its inputs.
class SymbolicRun {
 public:
  using Model = std::map<VariableId, Expr>;
  /// A part of the run that leaves the leg, if `guard` holds.
  struct Departure {
    Expr guard;
    StatementId statement;
  };

  SymbolicRun(const Program& program, const PathOptions& options);

  void require(const Expr& condition, StatementId origin);
  /// Adds the condition of a decision.
  void decide(StatementId decision);
  /// Runs all of a leg but its decision. Made-up branches become conditional values. Returns where the run may leave
  /// the leg. `may_hold` tells whether a guard can hold with the conditions so far.
  [[nodiscard]] std::vector<Departure> follow(LocationId start, const Routes::Leg& leg, const Routes& routes,
                                              const std::function<bool(const Expr&)>& may_hold);

  /// On the inputs, and the statements that they come from.
  [[nodiscard]] std::span<const Expr> conditions() const { return conditions_; }
  [[nodiscard]] StatementId origin(std::size_t condition) const { return origins_[condition]; }
  /// The assignments to the user's variables whose values that condition reads.
  [[nodiscard]] const std::set<StatementId>& assignments(std::size_t condition) const {
    return assignments_[condition];
  }
  /// A statement whose value is not modelled, and on which a condition depends.
  [[nodiscard]] std::optional<StatementId> approximation() const;

  /// Inputs that the model lacks are taken to be as near to zero as they can be.
  [[nodiscard]] static Expr under(const Model& model, const Expr& expression);
  /// Runs the thread on concrete values, and fills in the inputs and the result. False if it goes another way.
  [[nodiscard]] bool replay(const Model& model, const Routes& routes, Path& path) const;

 private:
  struct Input {
    Expr symbol;
    VariableId variable;
    /// That chose it, if `guard` held. None for what a variable holds at the start.
    std::optional<StatementId> statement;
    Expr guard;
  };

  [[nodiscard]] Expr add_input(VariableId variable, Range range, std::optional<StatementId> statement, Expr guard);
  [[nodiscard]] Expr value_of(VariableId variable);
  [[nodiscard]] Expr now(const Expr& expression);
  [[nodiscard]] std::set<StatementId> writers_of(const Statement& reader) const;
  void execute(const Statement& statement, const Expr& guard);
  void name_inputs(const Model& model, Path& path) const;

  const Program* program_;
  const Thread* thread_;
  const PathOptions* options_;
  std::map<VariableId, Expr> values_;
  std::vector<Input> inputs_;
  std::vector<Expr> conditions_;
  std::vector<StatementId> origins_;
  std::vector<std::set<StatementId>> assignments_;
  std::map<VariableId, std::set<StatementId>> writers_;
  std::size_t steps_ = 0;
};

}  // namespace proviso::program
