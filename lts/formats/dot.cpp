#include "lts/formats/dot.hpp"

#include <algorithm>
#include <cctype>
#include <ostream>
#include <utility>

#include <fmt/compile.h>
#include <fmt/format.h>

namespace proviso::lts {

std::string dot_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += std::iscntrl(static_cast<unsigned char>(c)) != 0 ? ' ' : c;
    if (c == '&') escaped += "amp;";
  }
  return escaped;
}

namespace {

/// In inches. dot keeps no room beside the label of a loop, which would then run into the labels of other arrows.
double rank_gap(const std::vector<Arrow>& arrows) {
  constexpr double character = 0.092, node = 0.36, least = 0.25, most = 3;
  double gap = least;
  for (const Arrow& arrow : arrows) {
    if (arrow.source != arrow.target) continue;
    for (const std::string& label : arrow.labels) gap = std::max(gap, character * label.size() - node);
  }
  return std::min(gap, most);
}

}  // namespace

std::vector<Arrow> arrows_of(const Lts& lts, const Actions& actions) {
  std::vector<Arrow> arrows;
  std::vector<Edge> edges;
  for (StateId state = 0; state < lts.state_count(); ++state) {
    edges.assign(lts.edges(state).begin(), lts.edges(state).end());
    std::ranges::sort(edges, {}, [](const Edge& edge) { return std::pair(edge.target, edge.action); });
    for (StateId previous = no_state; const Edge& edge : edges) {
      if (std::exchange(previous, edge.target) != edge.target) arrows.push_back({state, edge.target});
      arrows.back().labels.emplace_back(actions.label(edge.action));
    }
  }
  return arrows;
}

void write_dot(std::ostream& out, const Lts& lts, const std::vector<Arrow>& arrows, const std::string& name) {
  out << fmt::format("digraph \"{}\" {{\n", dot_escaped(name))
      << fmt::format("  graph [rankdir=LR, nodesep=0.2, ranksep={:.2f}];\n", rank_gap(arrows))
      << "  node [shape=circle, fontname=Courier, fontsize=11, width=0.36, margin=0];\n"
         "  edge [fontname=Courier, fontsize=11, arrowsize=0.7];\n"
         "  0 [style=filled, fillcolor=lightgrey];\n";
  if (lts.end() != no_state) out << fmt::format("  {} [label=END, shape=doublecircle];\n", lts.end());
  if (std::ranges::contains(arrows, error_state, &Arrow::target)) {
    out << "  -1 [label=ERROR, color=red, fontcolor=red];\n";
  }
  for (const Arrow& arrow : arrows) {
    std::string label;
    for (const std::string& line : arrow.labels) label += (label.empty() ? "" : "\\n") + dot_escaped(line);
    const std::int64_t target = arrow.target == error_state ? -1 : std::int64_t{arrow.target};
    out << fmt::format(FMT_COMPILE("  {} -> {} [label=\"{}\"];\n"), arrow.source, target, label);
  }
  out << "}\n";
}

}  // namespace proviso::lts
