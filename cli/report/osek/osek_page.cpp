#include <map>

#include <fmt/format.h>

#include "cli/report/html/page.hpp"
#include "cli/report/osek/osek_findings.hpp"
#include "cli/report/proof_text.hpp"
#include "cli/report/text.hpp"

namespace proviso::cli {
namespace {

class OsekPage {
 public:
  explicit OsekPage(const OsekFindings& findings) : findings_(findings), program_(findings.application.program) {}

  Json section() {
    const osek::Report& report = findings_.report;
    Json checks = Json::array();
    for (const osek::Check& check : report.checks) checks.push_back(describe(check));
    return {{"view", "osek"},
            {"verdict", to_string(report.verdict())},
            {"notes", Json::array({fmt::format("{}; {}, {}", census_of(findings_.application.configuration),
                                               counted(report.refinements, "refinement"),
                                               describe_effort(report.statistics, findings_.seconds))})},
            {"assumptions", report.assumptions},
            {"checks", std::move(checks)},
            {"actors", std::move(actors_)},
            {"files", std::move(files_)}};
  }

 private:
  /// The page stays of a size that a browser opens at once, however many checks there are.
  static constexpr std::size_t most_steps = 500'000, most_proofs = 200;

  /// Only the files that a check or a step points into are copied.
  std::int64_t file(program::Place place) {
    if (place.line == 0) return -1;
    const auto [known, is_new] = file_numbers_.try_emplace(place.file, files_.size());
    const lts::Source& source = *program_.files.at(place.file);
    if (is_new) files_.push_back({{"name", source.name}, {"text", source.text}});
    return known->second;
  }

  std::size_t actor(const osek::Happening& step) {
    const auto [known, is_new] = actor_numbers_.try_emplace({step.role, step.actor}, actors_.size());
    if (!is_new) return known->second;
    Json& told = actors_.emplace_back(Json{{"name", step.actor}, {"role", to_string(step.role)}});
    const osek::Configuration& configuration = findings_.application.configuration;
    for (const osek::Task& task : configuration.tasks) {
      if (step.role == osek::Role::Kind::Task && task.name == step.actor) told["priority"] = task.priority;
    }
    for (const osek::Isr& isr : configuration.isrs) {
      if (step.role == osek::Role::Kind::Isr && isr.name == step.actor && isr.priority)
        told["priority"] = *isr.priority;
    }
    return known->second;
  }

  Json describe(const osek::Check& check) {
    Json object{{"kind", to_string(check.kind)},
                {"name", check.name},
                {"verdict", to_string(check.verdict)},
                {"message", check.message},
                {"file", file(check.place)},
                {"line", check.place.line},
                {"unreached", check.is_reached == false}};
    const bool has_proof = check.proof && check.network;
    if (has_proof ? proofs_++ >= most_proofs : !check.trace.empty() && steps_ > most_steps) {
      object["omitted"] = true;
    } else if (has_proof) {
      object["proof"] = describe_proof(*check.proof, *check.network);
    } else if (!check.trace.empty()) {
      steps_ += check.trace.size();
      Json& steps = object["steps"];
      for (const osek::Happening& step : check.trace) {
        steps.push_back(Json::array({to_string(step.type), actor(step), file(step.place), step.place.line, step.text}));
      }
    }
    return object;
  }

  const OsekFindings& findings_;
  const program::Program& program_;
  Json files_ = Json::array(), actors_ = Json::array();
  std::map<std::uint32_t, std::int64_t> file_numbers_;
  std::map<std::pair<osek::Role::Kind, std::string>, std::size_t> actor_numbers_;
  std::size_t steps_ = 0, proofs_ = 0;
};

}  // namespace

void write_osek_page(const std::string& path, const OsekFindings& findings) {
  Page page(findings.file);
  page.add(OsekPage(findings).section());
  page.write(path);
}

}  // namespace proviso::cli
