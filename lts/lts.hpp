#pragma once
#include <compare>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "lts/actions.hpp"

namespace proviso::lts {

using StateId = std::uint32_t;

/// ERROR is a target of edges, never a state: it is not counted, and nothing leaves it.
inline constexpr StateId error_state = 0xFFFFFFFF;
inline constexpr StateId no_state = 0xFFFFFFFE;

struct Edge {
  ActionId action;
  StateId target;
  auto operator<=>(const Edge&) const = default;
};

/// A finite labelled transition system. State 0 is initial, every state is reachable, and the edges of a state are
/// sorted and distinct, so tau edges come first. The alphabet may hold actions that no edge has: they are blocked.
class Lts {
 public:
  /// Builds an LTS one state at a time, in the order of their numbers.
  class Rows;

  [[nodiscard]] StateId state_count() const { return first_.size() - 1; }
  [[nodiscard]] std::size_t edge_count() const { return edges_.size(); }
  [[nodiscard]] const Alphabet& alphabet() const { return alphabet_; }
  /// The state of successful termination, or no_state.
  [[nodiscard]] StateId end() const { return end_; }

  [[nodiscard]] std::span<const Edge> edges(StateId state) const {
    return {edges_.data() + first_[state], edges_.data() + first_[state + 1]};
  }
  [[nodiscard]] std::span<const Edge> edges(StateId state, ActionId action) const {
    return with_action(edges(state), action);
  }
  [[nodiscard]] static std::span<const Edge> with_action(std::span<const Edge> sorted, ActionId action);

  [[nodiscard]] bool has_error() const { return has_error_; }
  [[nodiscard]] bool has_tau() const { return has_tau_; }
  /// No tau, and at most one edge for each state and action.
  [[nodiscard]] bool is_deterministic() const { return !has_tau_ && !has_choice_; }

  bool operator==(const Lts&) const = default;

 private:
  Lts() = default;

  std::vector<std::uint32_t> first_{0};
  std::vector<Edge> edges_;
  Alphabet alphabet_;
  StateId end_ = no_state;
  bool has_error_ = false;
  bool has_tau_ = false;
  bool has_choice_ = false;
};

class Lts::Rows {
 public:
  void add(ActionId action, StateId target) { lts_.edges_.push_back({action, target}); }
  void close_state();
  [[nodiscard]] StateId closed() const { return lts_.state_count(); }
  [[nodiscard]] Lts finish(Alphabet alphabet, StateId end = no_state);

 private:
  Lts lts_;
};

using SharedLts = std::shared_ptr<const Lts>;
[[nodiscard]] inline SharedLts share(Lts lts) { return std::make_shared<const Lts>(std::move(lts)); }

/// The LTS that does nothing but step silently to ERROR.
[[nodiscard]] Lts failing_lts(Alphabet alphabet);

/// The part reachable from `initial` of a graph on the states below `count`, numbered breadth-first.
/// `successors(state, emit)` calls `emit(action, target)` for each edge.
template <class Successors>
[[nodiscard]] Lts reachable_lts(StateId count, StateId initial, StateId end, Alphabet alphabet,
                                const Successors& successors) {
  if (initial == error_state) return failing_lts(std::move(alphabet));
  std::vector<StateId> number(count, no_state), order{initial};
  number[initial] = 0;
  Lts::Rows rows;
  for (std::size_t next = 0; next < order.size(); ++next) {
    successors(order[next], [&](ActionId action, StateId target) {
      if (target != error_state && number[target] == no_state) {
        number[target] = order.size();
        order.push_back(target);
      }
      rows.add(action, target == error_state ? error_state : number[target]);
    });
    rows.close_state();
  }
  return rows.finish(std::move(alphabet), end == no_state ? no_state : number[end]);
}

struct Transition {
  StateId source;
  ActionId action;
  StateId target;
};

/// As reachable_lts, for transitions in any order.
[[nodiscard]] Lts lts_from(std::vector<Transition> transitions, StateId count, StateId initial, StateId end,
                           Alphabet alphabet);

/// Replaces each action of the alphabet by its images, which `images` appends. An image may be tau; an action without
/// images leaves the alphabet and must label no edge. States keep their numbers.
[[nodiscard]] Lts map_actions(const Lts& lts, const std::function<void(ActionId, std::vector<ActionId>&)>& images);
[[nodiscard]] Lts rename(const Lts& lts, const std::function<ActionId(ActionId)>& image);

/// Turns every action outside `kept` into tau.
[[nodiscard]] Lts restrict_to(const Lts& lts, const Alphabet& kept);

/// Sends each action of the alphabet that a state refuses to ERROR, which makes a deterministic LTS a property.
[[nodiscard]] Lts complete_with_error(const Lts& lts);

/// Drops the edges into ERROR, so that their actions are refused.
[[nodiscard]] Lts without_error_edges(const Lts& lts);

/// Turns ERROR into one more state, with no edges.
[[nodiscard]] Lts stopping_at_error(const Lts& lts);

}  // namespace proviso::lts
