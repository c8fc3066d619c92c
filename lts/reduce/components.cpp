#include "lts/reduce/components.hpp"

#include <algorithm>

namespace proviso::lts {

StrongComponents strong_components(StateId count, const std::function<std::span<const Edge>(StateId)>& edges) {
  struct Frame {
    StateId state;
    StateId index;
    std::span<const Edge> left;
  };
  StrongComponents result{std::vector<StateId>(count, no_state)};
  std::vector<StateId> low(count, no_state), open;
  std::vector<Frame> frames;
  const auto enter = [&](StateId state) {
    low[state] = open.size();
    frames.push_back({state, low[state], edges(state)});
    open.push_back(state);
  };
  for (StateId root = 0; root < count; ++root) {
    if (low[root] == no_state) enter(root);
    while (!frames.empty()) {
      Frame& frame = frames.back();
      if (!frame.left.empty()) {
        const StateId target = frame.left.front().target;
        if (target != error_state && low[target] == no_state) {
          enter(target);
          continue;
        }
        if (target != error_state && result.of[target] == no_state) {
          low[frame.state] = std::min(low[frame.state], low[target]);
        }
        frame.left = frame.left.subspan(1);
        continue;
      }
      if (low[frame.state] == frame.index) {
        for (; open.size() > frame.index; open.pop_back()) result.of[open.back()] = result.count;
        ++result.count;
      }
      frames.pop_back();
    }
  }
  return result;
}

}  // namespace proviso::lts
