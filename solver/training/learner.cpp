#include "solver/training/learner.hpp"

#include <cmath>
#include <sstream>

#include <ATen/Parallel.h>
#include <torch/optim/adamw.h>
#include <torch/serialize/archive.h>
#include <torch/types.h>
#include <torch/utils.h>

namespace proviso::solver {
namespace {

/// Each layer's weights, with one row for each input as in Perceptron, then its biases.
using Parameters = std::vector<torch::Tensor>;

Parameters initial_parameters(const std::vector<std::int64_t>& widths) {
  Parameters parameters;
  for (std::size_t layer = 1; layer < widths.size(); ++layer) {
    const double bound = 1 / std::sqrt(static_cast<double>(widths[layer - 1]));
    parameters.push_back(torch::empty({widths[layer - 1], widths[layer]}).uniform_(-bound, bound).requires_grad_());
    parameters.push_back(torch::empty({widths[layer]}).uniform_(-bound, bound).requires_grad_());
  }
  return parameters;
}

torch::Tensor forward(const Parameters& parameters, torch::Tensor values) {
  for (std::size_t i = 0; i < parameters.size(); i += 2) {
    values = torch::addmm(parameters[i + 1], i == 0 ? values : values.relu(), parameters[i]);
  }
  return values;
}

/// A view, which libtorch only reads. The numbers must outlive it, and any backward pass through it.
template <class Number>
torch::Tensor as_matrix(std::span<const Number> numbers, std::size_t rows) {
  const auto shape = {static_cast<std::int64_t>(rows), static_cast<std::int64_t>(numbers.size() / rows)};
  return torch::from_blob(const_cast<Number*>(numbers.data()), shape, torch::dtype<Number>());
}

std::vector<float> as_vector(const torch::Tensor& tensor) {
  const float* first = tensor.data_ptr<float>();
  return {first, first + tensor.numel()};
}

}  // namespace

struct Learner::Tensors {
  Parameters learning;
  Parameters target;
  torch::optim::AdamW optimiser;  ///< Without weight decay it is plain Adam.

  explicit Tensors(const Settings& settings)
      : learning(initial_parameters(settings.widths)),
        optimiser(learning, torch::optim::AdamWOptions().weight_decay(settings.weight_decay)) {}
};

void Learner::reserve_buffers() {
  const torch::Tensor square = torch::zeros({256, 256});  // Small products need no buffer.
  static_cast<void>(square.mm(square));
}

Learner::Learner(const Settings& settings, std::uint64_t seed) : settings_(settings) {
  at::set_num_threads(1);  // The matrices are too small to gain from more, and sums keep one order.
  torch::manual_seed(seed);
  tensors_ = std::make_unique<Tensors>(settings);
  refresh_target();
}

Learner::~Learner() = default;

void Learner::refresh_target() {
  tensors_->target.clear();
  for (const torch::Tensor& parameter : tensors_->learning) tensors_->target.push_back(parameter.detach().clone());
}

double Learner::update(const Batch& batch, double learning_rate) {
  const std::size_t rows = batch.actions.size();
  torch::Tensor wanted;
  {
    const torch::NoGradGuard no_gradients;
    const torch::Tensor next = as_matrix<float>(batch.next_states, rows);
    const torch::Tensor legal = as_matrix<float>(batch.next_legal, rows);
    const torch::Tensor values = forward(tensors_->target, next);
    const torch::Tensor ranks = settings_.double_q ? forward(tensors_->learning, next) : values;
    const torch::Tensor best = ranks.masked_fill(legal == 0, -INFINITY).argmax(1, true);
    wanted = as_matrix<float>(batch.rewards, rows) + settings_.discount * (values * legal).gather(1, best);
  }
  const torch::Tensor values = forward(tensors_->learning, as_matrix<float>(batch.states, rows));
  const torch::Tensor loss = torch::mse_loss(values.gather(1, as_matrix<std::int64_t>(batch.actions, rows)), wanted);
  tensors_->optimiser.param_groups().front().options().set_lr(learning_rate);
  tensors_->optimiser.zero_grad();
  loss.backward();
  tensors_->optimiser.step();
  return loss.item<double>();
}

std::vector<float> Learner::evaluate(std::span<const float> state) {
  const torch::NoGradGuard no_gradients;
  return as_vector(forward(tensors_->learning, as_matrix(state, 1)));
}

Perceptron Learner::perceptron() const {
  Perceptron network;
  for (std::size_t i = 0; i < tensors_->learning.size(); i += 2) {
    network.layers.push_back({as_vector(tensors_->learning[i]), as_vector(tensors_->learning[i + 1])});
  }
  return network;
}

std::string Learner::save() const {
  torch::serialize::OutputArchive archive;
  for (std::size_t i = 0; i < tensors_->learning.size(); ++i) {
    archive.write("learning" + std::to_string(i), tensors_->learning[i]);
    archive.write("target" + std::to_string(i), tensors_->target[i]);
  }
  tensors_->optimiser.save(archive);
  std::ostringstream bytes;
  archive.save_to(bytes);
  return bytes.str();
}

bool Learner::load(const std::string& bytes) {
  try {
    torch::serialize::InputArchive archive;
    archive.load_from(bytes.data(), bytes.size());
    const auto restore = [&](const std::string& name, const torch::Tensor& parameter) {
      torch::Tensor saved;
      archive.read(name, saved);
      parameter.detach().copy_(saved);
    };
    for (std::size_t i = 0; i < tensors_->learning.size(); ++i) {
      restore("learning" + std::to_string(i), tensors_->learning[i]);
      restore("target" + std::to_string(i), tensors_->target[i]);
    }
    tensors_->optimiser.load(archive);
    return true;
  } catch (const c10::Error&) {
    return false;
  }
}

}  // namespace proviso::solver
