#pragma once
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "lts/guarded/automaton.hpp"
#include "lts/network.hpp"

namespace proviso::lts {

struct Move {
  ComponentId component;
  StateId target;
  /// How a guarded component gets there.
  std::shared_ptr<const guarded::Firing> firing;
  bool operator==(const Move&) const = default;
};

/// One step of a network: every component that takes part, in order, and where it goes.
struct Step {
  ActionId action;
  std::vector<Move> moves;
  bool operator==(const Step&) const = default;
};

using Trace = std::vector<Step>;

[[nodiscard]] std::vector<ActionId> actions_of(const Trace& trace);

/// Adds the moves of the participants that a trace leaves out, each until its ERROR. They must be deterministic and
/// refuse nothing, as properties are.
void add_watchers(const Network& network, Trace& trace);

/// Follows a trace on the components themselves, sharing no code with the engines that find traces.
class Replay {
 public:
  /// With `check`, the rules of that component's safety check apply: the other properties are absent, and another
  /// component's ERROR stops only that component. Without it, any ERROR ends the run.
  explicit Replay(const Network& network, std::optional<ComponentId> check = std::nullopt);

  /// Takes the step if it is possible.
  [[nodiscard]] bool take(const Step& step);
  [[nodiscard]] bool take(const Trace& trace);

  [[nodiscard]] const std::vector<StateId>& states() const { return states_; }
  /// Of a guarded component.
  [[nodiscard]] const guarded::Machine& machine(ComponentId component) const { return machines_.at(component); }
  /// The run has ended, in a deadlock, END or ERROR.
  [[nodiscard]] bool is_stuck() const;
  [[nodiscard]] bool is_deadlocked() const;

 private:
  [[nodiscard]] bool is_present(ComponentId component) const;
  [[nodiscard]] std::span<const Edge> edges(ComponentId component) const;
  [[nodiscard]] bool offers(ComponentId component, ActionId action) const;
  [[nodiscard]] bool fire(const Step& step);
  [[nodiscard]] bool can_step(ComponentId component, const std::function<bool(ActionId)>& wanted) const;

  const Network& network_;
  std::optional<ComponentId> check_;
  Buckets<ComponentId> participants_;
  /// Under a priority, where every step asks what else is possible: enough components to propose each action.
  std::vector<ComponentId> proposers_;
  std::vector<StateId> states_;
  std::map<ComponentId, guarded::Machine> machines_;
  bool ended_ = false;
};

/// Throw std::logic_error unless the trace shows what is claimed. No trace reaches a user without this.
void confirm_violation(const Network& network, ComponentId check, const Trace& trace);
void confirm_deadlock(const Network& network, const Trace& trace);

}  // namespace proviso::lts
