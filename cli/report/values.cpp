#include "cli/report/values.hpp"

#include <nlohmann/json.hpp>

#include "lts/guarded/trace_values.hpp"

namespace proviso::cli {

using lts::guarded::StepValues;

void add_values(const lts::Network& network, const lts::Trace& trace, Json& check) {
  Json values = Json::array();
  for (const StepValues& step : lts::guarded::values_of(network, trace)) {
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
