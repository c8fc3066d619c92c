#include "osek/refinement/ledger.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

namespace proviso::osek {

using lts::Verdict;

const Ledger::Entry& Ledger::operator[](const Site& site) const {
  static const Entry open;
  const auto found = entries_.find(site);
  return found == entries_.end() ? open : found->second;
}

Ledger::Entry& Ledger::hold(const Site& site, std::string engine) {
  Entry& entry = entries_[site];
  if (entry.verdict == Verdict::Violated) throw std::logic_error("a run has failed a check that was proved");
  return entry = {Verdict::Holds, std::move(engine)};
}

void Ledger::refute(const Site& site, Script script, std::string engine) {
  Entry& entry = entries_[site];
  if (entry.verdict == Verdict::Holds) throw std::logic_error("a run has failed a check that was proved");
  if (site.form == Site::Form::Check) failed_checks_.insert(site);
  if (!entry.script || script.steps < entry.script->steps)
    entry = {Verdict::Violated, std::move(engine), {}, std::move(script)};
}

void Ledger::give_up(const Site& site, std::string reason) {
  Entry& entry = entries_[site];
  if (entry.verdict == Verdict::Unknown) entry.reason = std::move(reason);
}

void Ledger::record(const Execution& run, const std::string& engine) {
  const std::vector<Script::Decision>& decisions = run.script().decisions;
  for (const Execution::Failure& failure : run.failures()) {
    const std::optional<Script>& known = (*this)[failure.site].script;
    const bool is_no_better = known && (known->steps <= failure.steps || failure.site.form == Site::Form::Reach);
    if (failure.approximation != nullptr || is_no_better) continue;
    const auto end = std::ranges::lower_bound(decisions, failure.steps, {}, &Script::Decision::step);
    refute(failure.site, {{decisions.begin(), end}, failure.steps}, engine);
  }
}

std::string Ledger::doubt_of(const Statement& approximation) const {
  return fmt::format("the run that fails it rests on {} at {}, which is not modelled exactly",
                     approximation.text.empty() ? "a value" : approximation.text,
                     system_.program.where(approximation.place));
}

}  // namespace proviso::osek
