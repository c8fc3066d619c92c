#include "solver/policy/policy_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solver/policy/word_reader.hpp"

namespace proviso::solver {
namespace {

constexpr unsigned policy_version = 1;

Perceptron::Layer read_layer(WordReader& reader, std::size_t inputs) {
  constexpr std::size_t widest_layer = 1 << 12;
  reader.expect("layer");
  if (reader.number<std::size_t>() != inputs) reader.fail(fmt::format("this layer must have {} inputs", inputs));
  const std::size_t outputs = reader.index(widest_layer + 1);
  Perceptron::Layer layer;
  for (std::size_t i = 0; i < inputs * outputs; ++i) layer.weights.push_back(reader.number<float>());
  for (std::size_t i = 0; i < outputs; ++i) layer.biases.push_back(reader.number<float>());
  return layer;
}

}  // namespace

std::string policy_text(const Preset& preset, const Perceptron& network) {
  std::string text = fmt::format("proviso-policy {}\npreset {}\nactions {}\nlayers {}\n", policy_version, preset.name,
                                 fmt::join(preset.action_names(), " "), network.layers.size());
  for (const auto& [weights, biases] : network.layers) {
    text += fmt::format("layer {} {}\n", weights.size() / biases.size(), biases.size());
    for (std::size_t row = 0; row < weights.size(); row += biases.size()) {
      text += fmt::format("{}\n", fmt::join(std::span(weights).subspan(row, biases.size()), " "));
    }
    text += fmt::format("{}\n", fmt::join(biases, " "));
  }
  return text;
}

Policy parse_policy(const lts::Source& source) {
  WordReader reader(source);
  reader.expect_header("policy", policy_version);
  reader.expect("preset");
  const Preset* preset = Preset::named(reader.word());
  if (preset == nullptr) reader.fail("expected 'default' or 'paper'");
  reader.expect("actions");
  for (const Action& action : preset->actions) reader.expect(action.name, "the policy was trained with other actions");
  reader.expect("layers", "the policy was trained with other actions");
  Perceptron network;
  std::size_t width = Situation::input_size(*preset);
  for (auto layers = reader.number<std::size_t>(); layers > 0; --layers) {
    width = network.layers.emplace_back(read_layer(reader, width)).biases.size();
  }
  if (width != preset->actions.size()) reader.fail("the last layer must have one output for each action");
  if (!reader.word().empty()) reader.fail("expected the end of the file");
  return Policy::learned(*preset, std::move(network));
}

}  // namespace proviso::solver
