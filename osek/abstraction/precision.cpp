#include "osek/abstraction/precision.hpp"

#include <algorithm>

namespace proviso::osek {

Precision::Precision(const System& system) : cone(system.thread_count(), system.on_request) {
  take_in(system.main);
  take_in(system.hook(Hook::Startup));
  // Such a run leaves the environment few choices, so it is cheapest to follow all of it.
  for (VariableId id = 0; system.on_request && id < system.program.variables.size(); ++id) {
    if (follow_values(system, id)) setbacks[id] = setbacks_a_level;
  }
}

std::size_t Precision::value_limit(const System& system, VariableId variable) const {
  constexpr std::size_t first_limit = 48, short_count = 130, most = std::size_t{1} << 20;
  const auto found = setbacks.find(variable);
  if (found == setbacks.end()) return 0;
  if (system.is_clock[variable]) return most;
  // A short count is followed to its end, and each cell of an array may have values of its own.
  const Integer values = system.ranges.values[variable].size();
  const std::size_t limit =
      first_limit + 4 * system.program.variables[variable].length + (values <= short_count ? values : 0);
  return found->second % setbacks_a_level != 0 ? 0 : limit << found->second;
}

bool Precision::follow_values(const System& system, VariableId variable) {
  constexpr std::uint64_t longest_array = 64;
  if (system.program.variables[variable].length > longest_array) return false;
  tracked.insert(variable);
  // What an alarm's variables become at an expiry depends on its cycle.
  for (const System::AlarmFacts& alarm :
       variable < system.first_kernel_variable ? std::span<const System::AlarmFacts>() : std::span(system.alarms)) {
    if (variable == alarm.rest) follow_values(system, alarm.armed);
    if (variable == alarm.armed) follow_values(system, alarm.cycle);
  }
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

bool Precision::is_blurred(const program::Update& update) const {
  bool is_hard = false;
  if (exact.contains(update.variable) || update.value.type().is_array()) return false;
  for_each_part(update.value, [&](const Expr& part) {
    using enum lts::guarded::Op;
    const bool divides = (part.op() == Divide || part.op() == Remainder) && !part[1].is_constant();
    const bool multiplies = part.op() == Multiply && !part[0].is_constant() && !part[1].is_constant();
    is_hard = is_hard || divides || multiplies || (part.op() == Select && part[0].op() != Variable);
  });
  return is_hard;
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
  // A call that fails in ShutdownHook runs ErrorHook after all else has stopped.
  if (system.hook(Hook::Error) != none && cone[system.hook(Hook::Error)]) take_in(system.hook(Hook::Shutdown));
}

}  // namespace proviso::osek
