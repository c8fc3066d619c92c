#include "solver/policy/perceptron.hpp"

namespace proviso::solver {

std::vector<float> Perceptron::evaluate(std::span<const float> input) const {
  std::vector<float> values(input.begin(), input.end());
  for (const Layer& layer : layers) {
    const bool rectified = &layer != &layers.front();
    std::vector<float> sums = layer.biases;
    for (std::size_t from = 0; from < values.size(); ++from) {
      const float value = values[from];
      if (value == 0 || (rectified && value < 0)) continue;
      const float* row = &layer.weights[from * sums.size()];
      for (std::size_t to = 0; to < sums.size(); ++to) sums[to] += value * row[to];
    }
    values = std::move(sums);
  }
  return values;
}

}  // namespace proviso::solver
