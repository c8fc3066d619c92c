#include "agreason/monitored.hpp"

#include "lts/liveness/monitor.hpp"

namespace proviso::agreason {

/// One monitor if that is small, as for mutual exclusion; else one for each conjunct, as for a rule about neighbours.
std::optional<std::vector<lts::Lts>> MonitoredAssertion::monitors(Work effort) const {
  lts::Formulas& formulas = *claim_.assertion()->formulas;
  Budget& budget = session_.budget;
  std::vector<lts::Lts> all;
  const auto add = [&](lts::FormulaId formula) {
    return budget.attempt(effort + (1 << 22), [&] { all.push_back(monitor_of(formulas, formula, budget)); });
  };
  if (add(claim_.assertion()->formula)) return all;
  const std::vector<lts::FormulaId> conjuncts = formulas.conjuncts(claim_.assertion()->formula);
  if (conjuncts.size() > 1 && std::ranges::all_of(conjuncts, add)) return all;
  return std::nullopt;
}

/// The engine leaves out the properties and the priority, and goes on after an ERROR; a run of the target does not.
void MonitoredAssertion::refute_if_real(lts::Trace trace, ComponentId monitor, Board& board) const {
  for (lts::Step& step : trace)
    std::erase_if(step.moves, [&](const lts::Move& move) { return move.component == monitor; });
  add_watchers(*claim_.network, trace);
  if (!lts::Replay(*claim_.network).take(trace)) return;
  lts::Lasso lasso{std::move(trace)};
  confirm_failure(*claim_.assertion()->formulas, claim_.assertion()->formula, lasso);
  refute(board, check_, "ag", claim_, std::move(lasso));
}

bool MonitoredAssertion::attempt(Work effort, Board& board) {
  if (!checker_) {
    const auto built = monitors(effort);
    if (!built) return true;
    for (const lts::Lts& monitor : *built) {
      if (needs_every_step(monitor)) {
        is_partial_ = true;
        continue;
      }
      unproved_.push_back(network_.components.size());
      network_.components.push_back({claim_.declaration.name, lts::share(watching(monitor, {})), true});
    }
    checker_.emplace(network_, no_guidance_, session_);
  }
  std::vector<ComponentId> still_open;
  for (const ComponentId monitor : unproved_) {
    SafetyAnswer answer = checker_->check(monitor, effort);
    if (answer.trace) {
      refute_if_real(std::move(*answer.trace), monitor, board);
      return false;
    }
    if (!answer.proof) still_open.push_back(monitor);
  }
  unproved_ = std::move(still_open);
  if (unproved_.empty() && !is_partial_) board.hold(check_, "ag");
  return !unproved_.empty();
}

}  // namespace proviso::agreason
