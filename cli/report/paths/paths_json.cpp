#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "cli/report/html/page.hpp"
#include "cli/report/json.hpp"
#include "cli/report/paths/paths_report.hpp"

namespace proviso::cli {

Json PathsView::conditions_json(std::span<const program::StatementId> ids) const {
  Json all = Json::array();
  for (const program::StatementId id : ids) {
    const program::Place place = statement(id).place;
    all.push_back({{"condition", condition_of(id)}, {"file", program_.files[place.file]->name}, {"line", place.line}});
  }
  return all;
}

Json PathsView::path_json(const program::Path& path, const program::Route& route, std::uint64_t count) const {
  Json lines = Json::array(), files = Json::array(), inputs = Json::object();
  for (const program::Place place : route.lines) {
    lines.push_back(place.line);
    files.push_back(program_.files[place.file]->name);
  }
  for (const auto& [name, value] : path.inputs) inputs[name] = integer_json(value);
  Json object{{"lines", lines}, {"verdict", name_of(path.verdict)}, {"inputs", inputs}};
  if (std::ranges::any_of(route.lines, [&](program::Place place) { return place.file != thread_.place.file; })) {
    object["files"] = files;
  }
  object["decisions"] = conditions_json(route.decisions);
  object["count"] = count;
  if (path.result) object["returns"] = integer_json(*path.result);
  if (!path.clash.empty()) object["clash"] = conditions_json(path.clash);
  if (!path.remark.empty()) object[path.verdict == program::Feasibility::Unknown ? "reason" : "ending"] = path.remark;
  return object;
}

Json PathsView::json() const {
  using enum program::Feasibility;
  Json paths = Json::array(), cut_off = Json::array(), dead = Json::array();
  for (const program::Path& path : report_.paths) {
    for (const program::Route& route : path.extensions) paths.push_back(path_json(path, route, 1));
    if (path.extensions.empty()) (path.is_cut_off ? cut_off : paths).push_back(path_json(path, path.route, path.count));
  }
  for (const auto& [id, is_proved] : report_.dead_branches) {
    dead.push_back(conditions_json({&id, 1}).front());
    dead.back()["proved"] = is_proved;
  }
  Json object{{"format", 1},
              {"function", thread_.name},
              {"file", program_.files[thread_.place.file]->name},
              {"unroll", unroll_},
              {"paths", paths},
              {"cut_off", cut_off},
              {"dead_branches", dead},
              {"assumptions", program_.assumptions},
              {"statistics",
               {{"paths", report_.total},
                {"feasible", report_.count(Feasible)},
                {"infeasible", report_.count(Infeasible)},
                {"unlisted", report_.unlisted},
                {"unknown", report_.count(Unknown)},
                {"path_queries", report_.queries},
                {"reused_answers", report_.reused}}}};
  if (!report_.stop.empty()) object["stopped"] = report_.stop;
  return object;
}

void PathsView::write_page(const std::string& file) const {
  // The page shows the lines that some path can pass, and a few around them.
  constexpr std::uint32_t context = 3;
  std::set<program::Place> shown;
  const auto show = [&](program::Place place) {
    for (std::uint32_t line = std::max(place.line, context + 1) - context; line <= place.line + context; ++line) {
      if (place.line != 0) shown.insert({place.file, line});
    }
  };
  show(thread_.place);
  for (const program::Statement& step : thread_.statements()) show(step.place);

  Json rows = Json::array();
  std::map<program::Place, std::size_t> row_numbers;
  for (auto next = shown.begin(); next != shown.end(); next = shown.lower_bound({next->file + 1})) {
    const lts::Source& source = *program_.files[next->file];
    std::string_view rest = source.text;
    for (program::Place place{next->file, 1}; !rest.empty(); ++place.line) {
      const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
      rest.remove_prefix(std::min(rest.size(), line.size() + (rest.substr(line.size()).starts_with("\r\n") ? 2 : 1)));
      if (!shown.contains(place)) continue;
      row_numbers[place] = rows.size();
      rows.push_back({source.name, place.line, line});
    }
  }
  const auto row_of = [&](program::Place place) {
    const auto found = row_numbers.find({place.file, place.line});
    return found == row_numbers.end() ? Json(-1) : Json(found->second);
  };
  const auto marks = [&](std::span<const program::StatementId> ids) {
    Json all = Json::array();
    for (const program::StatementId id : ids) all.push_back({row_of(statement(id).place), condition_of(id)});
    return all;
  };

  Json paths = Json::array(), dead = Json::array();
  for (const program::Path& path : report_.paths) {
    Json passed = Json::array();
    for (const program::Place place : path.route.lines) passed.push_back(row_of(place));
    paths.push_back({{"verdict", name_of(path.verdict)},
                     {"count", path.count},
                     {"isCutOff", path.is_cut_off},
                     {"outcome", outcome_of(path)},
                     {"rows", passed},
                     {"decisions", marks(path.route.decisions)},
                     {"clash", marks(path.clash)}});
  }
  for (const auto& [id, is_proved] : report_.dead_branches) {
    dead.push_back({{"mark", marks({&id, 1}).front()}, {"isProved", is_proved}});
  }
  std::vector<std::string> notes = program_.assumptions;
  if (!report_.stop.empty()) notes.insert(notes.begin(), "Stopped: " + report_.stop);
  Page page("Paths of " + thread_.name);
  page.add(
      {{"view", "paths"}, {"summary", summary()}, {"notes", notes}, {"rows", rows}, {"paths", paths}, {"dead", dead}});
  page.write(file);
}

}  // namespace proviso::cli
