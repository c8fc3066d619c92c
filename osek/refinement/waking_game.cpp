#include "osek/refinement/waking_game.hpp"

#include <algorithm>

#include "lts/reduce/components.hpp"

namespace proviso::osek {

using lts::StateId;

namespace {

/// A run that the user's statements rule out is not held against the event, so its last edge leads to the initial
/// state, in which no task waits. That goes for a task's `assume`, unless the environment could make it false on
/// purpose; and for a deadline that stops the clock while nothing runs.
std::vector<lts::Transition> with_void_runs_won(const System& system, const Space& space, lts::Search& search) {
  std::vector<lts::Transition> edges = search.take_transitions();
  const bool has_samples = std::ranges::any_of(
      edges, [&](const lts::Transition& edge) { return space.move(edge.action).form == Move::Form::Sample; });
  for (lts::Transition& edge : edges) {
    const Move& move = space.move(edge.action);
    if (!move.is_void || move.form == Move::Form::StandIn) continue;
    const KernelState& state = space.kernel_state(search.state(edge.source));
    const bool is_assume = !move.statements.empty() &&
                           system.statement(move.thread, move.statements.front()).kind == Statement::Kind::Assume;
    const bool is_tick = !is_assume && (!move.statements.empty() || system.is(move.thread, Role::Kind::Tick));
    const auto waits_past_deadline = [&](ObjectId task) { return system.tasks[task].due != none; };
    if (is_assume ? !has_samples && state.frames.empty()
                  : is_tick && state.running == none && state.ready.empty() &&
                        std::ranges::any_of(state.waiting, waits_past_deadline)) {
      edge.target = 0;
    }
  }
  return edges;
}

}  // namespace

WakingGame::WakingGame(const System& system, const Space& space, lts::Search& search, ObjectId task)
    : system_(system),
      space_(space),
      search_(search),
      count_(search.progress().states),
      edges_(with_void_runs_won(system, space, search)),
      into_(count_,
            [this](const auto& put) {
              for (std::uint32_t edge = 0; edge < edges_.size(); ++edge) {
                if (edges_[edge].target != lts::error_state) put(edges_[edge].target, edge);
              }
            }),
      is_awake_(count_) {
  for (StateId state = 0; state < count_; ++state)
    is_awake_[state] = !space.kernel_state(search.state(state)).is_waiting(task);
  to_waking_ = ways_to(is_awake_, [](const lts::Transition&) { return true; });
  find_wins();
}

std::pair<int, std::uint32_t> WakingGame::choice_of(const lts::Transition& edge) const {
  const Move& move = space_.move(edge.action);
  if (move.form == Move::Form::Sample) return {0, edge.action};
  return move.form == Move::Form::Interrupt ? std::pair(1, move.thread) : std::pair(2, 0U);
}

// A state is won once it has a move, and so has each state that steps from outside can lead to. States that such steps
// link in a circle are won together.
void WakingGame::find_wins() {
  const lts::Buckets<lts::Edge> outside(count_, [this](const auto& put) {
    for (const lts::Transition& edge : edges_) {
      if (stands_in(edge) && !is_awake_[edge.source] && edge.target != lts::error_state)
        put(edge.source, {edge.action, edge.target});
    }
  });
  const lts::StrongComponents circles = lts::strong_components(count_, [&](StateId state) { return outside[state]; });
  const lts::Buckets<StateId> members(circles.count, [&](const auto& put) {
    for (StateId state = 0; state < count_; ++state) put(circles.of[state], state);
  });
  // What each circle and each choice still waits for.
  std::vector<std::uint32_t> circle_needs(circles.count), choice_needs, choices(edges_.size());
  for (StateId state = 0; state < count_; ++state) {
    circle_needs[circles.of[state]] += 1 + std::ranges::count_if(outside[state], [&](const lts::Edge& edge) {
                                         return circles.of[edge.target] != circles.of[state];
                                       });
  }
  boost::unordered_flat_map<std::pair<StateId, std::pair<int, std::uint32_t>>, std::uint32_t> numbers;
  for (std::uint32_t edge = 0; edge < edges_.size(); ++edge) {
    if (is_awake_[edges_[edge].source] || stands_in(edges_[edge])) continue;
    choices[edge] = numbers.try_emplace({edges_[edge].source, choice_of(edges_[edge])}, numbers.size()).first->second;
    choice_needs.resize(numbers.size());
    ++choice_needs[choices[edge]];
  }

  std::vector<StateId> won;
  has_move_.resize(count_);
  wins_.resize(count_);
  const auto meet_need = [&](StateId state) {
    if (--circle_needs[circles.of[state]] == 0) std::ranges::copy(members[circles.of[state]], std::back_inserter(won));
  };
  const auto find_move = [&](StateId state) {
    if (!has_move_[state]) meet_need(state);
    has_move_[state] = true;
  };
  for (StateId state = 0; state < count_; ++state) {
    if (is_awake_[state]) find_move(state);
  }
  for (std::size_t next = 0; next < won.size(); ++next) {
    const StateId state = won[next];
    wins_[state] = true;
    for (const std::uint32_t edge : into_[state]) {
      const StateId source = edges_[edge].source;
      if (is_awake_[source]) continue;
      if (!stands_in(edges_[edge])) {
        if (--choice_needs[choices[edge]] == 0) find_move(source);
      } else if (circles.of[source] != circles.of[state]) {
        meet_need(source);
      }
    }
  }
}

std::optional<StateId> WakingGame::first_lost(bool even_with_help) const {
  std::optional<StateId> lost;
  for (StateId state = 0; state < count_; ++state) {
    if (even_with_help ? to_waking_[state] != none : wins_[state]) continue;
    const ThreadId thread = space_.current(search_.state(state));
    if (thread != none && !system_.flows[thread].is_loop_head(space_.location(search_.state(state), thread))) continue;
    // One that has a move is lost only through another, which tells more.
    if (even_with_help || !has_move_[state]) return state;
    if (!lost) lost = state;
  }
  return lost;
}

WakingGame::Edges WakingGame::ways_to(const std::vector<bool>& goals,
                                      const std::function<bool(const lts::Transition&)>& may_take) const {
  Edges way(count_, none);
  std::vector<StateId> queue;
  for (StateId state = 0; state < count_; ++state) {
    if (!goals[state]) continue;
    way[state] = there;
    queue.push_back(state);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const std::uint32_t edge : into_[queue[next]]) {
      const StateId source = edges_[edge].source;
      if (way[source] != none || !may_take(edges_[edge])) continue;
      way[source] = edge;
      queue.push_back(source);
    }
  }
  return way;
}

std::size_t WakingGame::extend(lts::Path& path, StateId state) const {
  const auto follow = [&](const Edges& way) {
    while (way[state] < there) {
      const lts::Transition& edge = edges_[way[state]];
      state = edge.target;
      path.actions.push_back(edge.action);
      path.states.emplace_back(search_.state(state), search_.state(state) + path.states.front().size());
    }
    return way[state] == there;
  };
  std::vector<bool> has_no_move = has_move_;
  has_no_move.flip();
  follow(ways_to(has_no_move, [this](const lts::Transition& edge) { return stands_in(edge); }));
  const std::size_t first = path.actions.size();
  // An ISR is the cheapest thread to take into the cone, and a task the dearest.
  const auto cost = [this](const lts::Transition& edge) {
    const ThreadId thread = space_.move(edge.action).thread;
    return !stands_in(edge)                       ? 0
           : system_.is(thread, Role::Kind::Isr)  ? 1
           : system_.is(thread, Role::Kind::Tick) ? 2
                                                  : 3;
  };
  for (int most = 0; most <= 3; ++most) {
    if (follow(ways_to(wins_, [&](const lts::Transition& edge) { return cost(edge) <= most; }))) break;
  }
  return first;
}

}  // namespace proviso::osek
