// Can a waiting task always still be woken? An abstraction has more runs than the system, so it can show that no
// waking run exists, but a waking run in it proves nothing. The proof is a game instead: the environment picks the
// interrupts and some inputs, an opponent picks whatever the abstraction does not know, and the environment must win.
#include <algorithm>

#include "osek/refinement/hogs.hpp"
#include "osek/refinement/inquiry.hpp"
#include "osek/refinement/lessons.hpp"

namespace proviso::osek {
namespace {

using lts::StateId;

class WakingGame {
 public:
  WakingGame(const System& system, const Space& space, lts::Search& search, ObjectId task)
      : system_(system),
        space_(space),
        search_(search),
        count_(search.progress().states),
        edges_(search.take_transitions()) {
    std::ranges::sort(edges_, {},
                      [this](const lts::Transition& edge) { return std::pair(edge.source, choice_of(edge)); });
    into_ = lts::Buckets<std::uint32_t>(count_, [this](const auto& put) {
      for (std::uint32_t edge = 0; edge < edges_.size(); ++edge) {
        if (edges_[edge].target != lts::error_state) put(edges_[edge].target, edge);
      }
    });
    for (std::uint32_t edge = 0; edge < edges_.size(); ++edge) {
      const bool is_same = edge > 0 && edges_[edge - 1].source == edges_[edge].source &&
                           choice_of(edges_[edge - 1]) == choice_of(edges_[edge]);
      if (!is_same) sizes_.push_back(0);
      ++sizes_.back();
      choices_.push_back(sizes_.size() - 1);
    }
    std::vector<StateId> awake;
    for (StateId state = 0; state < count_; ++state) {
      if (!space.kernel_state(search.state(state)).is_waiting(task)) awake.push_back(state);
    }
    can_wake_ = attract(awake, false);
    wins_ = attract(awake, true);
    awake.clear();
    for (StateId state = 0; state < count_; ++state) {
      if (wins_[state] != none) awake.push_back(state);
    }
    toward_win_ = attract(awake, false);
  }

  /// The nearest state that is lost, or that is lost even with the opponent's help. Every run that goes on comes to a
  /// state at rest, so only those count; the others may be on their way to an `assume` that ends the run.
  [[nodiscard]] std::optional<StateId> first_lost(bool even_with_help) const {
    for (StateId state = 0; state < count_; ++state) {
      if ((even_with_help ? can_wake_ : wins_)[state] == none && is_at_rest(search_.state(state))) return state;
    }
    return std::nullopt;
  }

  /// Extends a path that ends in `state` by the shortest one to a state that is won.
  void extend(lts::Path& path, StateId state) const {
    while (toward_win_[state] != there) {
      const lts::Transition& edge = edges_[toward_win_[state]];
      state = edge.target;
      path.actions.push_back(edge.action);
      path.states.emplace_back(search_.state(state), search_.state(state) + path.states.front().size());
    }
  }

 private:
  static constexpr std::uint32_t there = none - 1;

  /// The same for the moves among which the opponent picks.
  [[nodiscard]] std::pair<int, std::uint32_t> choice_of(const lts::Transition& edge) const {
    const Move& move = space_.move(edge.action);
    if (move.form == Move::Form::Sample) return {0, edge.action};
    return move.form == Move::Form::Interrupt ? std::pair(1, move.thread) : std::pair(2, 0U);
  }

  [[nodiscard]] bool is_at_rest(const lts::Chunk* state) const {
    const ThreadId thread = space_.current(state);
    return thread == none || system_.flows[thread].is_loop_head(space_.location(state, thread));
  }

  /// By state: an edge that leads nearer to the goals, or none if they cannot be reached.
  [[nodiscard]] std::vector<std::uint32_t> attract(std::vector<StateId> queue, bool against_opponent) const {
    std::vector<std::uint32_t> way(count_, none), left = sizes_;
    for (const StateId goal : queue) way[goal] = there;
    for (std::size_t next = 0; next < queue.size(); ++next) {
      for (const std::uint32_t edge : into_[queue[next]]) {
        const StateId source = edges_[edge].source;
        if (way[source] != none || (against_opponent && --left[choices_[edge]] != 0)) continue;
        way[source] = edge;
        queue.push_back(source);
      }
    }
    return way;
  }

