#pragma once
#include "lts/trace.hpp"

namespace proviso::lts::guarded {

/// What a step of a trace does with data.
struct StepValues {
  struct State {
    ComponentId component;
    /// The local process that it is in.
    std::string location;
    std::vector<std::pair<std::string, Integer>> variables;
  };
  /// The action as the model wrote it, hidden or not, with its indices. "tau" if it has no name.
  std::string label;
  /// Of the guarded components that have moved.
  std::vector<State> states;
};

/// One entry for each step of a trace that replays.
[[nodiscard]] std::vector<StepValues> values_of(const Network& network, const Trace& trace);

}  // namespace proviso::lts::guarded
