#include "osek/refinement/lessons.hpp"

#include <algorithm>

namespace proviso::osek {
namespace {

using lts::guarded::Op;

/// Makes lemmas of weakest preconditions, as SLAM's Newton does: at each step before a clash, that what is left of
/// the clash cannot hold. Each follows from the one before, so the abstraction can no longer take the path.
class LemmaMaker {
 public:
  LemmaMaker(const System& system, const Counterexample& path, Precision& precision)
      : system_(system), path_(path), precision_(precision) {}

  /// From the last of `strides` back to the start, or until `most` lemmas were new.
  void go_back(std::span<const std::size_t> strides, std::size_t most, bool both_ways = false) {
    Expr rest;
    ghosts_used_.clear();
    const std::size_t before = precision_.lemmas.size();
    for (std::size_t step = strides.back() + 1; step-- > 0 && precision_.lemmas.size() - before < most;) {
      const Effect& effect = path_.effects[step];
      Expr earlier = effect.before(rest);
      if (std::ranges::binary_search(strides, step)) earlier = effect.guard && earlier;
      for (const VariableId chosen : effect.chosen) earlier = with_ghost(earlier, chosen);
      if (earlier.identity() == rest.identity()) continue;
      rest = earlier;
      if (rest.is_false() || !program::is_within(rest, largest_lemma)) return;
      const std::size_t count = system_.program.variables.size();
      if (const auto variables = variables_of(rest); variables.empty() || variables.front() >= count) continue;
      precision_.add_lemma(!rest, count);
      if (both_ways) precision_.add_lemma(rest, count);
      if (both_ways && std::ranges::none_of(variables_of(rest), [this](VariableId id) { return is_local(id); })) return;
    }
  }

 private:
  static constexpr std::size_t largest_lemma = 4000;

  [[nodiscard]] bool is_local(VariableId id) const {
    return id < system_.program.variables.size() && system_.program.variables[id].storage == program::Storage::Local;
  }

  Expr with_ghost(const Expr& condition, VariableId chosen) {
    if (!std::ranges::binary_search(variables_of(condition), chosen)) return condition;
    std::vector<VariableId>& ghosts = precision_.ghosts;
    std::size_t ghost = 0;
    while (ghost < ghosts.size() && (ghosts[ghost] != chosen || ghosts_used_.contains(ghost))) ++ghost;
    if (ghost == ghosts.size()) ghosts.push_back(chosen);
    ghosts_used_.insert(ghost);
    return substitute(condition, [&](const Expr& variable) {
      if (variable.id() != chosen) return variable;
      return Expr::variable(system_.program.variables.size() + ghost, variable.type(), variable.range());
    });
  }

  const System& system_;
  const Counterexample& path_;
  Precision& precision_;
  std::set<std::size_t> ghosts_used_;
};

bool intervals_refute(const System& system, const Counterexample& path, std::span<const std::size_t> strides) {
  program::Intervals known;
  for (const VariableId id : variables_behind(path, strides))
    known.ranges[id] = known.of(system.program.variables[id].initial);
  for (std::size_t step = 0; step <= strides.back(); ++step) {
    const Effect& effect = path.effects[step];
    for (const VariableId chosen : effect.chosen) known.ranges[chosen] = system.ranges.values[chosen];
    if (std::ranges::binary_search(strides, step) && !known.assume(effect.guard)) return true;
    std::vector<Range> results;
    results.reserve(effect.updates.size());
    for (const program::Update& update : effect.updates) results.push_back(known.of(update.value));
    for (std::size_t i = 0; i < results.size(); ++i) known.ranges[effect.updates[i].variable] = results[i];
  }
  return false;
}

}  // namespace

std::set<VariableId> variables_behind(const Counterexample& path, std::span<const std::size_t> strides) {
  std::set<VariableId> live, all;
  const auto need = [&](const Expr& expression) {
    for (const VariableId id : variables_of(expression)) {
      live.insert(id);
      all.insert(id);
    }
  };
  for (std::size_t step = strides.empty() ? 0 : strides.back() + 1; step-- > 0;) {
    const Effect& effect = path.effects[step];
    std::vector<const Expr*> values;
    for (const program::Update& update : effect.updates) {
      if (live.erase(update.variable) != 0) values.push_back(&update.value);
    }
    for (const Expr* value : values) need(*value);
    if (std::ranges::binary_search(strides, step)) need(effect.guard);
    for (const VariableId chosen : effect.chosen) live.erase(chosen);
  }
  std::erase_if(all, [&](VariableId id) { return path.freed.contains(id); });
  return all;
}

bool learn_from_clash(const System& system, const Counterexample& path, const program::PathAnswer& answer,
                      const Values& values, Precision& precision) {
  constexpr std::size_t most_lemmas = 40, most_bounds = 6;
  const std::set<VariableId> variables = variables_behind(path, answer.clash);
  const std::size_t tracked = precision.tracked.size(), lemmas = precision.lemmas.size();
  precision.tracked.insert(variables.begin(), variables.end());
  // The kernel's variables are followed in any case, since their lemmas are seldom inductive.
  const auto is_small = [&](VariableId id) {
    return id >= system.first_kernel_variable || system.ranges.values[id].size() <= Precision::few_values;
  };
  const bool is_plain = answer.is_plain || intervals_refute(system, path, answer.clash);
  bool has_new_values = false, has_setback = false, has_exact = false;
  for (const VariableId id : variables) {
    if (is_plain || is_small(id)) has_new_values = precision.follow_values(system, id) || has_new_values;
  }
  if (has_new_values) return true;

  for (const VariableId id : is_plain ? variables : std::set<VariableId>()) {
    if (!precision.setbacks.contains(id) || precision.setbacks[id] >= Precision::most_setbacks) continue;
    if (!values.overflowed().contains(id) && values.follows(id)) continue;
    ++precision.setbacks[id];
    has_setback = true;
  }
  for (const Effect& effect : path.effects) {
    for (const program::Update& update : effect.updates) {
      if (variables.contains(update.variable) && precision.is_blurred(update))
        has_exact = precision.exact.insert(update.variable).second || has_exact;
    }
  }
  LemmaMaker maker(system, path, precision);
  maker.go_back(answer.clash, has_setback ? most_bounds : most_lemmas);
  // So many come of a loop, which values unroll better.
  const auto follow = [&](VariableId id) { return precision.follow_values(system, id); };
  if (precision.lemmas.size() - lemmas >= most_lemmas && std::ranges::count_if(variables, follow) != 0) {
    precision.lemmas.resize(lemmas);
    return true;
  }
  if (lemmas == 0 && precision.lemmas.size() >= most_lemmas) precision.lemmas.resize(2);
  // A counter is mostly kept in bounds by the tests that the code makes of it.
  std::set<Line> seen;
  std::size_t bounds = 0;
  for (std::size_t step = answer.clash.back();
       has_setback && step-- > 0 && bounds < most_bounds && seen.size() < most_lemmas;) {
    const std::array stride{step};
    if (path.effects[step].guard.is_constant() ||
        !seen.insert({path.strides[step].move->thread, path.strides[step].statement}).second)
      continue;
    const auto is_counter = [&](VariableId id) {
      return variables.contains(id) && precision.value_limit(system, id) == 0;
    };
    if (std::ranges::none_of(variables_behind(path, stride), is_counter)) continue;
    ++bounds;
    maker.go_back(stride, most_bounds, true);
  }
  return has_setback || has_exact || precision.lemmas.size() > lemmas || precision.tracked.size() > tracked;
}

}  // namespace proviso::osek
