#include "solver/policy/policy_file.hpp"

#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solver/policy/word_reader.hpp"

namespace proviso::solver {
namespace {

constexpr unsigned policy_version = 1;
constexpr std::string_view other_actions = "the policy was trained with other actions";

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

/// Returns how many of the preset's newest actions the policy was trained without.
std::size_t read_actions(WordReader& reader, const Preset& preset) {
  for (std::size_t index = 0; index < preset.finish(); ++index) {
    const std::string_view name = reader.word();
    if (name == preset.actions.back().name && !preset.follows_paper) return preset.finish() - index;
    if (name == preset.actions[index].name) continue;
    reader.fail(fmt::format("expected '{}': {}", preset.actions[index].name, other_actions));
  }
  reader.expect(preset.actions.back().name, other_actions);
  return 0;
}

/// Widens an older network so that it chooses as it did: it ignores whether the new actions are closed, which the last
/// inputs say, and values them below all others.
void add_unused_actions(Perceptron& network, std::size_t count) {
  Perceptron::Layer& first = network.layers.front();
  first.weights.resize(first.weights.size() + count * first.biases.size());
  auto& [weights, biases] = network.layers.back();
  const std::size_t outputs = biases.size();
  for (std::size_t end = weights.size(); end > 0; end -= outputs) {
    weights.insert(weights.begin() + static_cast<std::ptrdiff_t>(end - 1), count, 0);
  }
  biases.insert(biases.end() - 1, count, std::numeric_limits<float>::lowest());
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
  const std::size_t lacking = read_actions(reader, *preset);
  reader.expect("layers", other_actions);
  Perceptron network;
  std::size_t width = Situation::input_size(*preset) - lacking;
  for (auto layers = reader.number<std::size_t>(); layers > 0; --layers) {
    width = network.layers.emplace_back(read_layer(reader, width)).biases.size();
  }
  if (width != preset->actions.size() - lacking || network.layers.empty())
    reader.fail("the last layer must have one output for each action");
  if (!reader.word().empty()) reader.fail("expected the end of the file");
  add_unused_actions(network, lacking);
  return Policy::learned(*preset, std::move(network));
}

}  // namespace proviso::solver
