#pragma once
#include <optional>
#include <vector>

#include "lts/liveness/declaration.hpp"
#include "lts/liveness/lasso.hpp"
#include "lts/liveness/state_graph.hpp"

namespace proviso::lts {

/// What is checked where no progress is declared: every action recurs, those that the target itself hides included.
[[nodiscard]] ProgressProperty default_progress(const Network& network);

/// The sets of states that a run cannot leave. Under fair choice every run enters one, and then takes each of its
/// transitions again and again.
class TerminalSets {
 public:
  /// The graph must not grow while this is in use.
  TerminalSets(const StateGraph& graph, Budget& budget);

  /// A shortest trace into a set that breaks the property, and a cycle in that set. Already replayed.
  [[nodiscard]] std::optional<Lasso> starvation(const ProgressProperty& property, Budget& budget);

 private:
  struct Set {
    /// Its state that is nearest to the initial one.
    StateId entry;
    Alphabet recurring;
    /// A way into it and round it, kept for the next property without a condition that it breaks.
    std::optional<Lasso> lasso;
  };

  /// The common case, and much the quicker: every state can reach the last one, so there is one set.
  [[nodiscard]] bool find_only_set(Budget& budget);
  void find_all_sets(Budget& budget);
  /// Its cycle takes one of `condition`, if that is given.
  [[nodiscard]] Lasso lasso_into(const Set& set, const std::optional<Alphabet>& condition, Budget& budget) const;
  void note_actions(StateId state, std::vector<ActionId>& actions);

  const StateGraph& graph_;
  /// For each action, and last for `idle`, the component in which it was last noted.
  std::vector<StateId> last_seen_;
  std::vector<StateId> component_;
  /// Of the sets with the same actions, the nearest.
  std::vector<Set> sets_;
};

}  // namespace proviso::lts
