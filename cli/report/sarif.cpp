#include "cli/report/sarif.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <ostream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/report/json.hpp"
#include "cli/report/trace_text.hpp"

namespace proviso::cli {
namespace {

/// Relative where possible, since code hosts match results to files by their path in the repository.
std::string uri_of(const std::string& file) {
  std::filesystem::path path = std::filesystem::path(file).lexically_normal();
  const std::filesystem::path relative = path.lexically_relative(std::filesystem::current_path());
  if (!relative.empty() && *relative.begin() != "..") path = relative;
  std::string uri = path.is_absolute() ? "file://" : "";
  for (const unsigned char c : path.string()) {
    const bool is_plain = std::isalnum(c) != 0 || std::string_view("/-._~").contains(c);
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return uri;
}

}  // namespace

/// Square brackets would make a link, and braces a placeholder.
Json sarif_message(std::string text) {
  for (const std::string special : {"\\", "[", "]"}) boost::replace_all(text, special, "\\" + special);
  for (const std::string brace : {"{", "}"}) boost::replace_all(text, brace, brace + brace);
  return {{"text", text}};
}

Json sarif_location(const std::optional<lts::Diagnostic>& place, const std::string& fallback) {
  const bool has_line = place && place->line != 0;
  Json physical;
  physical["artifactLocation"]["uri"] = uri_of(place && !place->file.empty() ? place->file : fallback);
  physical["region"] = {{"startLine", has_line ? place->line : 1}, {"startColumn", has_line ? place->column : 1}};
  return {{"physicalLocation", physical}};
}

Json sarif_result(std::string_view rule, const char* level, std::string text, const Json& location) {
  return {{"ruleId", rule},
          {"level", level},
          {"message", sarif_message(std::move(text))},
          {"locations", Json::array({location})}};
}

void write_sarif_log(const std::string& path, const std::vector<SarifRule>& rules, Json results) {
  Json run;
  Json& driver = run["tool"]["driver"] = {{"name", "Proviso"}, {"version", PROVISO_VERSION}};
  for (const auto& [id, summary] : rules)
    driver["rules"].push_back({{"id", id}, {"shortDescription", sarif_message(summary)}});
  run["columnKind"] = "unicodeCodePoints";
  run["results"] = std::move(results);
  const Json log{
      {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"}, {"version", "2.1.0"}, {"runs", Json::array({run})}};
  replace_file(path, [&](std::ostream& out) { out << one_line(log) << '\n'; });
}

namespace {

/// The last steps of a run, each at the definition of the first component that takes it.
Json sarif_flow(const Story& story, const std::string& file) {
  constexpr std::size_t most_steps = 100;
  Json locations = Json::array();
  for (std::size_t index = story.steps.size() - std::min(story.steps.size(), most_steps); index < story.steps.size();
       ++index) {
    const Story::Step& step = story.steps[index];
    Json location = sarif_location(place_of(story.network.components[step.moves.front().component].origin), file);
    location["message"] =
        sarif_message(fmt::format("step {}{}: {}  {}", index + 1, index < story.cycle_start ? "" : " (cycle)",
                                  step.caption(), moves_text(step, story.network, {})));
    locations.push_back({{"location", location}});
  }
  Json flow;
  flow["threadFlows"][0]["locations"] = std::move(locations);
  return flow;
}

Json sarif_finding(const lts::Check& check, const Findings& findings) {
  constexpr std::size_t most_named = 20;
  const std::string subject = fmt::format("{} {} of {}", to_string(check.kind), check.name, findings.network.name);
  std::optional<lts::Diagnostic> place = place_of(check, findings.network);
  if (!place) place = place_of(findings.origin);
  const Json location = sarif_location(place, findings.file);
  if (check.verdict == lts::Verdict::Unknown) {
    return sarif_result(to_string(check.kind), "warning", subject + " is unknown: " + check.reason, location);
  }
  const Story story(check);
  std::vector<std::string> captions;
  std::ranges::transform(story.steps, std::back_inserter(captions), &Story::Step::caption);
  std::string text = subject + " is violated; " + headline_of(check);
  if (!captions.empty()) text += ": " + first_few(captions, most_named);
  if (!check.starved.empty())
    text += "; never again: " + first_few(labels_of(check.starved, *story.network.actions), most_named);
  Json result = sarif_result(to_string(check.kind), "error", text, location);
  if (!captions.empty()) result["codeFlows"][0] = sarif_flow(story, findings.file);
  return result;
}

}  // namespace

void write_sarif(const std::string& path, const std::vector<Findings>& targets) {
  const std::vector<SarifRule> rules{
      {"safety", "A property or a process must not reach ERROR"},
      {"deadlock", "The system must not get stuck"},
      {"progress", "Some actions must happen again and again"},
      {"assert", "A formula of fluent LTL must hold"},
      {"input", "The model must compile"},
  };
  Json results = Json::array();
  for (const Findings& findings : targets) {
    for (const lts::Diagnostic& error : findings.errors) {
      results.push_back(sarif_result("input", "error", error.message, sarif_location(error, findings.file)));
    }
    for (const lts::Check& check : findings.result.checks) {
      if (findings.errors.empty() && check.verdict != lts::Verdict::Holds)
        results.push_back(sarif_finding(check, findings));
    }
  }
  write_sarif_log(path, rules, std::move(results));
}

}  // namespace proviso::cli
