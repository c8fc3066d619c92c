#include "osek/refinement/reasons.hpp"

#include <algorithm>
#include <bit>

#include "osek/refinement/lessons.hpp"

namespace proviso::osek {

/// It outlives the run of a thread, and is not tracked.
bool ReasonFinder::is_foreign(VariableId id) const {
  return system_.program.variables[id].storage != program::Storage::Local && !precision_.tracked.contains(id);
}

/// And the kernel writes it, or a thread outside the cone.
bool ReasonFinder::is_open(VariableId id) const {
  const auto is_outside = [this](ThreadId writer) { return !precision_.cone[writer]; };
  return is_foreign(id) &&
         (id >= system_.first_kernel_variable || std::ranges::any_of(subjects_.uses.writers[id], is_outside));
}

/// Adds the solver's reason, and those that it finds as one foreign variable after another is made free.
void ReasonFinder::add(Counterexample path, unsigned distance) {
  constexpr std::size_t most_tries = 8;
  constexpr unsigned cost_of_lemmas = 3, cost_of_openness = 2;
  std::set<VariableId> behind;
  const auto is_refuted = [&](Counterexample loose) {
    program::PathAnswer answer = loose.ask(system_, queries_, budget_);
    if (answer.is_feasible != false) return false;
    behind = variables_behind(loose, answer.clash);
    unsigned bits = 0;
    for (const VariableId id : behind) {
      const auto values = static_cast<unsigned>(std::min(system_.ranges.values[id].size(), Precision::few_values));
      if (!precision_.tracked.contains(id))
        bits += is_foreign(id) ? std::bit_width(values - 1) + (is_open(id) ? cost_of_openness : 0) : 1;
    }
    for (const VariableId id : behind)
      bits +=
          precision_.tracked.contains(id) ? 0 : std::min<std::uint64_t>(system_.program.variables[id].length, 64) / 2;
    found_.push_back({std::move(loose), std::move(answer), distance + (bits == 0 ? cost_of_lemmas : bits)});
    return true;
  };
  if (!is_refuted(std::move(path))) return;
  for (std::set<VariableId> tried; tried.size() < most_tries;) {
    const auto next = std::find_if(behind.rbegin(), behind.rend(),
                                   [&](VariableId id) { return is_foreign(id) && !tried.contains(id); });
    if (next == behind.rend()) return;
    const VariableId freed = *tried.insert(*next).first;
    is_refuted(found_.back().path.loosened([&](VariableId id) { return id == freed; }));
  }
}

void ReasonFinder::add_within_cone(const Counterexample& path, unsigned distance) {
  const std::size_t before = found_.size();
  add(path.loosened([this](VariableId id) { return is_foreign(id); }, &precision_), distance);
  if (found_.size() == before) add(path.loosened([this](VariableId id) { return is_open(id); }, &precision_), distance);
}

std::vector<Reason> ReasonFinder::take() {
  std::ranges::stable_sort(found_, {}, &Reason::cost);
  return std::exchange(found_, {});
}

std::vector<Reason> ReasonFinder::in_data(const Counterexample& path) {
  add_within_cone(path.sliced(system_, Counterexample::Guards::Data), 0);
  return take();
}

std::vector<Reason> ReasonFinder::untimed(const Counterexample& path) {
  add(path.sliced(system_, Counterexample::Guards::Data), 0);
  add(path.sliced(system_, Counterexample::Guards::Kernel), 2);
  const Counterexample control = path.sliced(system_, Counterexample::Guards::Control), all = path.untimed(system_);
  add_within_cone(control, 2);
  if (found_.empty()) add_within_cone(all, 0);
  if (found_.empty()) add(control, 0);
  if (found_.empty()) add(all, 0);
  return take();
}

std::vector<Reason> ReasonFinder::of(const Counterexample& path) {
  add(path, 0);
  return take();
}

}  // namespace proviso::osek
