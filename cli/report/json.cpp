#include "cli/report/json.hpp"

#include <nlohmann/json.hpp>

#include "cli/report/proof_text.hpp"
#include "lts/guarded/trace_values.hpp"

namespace proviso::cli {
namespace {

/// The data in each step of a trace.
Json values_json(const lts::Network& network, const lts::Trace& trace) {
  Json values = Json::array();
  for (const lts::guarded::StepValues& step : lts::guarded::values_of(network, trace)) {
    Json states = Json::array();
    for (const lts::guarded::StepValues::State& state : step.states) {
      Json variables = Json::object();
      for (const auto& [name, value] : state.variables) variables[name] = integer_json(value);
      states.push_back({{"component", network.components[state.component].name},
                        {"location", state.location},
                        {"variables", std::move(variables)}});
    }
    values.push_back({{"action", step.label}, {"states", std::move(states)}});
  }
  return values;
}

Json json_of(const lts::Check& check, const lts::Network& network) {
  Json object = check_json(to_string(check.kind), check.name, check.verdict, check.engine);
  if (check.verdict == lts::Verdict::Unknown) object["reason"] = check.reason;
  if (check.verdict == lts::Verdict::Violated) {
    add_steps(object, Story(check));
    if (check.kind == lts::CheckKind::Progress || check.kind == lts::CheckKind::Assert)
      object.emplace("cycle", Json::array());
    if (check.kind == lts::CheckKind::Progress) object["starved"] = labels_of(check.starved, *check.traced->actions);
    if (check.traced->has_guarded()) object["values"] = values_json(*check.traced, check.trace);
  }
  if (check.proof) object["learned"] = learned_json(*check.proof, network);
  return object;
}

Json json_of(const lts::Result& result, const lts::Network& network) {
  Json checks = Json::array();
  for (const lts::Check& check : result.checks) checks.push_back(json_of(check, network));
  return {{"format", 1},
          {"target", network.name},
          {"verdict", to_string(result.verdict())},
          {"checks", std::move(checks)},
          {"assumptions", result.assumptions},
          {"statistics", statistics_json(result.statistics)}};
}

}  // namespace

void print_result_json(const lts::Result& result, const lts::Network& network) { print_json(json_of(result, network)); }

void print_results_json(const std::vector<Findings>& targets) {
  Json whole = json_of(lts::Result(), {});
  whole.erase("target");
  whole["verdict"] = to_string(verdict_of(targets));
  for (const Findings& findings : targets) {
    Json part = json_of(findings.result, findings.network);
    for (Json& check : part["checks"]) {
      check.update({{"target", findings.network.name}, {"file", findings.file}});
      whole["checks"].push_back(std::move(check));
    }
    for (const Json& assumption : part["assumptions"]) {
      Json& all = whole["assumptions"];
      if (std::find(all.begin(), all.end(), assumption) == all.end()) all.push_back(assumption);
    }
    for (const auto& figure : part["statistics"].items()) {
      Json& sum = whole["statistics"][figure.key()];
      sum = sum.get<std::uint64_t>() + figure.value().get<std::uint64_t>();
    }
    whole["targets"].push_back(
        {{"file", findings.file}, {"name", findings.network.name}, {"verdict", part["verdict"]}});
  }
  print_json(whole);
}

Json check_json(std::string_view kind, std::string_view name, lts::Verdict verdict, std::string_view engine) {
  return {{"kind", kind}, {"name", name}, {"verdict", to_string(verdict)}, {"engine", engine}};
}

Json integer_json(lts::guarded::Integer value) {
  return value < 0 ? Json(static_cast<std::int64_t>(value)) : Json(static_cast<std::uint64_t>(value));
}

Json statistics_json(const lts::Statistics& statistics) {
  return {{"states", statistics.states},
          {"transitions", statistics.transitions},
          {"membership_queries", statistics.membership_queries},
          {"path_queries", statistics.path_queries},
          {"teacher_steps", statistics.teacher_steps},
          {"reachability_queries", statistics.reachability_queries},
          {"solver_calls", statistics.solver_calls},
          {"policy_queries", statistics.policy_queries},
          {"policy_path_queries", statistics.policy_path_queries},
          {"policy_reachability_queries", statistics.policy_reachability_queries},
          {"conjectures", statistics.conjectures},
          {"alphabet_refinements", statistics.alphabet_refinements},
          {"reductions", statistics.reductions},
          {"reused", statistics.reused}};
}

Json learned_json(const lts::Proof& proof, const lts::Network& network) {
  Json learned = Json::array();
  for (const lts::Lemma& lemma : proof) {
    if (lemma.kind != lts::Lemma::Kind::Assumption) continue;
    learned.push_back({{"states", lemma.lts->state_count()},
                       {"actions", lemma.lts->alphabet().size()},
                       {"fsp", assumption_fsp(lemma, network, "A" + std::to_string(learned.size() + 1))}});
  }
  return learned;
}

void add_steps(Json& object, const Story& story) {
  Json trace = Json::array(), cycle = Json::array(), unhidden = Json::array();
  bool hides = false;
  for (const Story::Step& step : story.steps) {
    (unhidden.size() < story.cycle_start ? trace : cycle).push_back(step.visible());
    unhidden.push_back(story.network.actions->name(step.action));
    hides |= step.is_silent && step.action != lts::tau;
  }
  object["trace"] = std::move(trace);
  if (!cycle.empty()) object["cycle"] = std::move(cycle);
  if (hides && !story.network.has_guarded()) object["unhidden"] = std::move(unhidden);
}

std::string one_line(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace proviso::cli
