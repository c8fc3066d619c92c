#include <algorithm>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/report/paths/paths_report.hpp"
#include "lts/formats/dot.hpp"

namespace proviso::cli {
namespace {

std::string path_count(std::uint64_t count) {
  return count == std::numeric_limits<std::uint64_t>::max() ? "over 10^19" : grouped(count);
}

}  // namespace

std::string_view name_of(program::Feasibility verdict) {
  constexpr std::string_view names[] = {"feasible", "infeasible", "unknown"};
  return names[static_cast<std::size_t>(verdict)];
}

bool PathsView::is_decided() const {
  return report_.stop.empty() &&
         !std::ranges::contains(report_.paths, program::Feasibility::Unknown, &program::Path::verdict);
}

std::string PathsView::line_of(program::Place place) const {
  return place.file == thread_.place.file ? std::to_string(place.line) : program_.where(place);
}

std::string PathsView::lines_of(std::span<const program::Place> lines) const {
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    while (last + 1 < lines.size() && lines[last + 1] == program::Place{lines[last].file, lines[last].line + 1}) ++last;
    runs.push_back(last == first ? line_of(lines[first])
                                 : fmt::format("{}-{}", line_of(lines[first]), lines[last].line));
  }
  return runs.empty() ? "" : fmt::format("{} {}", lines.size() == 1 ? "line" : "lines", fmt::join(runs, ", "));
}

std::string PathsView::condition_of(program::StatementId id) const {
  const program::Statement& step = statement(id);
  if (step.kind == program::Statement::Kind::Assume) return fmt::format("assume({})", step.text);
  if (step.kind != program::Statement::Kind::Check) return step.text.empty() ? "what is modelled" : step.text;
  if (step.hazard == program::Hazard::Assert) return fmt::format("assert({})", step.text);
  return step.text + (step.hazard == program::Hazard::Division ? " has a divisor" : " is valid");
}

std::string PathsView::summary() const {
  using enum program::Feasibility;
  std::string line =
      fmt::format("{} {}: {} feasible, {} infeasible", path_count(report_.total), report_.total == 1 ? "path" : "paths",
                  path_count(report_.count(Feasible)), path_count(report_.count(Infeasible)));
  if (report_.count(Unknown) != 0) line += fmt::format(", {} unknown", path_count(report_.count(Unknown)));
  if (!report_.stop.empty()) line += " so far";
  const auto closes_loop = [](const program::Statement& step) { return step.target <= step.source; };
  if (std::ranges::any_of(thread_.statements(), closes_loop))
    line += fmt::format("; loops unrolled {}", counted(unroll_, "time"));
  if (report_.cut_off() != 0) line += fmt::format(", which cuts off {} more", grouped(report_.cut_off()));
  return line;
}

std::string PathsView::outcome_of(const program::Path& path) const {
  std::vector<std::string> parts;
  parts.reserve(path.inputs.size() + path.clash.size());
  for (const auto& [name, value] : path.inputs) parts.push_back(fmt::format("{} = {}", name, value));
  for (const program::StatementId id : path.clash) {
    parts.push_back(fmt::format("{} (line {})", condition_of(id), line_of(statement(id).place)));
  }
  if (path.verdict == program::Feasibility::Unknown) return path.remark;
  if (!path.clash.empty()) {
    return fmt::format("{} {}{}{}", fmt::join(parts, " and "), parts.size() == 1 ? "cannot hold" : "clash",
                       path.assignments.empty() ? "" : ", given ", lines_of(path.assignments));
  }
  std::string line = parts.empty() ? "without inputs" : fmt::format("with {}", fmt::join(parts, ", "));
  if (path.result) line += fmt::format("; returns {}", *path.result);
  return path.remark.empty() ? line : fmt::format("{}; {}", line, path.remark);
}

