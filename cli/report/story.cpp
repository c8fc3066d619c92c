#include "cli/report/story.hpp"

#include <algorithm>
#include <array>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/output.hpp"
#include "lts/guarded/trace_values.hpp"

namespace proviso::cli {
namespace {

std::string state_with_data(const lts::guarded::StepValues::State& state) {
  std::vector<std::string> values;
  values.reserve(state.variables.size());
  for (const auto& [name, value] : state.variables) values.push_back(fmt::format("{}={}", name, value));
  return values.empty() ? state.location : fmt::format("{}[{}]", state.location, fmt::join(values, ","));
}

}  // namespace

Story::Story(const lts::Network& traced, const lts::Trace& trace, const lts::Trace& cycle)
    : network(traced), cycle_start(trace.size()) {
  const auto tell = [&](const lts::Step& step) {
    Step& told = steps.emplace_back(
        Step{std::string(network.actions->label(step.action)), step.action, network.is_silent(step.action)});
    for (const lts::Move& move : step.moves) {
      told.moves.push_back(
          {move.component, move.target, state_name(*network.components[move.component].lts, move.target)});
    }
  };
  steps.reserve(trace.size() + cycle.size());
  std::ranges::for_each(trace, tell);
  std::ranges::for_each(cycle, tell);
  if (!network.has_guarded()) return;
  auto step = steps.begin();
  for (const lts::guarded::StepValues& values : lts::guarded::values_of(network, trace)) {
    step->label = values.label;
    for (const auto& state : values.states) {
      std::ranges::find(step->moves, state.component, &Move::component)->state = state_with_data(state);
    }
    ++step;
  }
}

std::string Story::Step::caption() const { return is_silent && label != "tau" ? "tau (" + label + ")" : label; }

std::vector<lts::ComponentId> Story::movers() const {
  std::vector<bool> moves(network.components.size());
  for (const Step& step : steps) {
    for (const Move& move : step.moves) moves[move.component] = true;
  }
  std::vector<lts::ComponentId> ids;
  for (lts::ComponentId id = 0; id < moves.size(); ++id) {
    if (moves[id]) ids.push_back(id);
  }
  return ids;
}

std::string state_name(const lts::Lts& lts, lts::StateId state) {
  return state == lts::error_state ? "ERROR" : state == lts.end() ? "END" : std::to_string(state);
}

std::string headline_of(const lts::Check& check) {
  const std::string steps = counted(check.trace.size(), "step");
  if (!check.cycle.empty())
    return fmt::format("trace of {}, then a cycle of {}", steps, counted(check.cycle.size(), "step"));
  constexpr std::array goals{"to ERROR", "to deadlock", "to the end of the run", "that breaks it"};
  return fmt::format("trace {}, {}", goals.at(static_cast<std::size_t>(check.kind)), steps);
}

std::string remark_of(const lts::Check& check) {
  if (check.verdict == lts::Verdict::Unknown) return check.reason;
  return check.engine == "static" && check.kind == lts::CheckKind::Safety ? "no component can enter ERROR"
                                                                          : check.engine;
}

std::vector<std::string> labels_of(const lts::Alphabet& alphabet, const lts::Actions& actions) {
  std::vector<std::string> labels;
  labels.reserve(alphabet.size());
  for (const lts::ActionId action : alphabet) labels.emplace_back(actions.label(action));
  return labels;
}

std::optional<lts::Diagnostic> place_of(const lts::Origin& origin) {
  constexpr std::size_t longest_line = 160;
  if (!origin.source) return std::nullopt;
  lts::Diagnostic place = lts::Diagnostic::at(*origin.source, origin.offset, {});
  std::string& line = place.source_line;
  if (line.size() > longest_line) {
    line = origin.source->text.substr(origin.offset, longest_line);
    line = line.substr(0, line.find_first_of("\r\n")) + " ...";
  }
  boost::trim(line);
  return place;
}

std::optional<lts::Diagnostic> place_of(const lts::Check& check, const lts::Network& network) {
  return place_of(check.origin.source || !check.component ? check.origin : network.components[*check.component].origin);
}

}  // namespace proviso::cli
