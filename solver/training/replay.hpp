#pragma once
#include <cstdint>
#include <random>
#include <vector>

#include "solver/policy/situation.hpp"
#include "solver/training/learner.hpp"

namespace proviso::solver {

struct Transition {
  std::vector<float> state;
  std::size_t action = 0;
  float reward = 0;
  std::vector<float> next_state;
  ActionSet next_legal = 0;  ///< Empty where the episode ended.
};

/// The latest transitions, up to a capacity.
class ReplayMemory {
 public:
  explicit ReplayMemory(std::size_t capacity) : capacity_(capacity) {}

  [[nodiscard]] std::size_t added() const { return added_; }

  void add(Transition transition) {
    if (transitions_.size() < capacity_) transitions_.emplace_back();
    transitions_[added_++ % capacity_] = std::move(transition);
  }

  /// `count` transitions, drawn uniformly, for a network with `actions` outputs.
  [[nodiscard]] Batch sample(std::size_t count, std::size_t actions, std::mt19937_64& random) const {
    Batch batch;
    for (; count > 0; --count) {
      const Transition& drawn = transitions_[random() % transitions_.size()];
      batch.states.append_range(drawn.state);
      batch.actions.push_back(static_cast<std::int64_t>(drawn.action));
      batch.rewards.push_back(drawn.reward);
      batch.next_states.append_range(drawn.next_state);
      for (std::size_t action = 0; action < actions; ++action) {
        batch.next_legal.push_back((drawn.next_legal & just(action)) != 0 ? 1 : 0);
      }
    }
    return batch;
  }

 private:
  std::size_t capacity_;
  std::size_t added_ = 0;
  std::vector<Transition> transitions_;
};

}  // namespace proviso::solver