std::string PathsView::text(const Terminal& terminal, bool quiet) const {
  constexpr Ink inks[] = {Ink::Green, Ink::Red, Ink::Yellow};
  std::string out =
      terminal.paint(Ink::Bold, fmt::format("{} ({}): {}", thread_.name, program_.where(thread_.place), summary()));
  out += '\n';
  const auto add = [&](Ink ink, std::string_view label, const std::string& line) {
    out +=
        fmt::format("  {}  {}\n", terminal.paint(ink, fmt::format("{:10}", label)), terminal.paint(Ink::Plain, line));
  };
  for (const program::Path& path : report_.paths) {
    std::vector<std::string> decisions(path.route.decisions.size());
    std::ranges::transform(path.route.decisions, decisions.begin(), [&](auto id) { return condition_of(id); });
    std::string way = decisions.empty() ? "no decisions" : fmt::format("{}", fmt::join(decisions, ", "));
    if (path.count > 1) way += fmt::format(", ... ({} paths)", path_count(path.count));
    out += '\n';
    add(inks[static_cast<std::size_t>(path.verdict)], name_of(path.verdict),
        path.is_cut_off ? way + ", ... (cut off)" : way);
    if (!path.route.lines.empty()) add(Ink::Plain, "", lines_of(path.route.lines));
    add(Ink::Plain, "", outcome_of(path));
  }
  if (report_.unlisted != 0) {
    out += fmt::format("\nnot listed: {} of the infeasible paths, which go against a loop test that constants decide\n",
                       path_count(report_.unlisted));
  }
  if (!report_.dead_branches.empty()) out += '\n';
  for (const auto& [id, is_proved] : report_.dead_branches) {
    out += terminal.paint(is_proved ? Ink::Red : Ink::Yellow, is_proved ? "dead branch" : "perhaps dead");
    out +=
        terminal.paint(Ink::Plain, fmt::format(": {} at {} {}", condition_of(id), program_.where(statement(id).place),
                                               is_proved ? "never holds" : "holds on none of these paths"));
    out += '\n';
  }
  if (!report_.stop.empty())
    out += fmt::format("\nstopped: {}; other paths and dead branches are not known\n", report_.stop);
  if (!program_.assumptions.empty()) out += "\nassuming:\n";
  for (const std::string& sentence : program_.assumptions)
    out += fmt::format("  {}\n", terminal.paint(Ink::Plain, sentence));
  if (!quiet) {
    out += '\n';
    out += terminal.paint(Ink::Faint, fmt::format("{}, {} reused", counted(report_.queries, "path query"),
                                                  counted(report_.reused, "answer")));
    out += '\n';
  }
  return out;
}

std::string PathsView::graph() const {
  std::string out = fmt::format(
      "digraph \"{0}\" {{\n"
      "  graph [nodesep=0.6];\n"
      "  node [shape=box, fontname=Courier, fontsize=11];\n"
      "  edge [fontname=Courier, fontsize=11];\n"
      "  entry [label=\"{0}\", shape=oval];\n  {1} [label=end, shape=oval];\n",
      lts::dot_escaped(thread_.name), thread_.exit());
  for (const program::PathGraph::Arrow& arrow : report_.graph.arrows) {
    std::string label = lts::dot_escaped(' ' + lines_of(arrow.lines));
    std::string source = "entry", style;
    if (arrow.decision) {
      const program::Statement& arm = statement(*arrow.decision);
      source = std::to_string(arm.source);
      label = fmt::format(" {}\\l{}", lts::dot_escaped(arm.text), label);
      if (&arm == &thread_.from(arm.source).front()) {
        out += fmt::format("  {} [label=\"line {}\"];\n", source, lts::dot_escaped(line_of(arm.place)));
      }
    }
    if (!arrow.is_taken && report_.stop.empty()) style = ", style=dashed, color=red, fontcolor=red";
    if (arrow.target != thread_.exit() && thread_.from(arrow.target).size() == 1) {
      out += fmt::format("  {} [label=\"endless loop\", shape=oval];\n", arrow.target);
    }
    out += fmt::format("  {} -> {} [label=\"{}\\l\"{}];\n", source, arrow.target, label, style);
  }
  return out + "}\n";
}

}  // namespace proviso::cli
