#pragma once
#include "osek/abstraction/space.hpp"

namespace proviso::osek {

/// Can a waiting task always still be woken? An abstraction has more runs than the system, so it can show that no
/// waking run exists, but a waking run in it proves nothing. The proof is this game instead. The environment picks the
/// interrupts and the samples. An opponent picks whatever the abstraction does not know, and may put in any finite
/// number of steps of the threads outside the cone. The environment must be able to force the release.
class WakingGame {
 public:
  /// The search must have kept its graph, and be exhausted.
  WakingGame(const System& system, const Space& space, lts::Search& search, ObjectId task);

  /// The nearest state that is lost, or that is lost even with the opponent's help. Every run that goes on comes to a
  /// state at rest, so only those count; the others may be on their way to an `assume` that ends the run.
  [[nodiscard]] std::optional<lts::StateId> first_lost(bool even_with_help) const;

  /// Extends a path that ends in a lost state by a short one to a state that is won, with as little help from outside
  /// the cone as can be. Returns the number of the first action on which the environment would have to count.
  std::size_t extend(lts::Path& path, lts::StateId state) const;

 private:
  using Edges = std::vector<std::uint32_t>;
  static constexpr std::uint32_t there = none - 1;

  [[nodiscard]] bool stands_in(const lts::Transition& edge) const {
    return space_.move(edge.action).form == Move::Form::StandIn;
  }
  /// The same for the moves among which the opponent picks.
  [[nodiscard]] std::pair<int, std::uint32_t> choice_of(const lts::Transition& edge) const;
  /// By state: an edge that leads nearer to the goals, or none if they cannot be reached.
  [[nodiscard]] Edges ways_to(const std::vector<bool>& goals,
                              const std::function<bool(const lts::Transition&)>& may_take) const;
  void find_wins();

  const System& system_;
  const Space& space_;
  const lts::Search& search_;
  lts::StateId count_;
  std::vector<lts::Transition> edges_;
  lts::Buckets<std::uint32_t> into_;
  /// By state: the task does not wait; the environment has a choice all of whose moves lead to a win; it wins.
  std::vector<bool> is_awake_, has_move_, wins_;
  Edges to_waking_;
};

}  // namespace proviso::osek
