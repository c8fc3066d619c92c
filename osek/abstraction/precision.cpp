#include "osek/abstraction/precision.hpp"

#include <algorithm>

namespace proviso::osek {

Precision::Precision(const System& system) : cone(system.thread_count(), system.on_request) {
  take_in(system.main);
  take_in(system.hook(Hook::Startup));
  // Such a run leaves the environment few choices, so it is cheapest to follow all of it.
  for (VariableId id = 0; system.on_request && id < system.program.variables.size(); ++id) {
    if (!system.read(id).type().is_array() && follow_values(id)) setbacks[id] = 4;
  }
}

std::size_t Precision::value_limit(const System& system, VariableId variable) const {
  constexpr std::size_t first_limit = 24, most = std::size_t{1} << 20;
  const auto found = setbacks.find(variable);
  if (found == setbacks.end()) return 0;
  if (system.is_clock[variable]) return most;
  return found->second % 4 != 0 ? 0 : first_limit << found->second;
}

bool Precision::follow_values(VariableId variable) {
  tracked.insert(variable);
  return setbacks.emplace(variable, 0).second;
}

bool Precision::add_lemma(const Expr& lemma, std::size_t variable_count) {
  const auto is_same = [&](const Expr& known) { return program::SameForm()(known, lemma); };
  if (lemma.is_constant() || std::ranges::any_of(lemmas, is_same)) return false;
  lemmas.push_back(lemma);
  for (const VariableId id : variables_of(lemma)) {
    if (id < variable_count) tracked.insert(id);
  }
  return true;
}

bool Precision::take_in(ThreadId thread) {
  if (thread == none || cone[thread]) return false;
  cone[thread] = true;
  return true;
}

void Precision::close(const System& system) {
  for (auto id = tracked.lower_bound(system.first_kernel_variable); id != tracked.end(); ++id) {
    for (const ThreadId keeper : system.keepers[*id - system.first_kernel_variable]) take_in(keeper);
  }
  // These hooks run on behalf of every thread.
  for (const Hook hook : {Hook::Error, Hook::PreTask, Hook::PostTask}) {
    if (system.hook(hook) != none && cone[system.hook(hook)]) cone.assign(cone.size(), true);
  }
}

}  // namespace proviso::osek
