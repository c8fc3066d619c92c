#include "cli/simulate/trace_file.hpp"

#include <algorithm>
#include <ostream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/report/json.hpp"

namespace proviso::cli {
namespace {

/// ERROR is -1.
std::pair<std::int64_t, std::int64_t> saved_move(const lts::Move& move) {
  return {move.component, static_cast<std::int32_t>(move.target)};
}

const Json& violated_check(const Json& checks, const std::string& check, const std::string& file) {
  for (const Json& run : checks) {
    if (run.contains("trace") && (check.empty() || run.at("name") == check || run.at("kind") == check)) return run;
  }
  throw lts::InputError(check.empty() ? "no check in it is violated" : "it has no violated check '" + check + "'",
                        file);
}

/// Without the library's own prefix.
std::string cause_of(const Json::exception& error) {
  const std::string_view text = error.what();
  return std::string(text.substr(text.find(']') + 2));
}

Json saved_form(const lts::Simulator& simulator) {
  const lts::Network& network = simulator.network();
  Json object{{"format", 1}, {"target", network.name}};
  if (simulator.check()) object["name"] = network.components[*simulator.check()].name;
  add_steps(object, Story(network, simulator.trace()));
  Json& steps = object["moves"] = Json::array();
  for (const lts::Step& step : simulator.trace()) {
    Json& moves = steps.emplace_back(Json::array());
    for (const lts::Move& move : step.moves) moves.push_back(saved_move(move));
  }
  return object;
}

}  // namespace

SavedTrace read_trace(const lts::Source& source, const std::string& check) {
  constexpr int deepest = 32;  // The library copies values by recursion.
  const auto limit_depth = [&](int depth, Json::parse_event_t, const Json&) {
    if (depth > deepest) throw lts::InputError("this is no trace: it is nested too deeply", source.name);
    return true;
  };
  using Names = std::vector<std::string>;
  try {
    const Json root = Json::parse(source.text, limit_depth);
    if (root.at("format") != 1) throw lts::InputError("this version reads only traces of format 1", source.name);
    const Json& run = root.contains("checks") ? violated_check(root.at("checks"), check, source.name) : root;
    SavedTrace saved{source.name, run.value("target", root.value("target", "")), run.value("kind", ""),
                     run.value("name", ""), run.at("trace").get<Names>()};
    saved.cycle_start = saved.actions.size();
    std::ranges::copy(run.value("cycle", Names()), std::back_inserter(saved.actions));
    saved.unhidden = run.value("unhidden", Names());
    saved.moves = run.value("moves", saved.moves);
    for (const std::size_t size : {saved.unhidden.size(), saved.moves.size()}) {
      if (size == 0 || size == saved.actions.size()) continue;
      throw lts::InputError("\"unhidden\" and \"moves\" must have one entry for each step", source.name);
    }
    return saved;
  } catch (const Json::parse_error& error) {
    throw lts::InputError(source, error.byte - 1, "this is not JSON");
  } catch (const Json::exception& error) {
    throw lts::InputError("this is no trace: " + cause_of(error), source.name);
  }
}

void write_saved_form(std::ostream& out, const lts::Simulator& simulator) {
  out << one_line(saved_form(simulator)) << '\n';
}

void print_saved_form(const lts::Simulator& simulator, std::string_view outcome) {
  Json object = saved_form(simulator);
  object["outcome"] = outcome;
  object["enabled"] = labels_of(simulator.enabled(), *simulator.network().actions);
  print_json(object);
}

bool is_called(const lts::Network& network, lts::ActionId action, std::string_view name) {
  return network.actions->label(action) == name || network.actions->name(action) == name ||
         (name == "tau" && network.is_silent(action));
}

void replay(const SavedTrace& saved, lts::Simulator& simulator, lts::Budget& budget) {
  const lts::Network& network = simulator.network();
  const std::vector<std::string>& names = saved.unhidden.empty() ? saved.actions : saved.unhidden;
  const auto allows_action = [&](std::size_t index, lts::ActionId action) {
    return saved.unhidden.empty() ? is_called(network, action, names[index])
                                  : network.actions->name(action) == names[index];
  };
  const auto allows_step = [&](std::size_t index, const lts::Step& step) {
    return saved.moves.empty() || std::ranges::equal(saved.moves[index], step.moves, {}, {}, saved_move);
  };
  const auto is_violation = [&] {
    if (saved.kind == "safety") {
      const auto is_culprit = [&](const lts::Move& move) {
        return move.target == lts::error_state && network.components[move.component].name == saved.name;
      };
      return simulator.has_failed() && std::ranges::any_of(simulator.trace().back().moves, is_culprit);
    }
    if (saved.kind != "deadlock" && saved.kind != "progress") return true;
    if (!simulator.enabled().empty()) return false;
    lts::Replay whole(network);
    return saved.kind == "progress" || (whole.take(simulator.trace()) && whole.is_deadlocked());
  };
  std::size_t furthest = 0;
  const auto follow = [&](std::size_t first, std::size_t last, const std::function<bool()>& accepts) {
    const auto [taken, is_accepted] = simulator.follow(
        {last - first, [&](std::size_t index, lts::ActionId action) { return allows_action(first + index, action); },
         [&](std::size_t index, const lts::Step& step) { return allows_step(first + index, step); }, accepts},
        budget);
    furthest = std::max(furthest, first + taken);
    return is_accepted;
  };
  const auto cycle_closes = [&] {
    const std::vector<lts::StateId> entry = simulator.states();
    return follow(saved.cycle_start, names.size(), [&] { return simulator.states() == entry; });
  };
  if (follow(0, saved.cycle_start, [&] { return saved.cycle_start < names.size() ? cycle_closes() : is_violation(); }))
    return;
  const std::string cause = furthest < names.size()
                                ? fmt::format("step {} ({}) cannot happen", furthest + 1, names[furthest])
                                : "its steps can happen, but they do not end as it says";
  throw lts::InputError(
      fmt::format("the trace does not replay on {}: {}; are the files and -D the same?", network.name, cause),
      saved.file);
}

}  // namespace proviso::cli
