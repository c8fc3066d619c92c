#pragma once
#include <map>

#include <boost/unordered/unordered_flat_map.hpp>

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
                                              const std::function<bool(const Expr&)>& may_hold, lts::Budget& budget);

  /// On the inputs, and the statements that they come from.
  [[nodiscard]] std::span<const Expr> conditions() const { return conditions_; }
  [[nodiscard]] StatementId origin(std::size_t condition) const { return origins_[condition].statement; }
  /// The assignments to the user's variables whose values that condition reads.
  [[nodiscard]] std::vector<StatementId> assignments(std::size_t condition) const;
  /// A statement whose value is not modelled, and on which a condition depends.
  [[nodiscard]] std::optional<StatementId> approximation() const;

  /// Inputs that the model lacks are taken to be as near to zero as they can be.
  [[nodiscard]] static Expr under(const Model& model, const Expr& expression);
  /// If the conditions are so deep that Z3 would take long just to read them, a few small inputs are tried first.
  [[nodiscard]] std::optional<Model> guess(lts::Budget& budget) const;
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

  /// A set of assignments, as a place in `writer_sets_`. The first is empty, and the others share their parts.
  using Writers = std::uint32_t;
  struct WriterSet {
    std::optional<StatementId> own;
    Writers left = 0, right = 0;
  };
  struct Origin {
    StatementId statement;
    Writers writers;
  };
  /// An expression over the inputs, and a bound on the depth of its tree.
  struct Symbolic {
    Expr value;
    std::size_t depth = 0;
    /// It was read from a large table, or through a pointer to one of many objects.
    bool has_many_cases = false;
  };

  [[nodiscard]] Expr add_input(VariableId variable, Range range, std::optional<StatementId> statement, Expr guard);
  [[nodiscard]] Symbolic value_of(VariableId variable);
  [[nodiscard]] Symbolic now(const Expr& expression);
  [[nodiscard]] Writers united(WriterSet set);
  [[nodiscard]] Writers writers_of(const Statement& reader);
  void execute(const Statement& statement, const Symbolic& guard);
  void name_inputs(const Model& model, Path& path) const;

  const Program* program_;
  const Thread* thread_;
  const PathOptions* options_;
  boost::unordered_flat_map<VariableId, Symbolic> values_;
  std::vector<Input> inputs_;
  std::vector<Expr> conditions_;
  std::vector<Origin> origins_;
  std::vector<WriterSet> writer_sets_ = std::vector<WriterSet>(1);
  boost::unordered_flat_map<VariableId, Writers> writers_;
  std::size_t steps_ = 0, greatest_depth_ = 0;
};

}  // namespace proviso::program