  const System& system_;
  const Space& space_;
  const lts::Search& search_;
  StateId count_;
  std::vector<lts::Transition> edges_;
  lts::Buckets<std::uint32_t> into_;
  /// The choice of each edge, and the edges of each choice.
  std::vector<std::uint32_t> choices_, sizes_;
  std::vector<std::uint32_t> can_wake_, wins_, toward_win_;
};

}  // namespace

/// The game needs a cone that nothing outside touches or starves.
bool Inquiry::take_in_for_waiting(const Slice& slice) {
  const System::TaskFacts& task = system_.task_of(site_.thread);
  bool has_grown = precision_.follow_values(system_, task.events);
  has_grown = precision_.follow_values(system_, task.awaited) || has_grown;
  for (const Line& line : slice.stand_ins()) has_grown = precision_.take_in(line.thread) || has_grown;
  Rank lowest = none;
  for (const System::TaskFacts& other : system_.tasks) {
    if (precision_.cone[other.thread] && other.thread != site_.thread) lowest = std::min(lowest, other.base);
  }
  const Hogs hogs = find_hogs(shop_.subjects);
  for (const ThreadId hog : hogs.threads) {
    const auto raises = [&](StatementId id) {
      const Service service = service_of(system_.statement(hog, id));
      return service >= Service::EnableAllInterrupts && service <= Service::GetResource;
    };
    if (!system_.is(hog, Role::Kind::Task) || system_.task_of(hog).floor >= lowest ||
        std::ranges::any_of(shop_.subjects.uses.calls[hog], raises)) {
      has_grown = precision_.take_in(hog) || has_grown;
    }
  }
  for (const Line& loop : hogs.loops) has_grown = precision_.kept.insert(loop).second || has_grown;
  return has_grown;
}

bool Inquiry::search_for_waking(Space& space) {
  if (take_in_for_waiting(space.slice())) return false;
  lts::Search search(space, {.graph = true});
  run_search(search, shop_.budget);
  const WakingGame game(system_, space, search, system_.roles[site_.thread].object);
  if (const auto hopeless = game.first_lost(true)) {
    return examine(space, Counterexample(system_, space, search.path_to(*hopeless))) != Finding::Refined;
  }
  const auto doubtful = game.first_lost(false);
  if (!doubtful) {
    hold("cegar");
    return true;
  }
  lts::Path path = search.path_to(*doubtful);
  const std::size_t first_waking = path.actions.size();
  game.extend(path, *doubtful);
  return make_sure(space, path, first_waking) != Finding::Refined;
}

/// Takes from the opponent the choices along a waking path: by refuting the path, or else by following the values that
/// it depends on and letting the environment choose its inputs.
Inquiry::Finding Inquiry::make_sure(const Space& space, const lts::Path& path, std::size_t first_waking) {
  constexpr std::size_t most_samples = 6;
  ++shop_.report.refinements;
  const Counterexample whole(system_, space, path);
  const program::PathAnswer answer = ask(whole);
  if (answer.is_feasible == false) return refute(space, whole, answer);
  bool has_grown = take_in_guesses(whole, true);
  std::vector<std::size_t> waking;
  for (std::size_t stride = whole.starts[first_waking]; stride < whole.strides.size(); ++stride)
    waking.push_back(stride);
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
  for (const VariableId id : has_grown ? std::set<VariableId>() : variables) {
    if (!precision_.setbacks.contains(id) || precision_.setbacks[id] >= Precision::most_setbacks) continue;
    if (!space.values().overflowed().contains(id) && precision_.value_limit(system_, id) != 0) continue;
    precision_.setbacks[id] = precision_.setbacks[id] / 4 * 4 + 4;
    has_grown = true;
  }
  return has_grown
             ? Finding::Refined
             : stuck(
                   "a run that wakes it was found, but no proof that there is one from every state in which it waits");
}

}  // namespace proviso::osek
