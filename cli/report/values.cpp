#include "cli/report/values.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "lts/guarded/trace_values.hpp"

namespace proviso::cli {

using lts::guarded::StepValues;

std::string describe_values(const lts::Network& network, const lts::Trace& trace) {
  const std::vector<StepValues> steps = lts::guarded::values_of(network, trace);
  std::vector<std::string> actions;
  std::size_t width = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const bool is_hidden = network.is_silent(trace[i].action) && steps[i].label != "tau";
    width = std::max(width, actions.emplace_back(is_hidden ? "tau (" + steps[i].label + ")" : steps[i].label).size());
  }
  std::string text;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    text += fmt::format("  {:{}}", actions[i], steps[i].states.empty() ? 1 : width);
    for (const StepValues::State& state : steps[i].states) {
      text += fmt::format("  {} in {}", network.components[state.component].name, state.location);
      for (const auto& [name, value] : state.variables) text += fmt::format(" {}={}", name, value);
    }
    text += '\n';
  }
  return text;
}

void add_values(const lts::Network& network, const lts::Trace& trace, Json& check) {
  Json values = Json::array();
  for (const StepValues& step : lts::guarded::values_of(network, trace)) {
    if (!network.is_silent(trace[values.size()].action)) check["trace"][values.size()] = step.label;
    Json states = Json::array();
    for (const StepValues::State& state : step.states) {
      Json variables = Json::object();
      for (const auto& [name, value] : state.variables) {
        variables[name] = value < 0 ? Json(static_cast<std::int64_t>(value)) : Json(static_cast<std::uint64_t>(value));
      }
      states.push_back({{"component", network.components[state.component].name},
                        {"location", state.location},
                        {"variables", std::move(variables)}});
    }
    values.push_back({{"action", step.label}, {"states", std::move(states)}});
  }
  check["values"] = std::move(values);
}

}  // namespace proviso::cli
