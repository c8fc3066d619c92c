#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/report/json.hpp"
#include "cli/report/osek/osek_findings.hpp"
#include "cli/report/sarif.hpp"

namespace proviso::cli {
namespace {

void add_place(Json& object, program::Place place, const program::Program& program) {
  if (place.line == 0) return;
  object["file"] = program.files.at(place.file)->name;
  object["line"] = place.line;
}

Json osek_step(const osek::Happening& step, const program::Program& program) {
  Json object{
      {"type", to_string(step.type)}, {"actor", step.actor}, {"role", to_string(step.role)}, {"text", step.text}};
  add_place(object, step.place, program);
  for (const program::Integer value : step.values) object["values"].push_back(integer_json(value));
  return object;
}

Json osek_check(const osek::Check& check, const program::Program& program) {
  Json object = check_json(to_string(check.kind), check.name, check.verdict, check.engine);
  object[check.verdict == lts::Verdict::Unknown ? "reason" : "message"] = check.message;
  add_place(object, check.place, program);
  if (check.is_reached) object["reached"] = *check.is_reached;
  if (check.verdict == lts::Verdict::Violated) {
    Json captions = Json::array(), steps = Json::array();
    for (const osek::Happening& step : check.trace) {
      captions.push_back(caption_of(step, program));
      steps.push_back(osek_step(step, program));
    }
    object["trace"] = std::move(captions);
    object["steps"] = std::move(steps);
  }
  if (check.proof && check.network) object["learned"] = learned_json(*check.proof, *check.network);
  return object;
}

Json failure_models_json(const std::vector<osek::FailureModel>& models) {
  Json list = Json::array();
  for (const osek::FailureModel& model : models) {
    Json object{
        {"stub", model.stub}, {"kind", to_string(model.kind)}, {"check", model.check}, {"checks_run", model.runs}};
    if (model.condition.empty()) {
      object["reason"] = model.reason;
    } else {
      object.update({{"condition", model.condition},
                     {"failing_lines", model.failing_lines},
                     {"rows", model.rows},
                     {"unconfirmed", model.unconfirmed},
                     {"misjudged", model.misjudged}});
    }
    list.push_back(std::move(object));
  }
  return list;
}

/// The last steps of a run. One of the kernel stands at the OIL file.
Json osek_flow(const std::vector<osek::Happening>& trace, const OsekFindings& findings) {
  constexpr std::size_t most_steps = 100;
  Json flow;
  Json& locations = flow["threadFlows"][0]["locations"];
  for (std::size_t index = trace.size() - std::min(trace.size(), most_steps); index < trace.size(); ++index) {
    const osek::Happening& step = trace[index];
    Json location = sarif_location(locate(step.place, findings.application.program), findings.file);
    location["message"] = sarif_message(fmt::format("step {}, {}: {}", index + 1, step.actor, step.text));
    locations.push_back({{"location", location}});
  }
  return flow;
}

}  // namespace

void print_osek_json(const OsekFindings& findings) {
  const osek::Report& report = findings.report;
  Json checks = Json::array(), statistics = statistics_json(report.statistics);
  for (const osek::Check& check : report.checks) checks.push_back(osek_check(check, findings.application.program));
  statistics["refinements"] = report.refinements;
  print_json({{"format", 1},
              {"target", findings.file},
              {"verdict", to_string(report.verdict())},
              {"checks", std::move(checks)},
              {"unreached", unreached_assertions(report)},
              {"assumptions", report.assumptions},
              {"failure_models", failure_models_json(findings.failure_models)},
              {"statistics", std::move(statistics)}});
}

void write_osek_sarif(const std::string& path, const OsekFindings& findings,
                      const std::vector<lts::Diagnostic>& errors) {
  const std::vector<SarifRule> rules{
      {"assert", "An assertion must hold"},
      {"service", "A service must not fail or be misused"},
      {"termination", "A task must end in TerminateTask or ChainTask"},
      {"wait", "A task must not wait for an event that can never come"},
      {"race", "Conflicting accesses to a variable must not interleave"},
      {"bounds", "An access must stay inside its object"},
      {"division", "A divisor must not be zero"},
      {"property", "An FSP property must allow each step"},
      {"input", "The application must compile"},
  };
  Json results = Json::array();
  for (const lts::Diagnostic& error : errors) {
    results.push_back(sarif_result("input", "error", error.message, sarif_location(error, findings.file)));
  }
  for (const osek::Check& check : findings.report.checks) {
    if (check.verdict == lts::Verdict::Holds && check.is_reached != false) continue;
    const char* level = std::array{"note", "error", "warning"}.at(static_cast<std::size_t>(check.verdict));
    const std::string outcome = check.verdict == lts::Verdict::Holds
                                    ? "never reached"
                                    : fmt::format("{}: {}", to_string(check.verdict), check.message);
    Json& result = results.emplace_back(sarif_result(
        to_string(check.kind), level, fmt::format("{} {} is {}", to_string(check.kind), check.name, outcome),
        sarif_location(locate(check.place, findings.application.program), findings.file)));
    if (!check.trace.empty()) result["codeFlows"][0] = osek_flow(check.trace, findings);
  }
  write_sarif_log(path, rules, std::move(results));
}

}  // namespace proviso::cli
