#include "agreason/symbolic_engine.hpp"

#include "agreason/symbolic_deadlock.hpp"
#include "agreason/symbolic_safety.hpp"

namespace proviso::agreason {

void run_symbolic(const std::shared_ptr<const lts::Network>& network, const VerifyOptions& options, Board& board,
                  const lts::Limits& limits, lts::Statistics& statistics) {
  using lts::CheckKind;
  solver::Queries own_queries(limits);
  solver::Queries& queries = options.queries != nullptr ? *options.queries : own_queries;
  Budget budget(limits);
  Session session{budget, statistics, options.techniques, options.on_round, options.on_lesson};
  const auto attempt = [&](std::size_t index, const std::function<void()>& job) {
    const auto reason = lts::run_until_stopped(job);
    if (reason && network->has_guarded()) board.give_up(index, *reason);
  };

  const SymbolicStrategy strategy{options.engine == EngineChoice::Symbolic && !network->has_guarded(),
                                  options.on_lesson || options.guidance.split};
  for (const std::size_t index : board.open(CheckKind::Safety)) {
    attempt(index, [&] {
      SafetyAnswer answer =
          check_symbolically(*network, board[index].component.value(), options.guidance, strategy, queries, session);
      // A priority only removes behaviour: a proof without it stands, but a trace is left to the explicit search.
      if (answer.proof) board.hold(index, "smt", std::move(answer.proof));
      if (answer.trace && !network->priority) board.refute(index, "smt", network, std::move(*answer.trace));
    });
  }

  const auto is_deadlock_free = [&](const lts::Network& finite) {
    const lts::Result result = verify({finite}, {.only = {CheckKind::Deadlock}}, limits);
    statistics.states += result.statistics.states;
    return result.verdict() == lts::Verdict::Holds;
  };
  for (const std::size_t index :
       network->has_guarded() ? board.open(CheckKind::Deadlock) : std::vector<std::size_t>()) {
    attempt(index, [&] {
      std::optional<FoundDeadlock> found = find_deadlock_symbolically(*network, is_deadlock_free, queries, session);
      if (found) return board.refute(index, "smt", found->traced, std::move(found->trace));
      board.hold(index, "smt");
    });
  }

  const solver::QueryCounts& counts = queries.counts();
  statistics.states += budget.states();
  statistics.solver_calls = counts.solver_calls();
  statistics.policy_queries = counts.through_policy();
  statistics.policy_path_queries = counts.through_policy(solver::Purpose::Path);
  statistics.policy_reachability_queries = counts.through_policy(solver::Purpose::Reachability);
}

}  // namespace proviso::agreason
