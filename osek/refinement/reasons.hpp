#pragma once
#include "osek/refinement/counterexample.hpp"

namespace proviso::osek {

/// Why a path is infeasible: a clash on a looser version of it.
struct Reason {
  Counterexample path;
  program::PathAnswer answer;
  /// About the number of bits by which it would widen the states, and more the further it is from the failure.
  unsigned cost = 0;
};

/// A path is often infeasible for many reasons, and most are accidents of the initial values. One that is near the
/// failure and needs few new variables is the likeliest to rule out other paths too, and the cheapest to follow.
class ReasonFinder {
 public:
  ReasonFinder(const Subjects& subjects, const Precision& precision, solver::Queries& queries, lts::Budget& budget)
      : subjects_(subjects), system_(subjects.system), precision_(precision), queries_(queries), budget_(budget) {}

  /// Each list has the best reason first, and is empty if the path may be feasible.
  /// Those in the data of the last move alone, whatever happens outside the cone.
  [[nodiscard]] std::vector<Reason> in_data(const Counterexample& path);
  /// Those anywhere, but for the number of ticks.
  [[nodiscard]] std::vector<Reason> untimed(const Counterexample& path);
  /// Those on the path as it is.
  [[nodiscard]] std::vector<Reason> of(const Counterexample& path);

 private:
  [[nodiscard]] bool is_foreign(VariableId id) const;
  [[nodiscard]] bool is_open(VariableId id) const;
  void add(Counterexample path, unsigned distance);
  void add_within_cone(const Counterexample& path, unsigned distance);
  [[nodiscard]] std::vector<Reason> take();

  const Subjects& subjects_;
  const System& system_;
  const Precision& precision_;
  solver::Queries& queries_;
  lts::Budget& budget_;
  std::vector<Reason> found_;
};

}  // namespace proviso::osek
