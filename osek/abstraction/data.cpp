#include "osek/abstraction/data.hpp"

#include <algorithm>

namespace proviso::osek {

Data::Data(const System& system, const Precision& precision, solver::Queries& queries, lts::Budget& budget)
    : precision_(precision),
      budget_(budget),
      values_(system, precision),
      lemmas_(system, precision, values_, queries, budget) {
  states_.number({values_.initial(), lemmas_.initial()});
}

bool Data::notices(const Effect& effect) const {
  const auto is_tracked = [this](VariableId id) { return precision_.tracked.contains(id); };
  return std::ranges::any_of(effect.chosen, is_tracked) ||
         std::ranges::any_of(variables_of(effect.guard), is_tracked) ||
         std::ranges::any_of(effect.updates, is_tracked, &program::Update::variable);
}

Data::Step Data::step(const Effect& effect, std::vector<VariableId> dead) {
  Effect seen = notices(effect) || effect.guard.is_false() ? effect : Effect();
  std::erase_if(seen.updates, [this](const auto& update) { return !precision_.tracked.contains(update.variable); });
  if (dead.empty() && seen.chosen.empty() && seen.updates.empty() && seen.guard.is_true()) return idle;
  const auto [known, is_new] = steps_.try_emplace({effects_.number(seen), dead}, changes_.size());
  if (!is_new) return known->second;
  Change change{seen, std::move(dead), seen.variables(), seen};
  Effect& blurred = change.for_lemmas;
  if (seen.updates.size() == 1 && precision_.is_blurred(seen.updates.front())) {
    blurred = {seen.chosen};
    blurred.chosen.push_back(seen.updates.front().variable);
    change.blurred = seen.updates.front().variable;
  }
  for (const VariableId id : blurred.variables()) {
    if (!precision_.tracked.contains(id)) blurred.chosen.push_back(id);
  }
  change.seen_by_lemmas = lemmas_.linked_to(blurred.variables());
  if (change.seen_by_lemmas.empty()) blurred = {};
  changes_.push_back(std::move(change));
  return known->second;
}

std::span<const Data::State> Data::after(State state, Step step) {
  constexpr lts::Work successor_work = 60;
  if (const auto known = successors_.find({state, step}); known != successors_.end()) {
    return std::span(targets_).subspan(known->second.first, known->second.second);
  }
  budget_.charge(successor_work);
  const Change& change = changes_[step];
  auto [values, lemmas] = states_[state];
  for (const VariableId id : change.effect.chosen) values_.forget(values, id);
  std::vector<State> found;
  values_.take(values, change.effect, change.variables,
               [&, known = lemmas](const Values::State& before, Values::State after) {
                 const Lemmas::State holding = lemmas_after(known, step, before);
                 if (holding == none) return;
                 for (const VariableId id : change.dead) values_.forget(after, id);
                 const State next = states_.number({std::move(after), holding});
                 if (!std::ranges::contains(found, next)) found.push_back(next);
               });
  successors_.emplace(std::pair(state, step), std::pair(targets_.size(), found.size()));
  targets_.append_range(found);
  return std::span(targets_).last(found.size());
}

Expr Data::description(State state) const {
  return values_.description(states_[state].first) && lemmas_.description(states_[state].second);
}

Lemmas::State Data::lemmas_after(Lemmas::State lemmas, Step step, const Values::State& values) {
  const Change& change = changes_[step];
  if (precision_.lemmas.empty()) return lemmas;
  std::pair key(Knowledge(values_.only(values, change.seen_by_lemmas), lemmas), step);
  values_.forget(key.first.first, change.blurred);
  if (const auto known = lemma_successors_.find(key); known != lemma_successors_.end()) return known->second;
  const Lemmas::State holding = lemmas_.after(lemmas, change.for_lemmas, change.dead, key.first.first);
  return lemma_successors_[std::move(key)] = holding;
}

}  // namespace proviso::osek
