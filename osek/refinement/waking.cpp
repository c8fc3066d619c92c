// The inquiry whether a waiting task can always still be woken.
#include <algorithm>

#include "osek/refinement/inquiry.hpp"
#include "osek/refinement/lessons.hpp"
#include "osek/refinement/waking_game.hpp"

namespace proviso::osek {

/// The game needs a cone that nothing outside starves.
bool Inquiry::take_in_for_waiting() {
  const System::TaskFacts& task = system_.task_of(site_.thread);
  bool has_grown = precision_.follow_values(system_, task.awaited);
  Rank lowest = none;
  for (const System::TaskFacts& other : system_.tasks) {
    if (precision_.cone[other.thread] && other.thread != site_.thread) lowest = std::min(lowest, other.base);
  }
  const Hogs& hogs = shop_.hogs ? *shop_.hogs : shop_.hogs.emplace(find_hogs(shop_.subjects));
  for (const ThreadId hog : hogs.threads) {
    const auto raises = [&](StatementId id) { return opens_or_closes_section(service_of(system_.statement(hog, id))); };
    if (!system_.is(hog, Role::Kind::Task) || system_.task_of(hog).floor >= lowest ||
        std::ranges::any_of(shop_.subjects.uses.calls[hog], raises)) {
      has_grown = precision_.take_in(hog) || has_grown;
    }
  }
  // The opponent could call these for ever, on behalf of the threads outside.
  for (const Hook hook : {Hook::Error, Hook::PreTask, Hook::PostTask}) {
    if (system_.hook(hook) == none || !precision_.cone[system_.hook(hook)]) continue;
    for (ThreadId thread = 0; thread < system_.thread_count(); ++thread)
      has_grown = precision_.take_in(thread) || has_grown;
  }
  for (const Line& loop : hogs.loops) has_grown = precision_.kept.insert(loop).second || has_grown;
  return has_grown;
}

bool Inquiry::search_for_waking(Space& space) {
  if (take_in_for_waiting()) return false;
  lts::Search search(space, {.graph = true});
  run_search(search, shop_.budget);
  const WakingGame game(system_, space, search, system_.roles[site_.thread].object);
  if (const auto hopeless = game.first_lost(true)) {
    // A path does not tell which way a variable was split, so its end must say in which state it is.
    Counterexample path(system_, space, search.path_to(*hopeless));
    path.ending = space.data().description(static_cast<Data::State>(*search.state(*hopeless)));
    path.effects.back().guard = path.effects.back().guard && path.effects.back().before(path.ending);
    return examine(space, path) != Finding::Refined;
  }
  const auto doubtful = game.first_lost(false);
  if (!doubtful) {
    hold("cegar");
    return true;
  }
  lts::Path path = search.path_to(*doubtful);
  const std::size_t first_waking = game.extend(path, *doubtful);
  return make_sure(space, path, first_waking) != Finding::Refined;
}

/// Takes from the opponent the choices along a waking path: by refuting the path, or else by following the values that
/// it depends on and letting the environment choose its inputs.
Inquiry::Finding Inquiry::make_sure(const Space& space, const lts::Path& path, std::size_t first_waking) {
  constexpr std::size_t most_samples = 6;
  ++shop_.report.refinements;
  const Counterexample whole(system_, space, path);
  // How the state was come to matters only once the waking itself is in order.
  Counterexample end = whole;
  std::vector<std::size_t> waking;
  std::set<ThreadId> helpers;
  for (std::size_t stride = 0; stride < whole.strides.size(); ++stride) {
    const Move& move = *whole.strides[stride].move;
    if (first_waking == whole.starts.size() || stride < whole.starts[first_waking]) {
      end.effects[stride].guard = {};
      continue;
    }
    waking.push_back(stride);
    helpers.insert(move.guessed.begin(), move.guessed.end());
    if (move.form == Move::Form::StandIn) helpers.insert(move.thread);
  }
  if (take_in_all(helpers)) return Finding::Refined;
  const program::PathAnswer answer = ask(end);
  if (learn(space, reasons().of(end))) return Finding::Refined;
  bool has_grown = false;
  const std::set<VariableId> variables = variables_behind(whole, waking);
  for (const VariableId id : variables) {
    has_grown = precision_.follow_values(system_, id) || has_grown;
  }
  for (std::size_t stride = 0; stride < whole.strides.size(); ++stride) {
    const std::vector<VariableId>& chosen = whole.effects[stride].chosen;
    if (chosen.size() != 1 || !variables.contains(chosen.front()) || system_.read(chosen.front()).type().is_array())
      continue;
    std::set<Integer>& samples = precision_.samples[chosen.front()];
    const std::size_t before = samples.size();
    const auto input = answer.inputs.find(stride);
    if (before < most_samples && input != answer.inputs.end()) samples.insert(input->second.value());
    if (samples.size() == before && !has_grown) samples.insert({0, 1});
    has_grown = has_grown || samples.size() > before;
  }
  has_grown = has_grown || learn(space, reasons().of(whole)) || take_in_guesses(whole, true);
  for (const VariableId id : has_grown ? std::set<VariableId>() : variables) {
    if (!precision_.setbacks.contains(id) || precision_.setbacks[id] >= Precision::most_setbacks) continue;
    if (!space.values().overflowed().contains(id) && precision_.value_limit(system_, id) != 0) continue;
    precision_.setbacks[id] += Precision::setbacks_a_level - precision_.setbacks[id] % Precision::setbacks_a_level;
    has_grown = true;
  }
  return has_grown
             ? Finding::Refined
             : stuck(
                   "a run that wakes it was found, but no proof that there is one from every state in which it waits");
}

}  // namespace proviso::osek
