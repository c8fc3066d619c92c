#include "cli/report/html/page.hpp"

#include <algorithm>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "cli/graphviz.hpp"
#include "cli/report/json.hpp"
#include "cli/report/story.hpp"
#include "cli/report/terminal.hpp"
#include "lts/formats/dot.hpp"

namespace proviso::cli {
namespace {

// Defines page_markup, page_style and page_script.
#include "page_assets.inc"

void keep_first(std::vector<std::string>& labels, std::size_t most) {
  if (labels.size() <= most) return;
  labels[most - 1] = "and " + grouped(labels.size() - most + 1) + " more";
  labels.resize(most);
}

/// The graph with blank labels, rounded up so that phil.9.eat and phil.10.eat seldom differ.
std::string graph_shape(const lts::Lts& lts, std::vector<lts::Arrow> arrows) {
  std::size_t widest = 0;
  for (const lts::Arrow& arrow : arrows) {
    for (const std::string& label : arrow.labels) widest = std::max(widest, text_width(label));
  }
  constexpr std::size_t longest = 200;
  const std::size_t grain = widest < 8 ? 1 : 3;
  for (lts::Arrow& arrow : arrows) {
    for (std::string& label : arrow.labels)
      label.assign(std::min((text_width(label) / grain + 1) * grain, longest), 'x');
  }
  std::ostringstream graph;
  lts::write_dot(graph, lts, arrows, "shape");
  return graph.str();
}

}  // namespace

std::size_t Page::automaton(const lts::Lts& lts, const lts::Actions& actions, Role role) {
  constexpr std::size_t most_labels = 4, most_actions = 200;
  // The time that dot takes grows about with the square of the arrows.
  constexpr std::size_t most_layout_cost = 250'000;
  const std::size_t most_states = role == Role::Assumption ? 120 : 40, most_arrows = 2 * most_states;
  const bool hides_error = role != Role::Process;
  const auto [known, is_new] = automaton_numbers_.emplace(std::pair(&lts, role), automata_.size());
  if (!is_new) return known->second;
  std::vector<std::string> alphabet = labels_of(lts.alphabet(), actions);
  keep_first(alphabet, most_actions);
  Json& object = automata_.emplace_back(Json{{"states", lts.state_count()},
                                             {"actions", lts.alphabet().size()},
                                             {"alphabet", alphabet},
                                             {"hidesError", hides_error && lts.has_error()}});
  if (lts.end() != lts::no_state) object["end"] = lts.end();
  if (lts.state_count() > most_states) return known->second;
  std::vector<lts::Arrow> arrows = lts::arrows_of(lts, actions);
  std::erase_if(arrows, [&](const lts::Arrow& arrow) { return hides_error && arrow.target == lts::error_state; });
  if (arrows.size() > most_arrows) return known->second;
  Json& drawn = object["arrows"] = Json::array();
  for (lts::Arrow& arrow : arrows) {
    keep_first(arrow.labels, most_labels);
    drawn.push_back({arrow.source, static_cast<std::int32_t>(arrow.target), arrow.labels});
  }
  const std::size_t cost = (arrows.size() + 10) * (arrows.size() + 10);
  const std::string shape = graph_shape(lts, std::move(arrows));
  if (layout_cost_ + cost <= most_layout_cost && shape_numbers_.emplace(shape, shape_numbers_.size()).second) {
    shapes_ += shape;
    layout_cost_ += cost;
  }
  if (const auto found = shape_numbers_.find(shape); found != shape_numbers_.end()) object["layout"] = found->second;
  return known->second;
}

std::string Page::layouts() const {
  constexpr std::chrono::seconds patience(20);
  std::string plain;
  try {
    const auto stop = lts::run_until_stopped([&] {
      if (!shapes_.empty())
        plain = run_dot(shapes_, "plain", {.deadline = std::chrono::steady_clock::now() + patience});
    });
    if (stop) throw lts::InputError("Graphviz's dot was stopped: " + *stop);
  } catch (const lts::InputError& error) {
    print_note(lts::Diagnostic{error.diagnostics().front().message + "; the page has no drawings"}.render("warning"));
  }
  return plain;
}

void Page::write(const std::string& path) const {
  // A script element ends at "</script", whatever quotes stand round it.
  const auto embedded = [](const Json& value) { return boost::replace_all_copy(one_line(value), "<", "\\u003c"); };
  const std::string data = fmt::format(R"({{"format":1,"title":{},"sections":{},"automata":{},"layouts":{}}})",
                                       embedded(title_), embedded(sections_), embedded(automata_), embedded(layouts()));
  replace_file(path, [&](std::ostream& out) {
    out << fmt::format(fmt::runtime(page_markup), fmt::arg("style", page_style), fmt::arg("data", data),
                       fmt::arg("script", page_script));
  });
}

}  // namespace proviso::cli
