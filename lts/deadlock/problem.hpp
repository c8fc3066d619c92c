#pragma once
#include <optional>
#include <vector>

#include "lts/trace.hpp"

namespace proviso::lts {

/// A network's deadlock check as plain LTSs in parallel, in which every stuck state counts.
///
/// ERROR becomes a silent loop, and END a loop on an action that all ending components share, so neither is stuck.
/// Properties and the target's priority are left out. They only cut runs short, so if the parts cannot get stuck
/// the network cannot deadlock; the other way round, lift() decides.
class DeadlockProblem {
 public:
  /// The network's scopes must be sealed, and it must outlive the problem.
  explicit DeadlockProblem(const Network& network);

  [[nodiscard]] const std::vector<SharedLts>& parts() const { return parts_; }
  /// The parts have no action that is not below this.
  [[nodiscard]] ActionId action_count() const { return ended_ + 1; }

  /// Whether some part can go on in each of its states by an action of its own, so that nothing need be composed.
  [[nodiscard]] bool has_tireless_part() const;

  struct Lifted {
    /// Replayed on the network.
    std::optional<Trace> trace;
    /// There is no trace because properties fail on the way. They are parts now, so the search can start again.
    bool has_more_parts = false;
  };
  /// Turns a trace on which the parts get stuck into one of the network.
  [[nodiscard]] Lifted lift(Trace trace);

 private:
  void add_part(ComponentId component);

  const Network& network_;
  ActionId ended_;
  bool can_end_;
  std::vector<SharedLts> parts_;
  std::vector<ComponentId> component_of_;
};

}  // namespace proviso::lts
