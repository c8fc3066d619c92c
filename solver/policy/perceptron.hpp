#pragma once
#include <span>
#include <vector>

namespace proviso::solver {

/// A multilayer perceptron with ReLU between its layers: the forward pass alone, so that solving needs no libtorch.
struct Perceptron {
  struct Layer {
    std::vector<float> weights;  ///< One row for each input, so that the inner loop vectorises without reordering sums.
    std::vector<float> biases;

    bool operator==(const Layer&) const = default;
  };
  std::vector<Layer> layers;

  [[nodiscard]] std::vector<float> evaluate(std::span<const float> input) const;

  bool operator==(const Perceptron&) const = default;
};

}  // namespace proviso::solver
