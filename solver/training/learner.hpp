#pragma once
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "solver/policy/perceptron.hpp"

namespace proviso::solver {

/// Transitions, as row-major matrices with one row each.
struct Batch {
  std::vector<float> states;
  std::vector<std::int64_t> actions;
  std::vector<float> rewards;
  std::vector<float> next_states;
  /// 1 for each action that is legal in the next state. All 0 where the episode ended.
  std::vector<float> next_legal;
};

/// A deep Q-network (Mnih et al., 2015), its target network and its optimiser. The only code that sees libtorch.
class Learner {
 public:
  struct Settings {
    std::vector<std::int64_t> widths;  ///< From the input to the output.
    double discount = 1;
    double weight_decay = 0;
    /// The target network values the action that the learning network picks (van Hasselt et al., 2016).
    bool double_q = false;
  };

  /// The BLAS under libtorch maps a large buffer at its first product, and cannot survive a refusal. Call this before
  /// memory is capped.
  static void reserve_buffers();

  Learner(const Settings& settings, std::uint64_t seed);
  Learner(const Learner&) = delete;
  Learner& operator=(const Learner&) = delete;
  ~Learner();

  /// One step of Adam on the squared temporal-difference error, which it returns.
  double update(const Batch& batch, double learning_rate);
  void refresh_target();

  /// The value of each action as libtorch computes it.
  [[nodiscard]] std::vector<float> evaluate(std::span<const float> state);
  [[nodiscard]] Perceptron perceptron() const;

  /// Both networks and the optimiser's moments.
  [[nodiscard]] std::string save() const;
  /// False if the bytes are not what save() gave for these widths.
  [[nodiscard]] bool load(const std::string& bytes);

 private:
  struct Tensors;
  Settings settings_;
  std::unique_ptr<Tensors> tensors_;
};

}  // namespace proviso::solver
