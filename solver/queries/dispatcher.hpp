#pragma once
#include <unordered_map>

#include "solver/context.hpp"
#include "solver/policy/decide.hpp"
#include "solver/policy/watchdog.hpp"
#include "solver/queries/queries.hpp"

namespace proviso::solver {

[[nodiscard]] inline std::optional<bool> is_sat(Answer answer) {
  return answer == Answer::Unknown ? std::nullopt : std::optional(answer == Answer::Sat);
}

/// Sends each formula to what decides it fastest, and remembers the answers. `unknown` is never remembered.
/// The arguments of the constructor must outlive it.
class Dispatcher {
 public:
  Dispatcher(const lts::Limits& limits, const QueryOptions& options, QueryCounts& counts);

  [[nodiscard]] z3::context& context() { return context_; }
  [[nodiscard]] const lts::Limits& limits() const { return limits_; }

  /// Tiny linear formulas go to the incremental solver, and the rest through the policy.
  [[nodiscard]] Decision decide(const z3::expr_vector& assertions, Purpose purpose, Effort effort = Effort::Full);

  /// For a series of formulas with the same `base`, which stays in the incremental solver.
  [[nodiscard]] Decision decide_after(const z3::expr& base, const z3::expr& more, Purpose purpose,
                                      Effort effort = Effort::Full);
  /// Z3's resource units since the last call.
  [[nodiscard]] std::uint32_t take_work();

  /// Gives Horn clauses to Spacer. `sat` comes with a model of the predicates, which nothing has checked.
  [[nodiscard]] Decision solve_horn(const z3::expr_vector& clauses, std::uint32_t work, Purpose purpose);

 private:
  template <class Solve>
  [[nodiscard]] Decision remembered(const z3::expr& formula, Purpose purpose, const Solve& solve);
  [[nodiscard]] Decision incrementally(const z3::expr& base, const z3::expr& more);
  [[nodiscard]] Decision through_policy(const z3::expr_vector& assertions, Purpose purpose,
                                        Effort effort = Effort::Full);
  [[nodiscard]] Decision checked(z3::solver& solver);
  void dump(const z3::expr& formula, Purpose purpose, Answer answer, bool is_horn);

  const lts::Limits& limits_;
  const QueryOptions& options_;
  QueryCounts& counts_;
  Context context_;
  z3::solver incremental_;
  std::optional<z3::expr> base_;
  /// By the number of the formula, which is unique for as long as the formula is held.
  std::unordered_map<unsigned, std::pair<z3::expr, Decision>> answers_;
  Watchdog watchdog_;
  std::uint32_t work_taken_ = 0;
};

}  // namespace proviso::solver
