#include "cli/lts_output.hpp"

#include <array>
#include <sstream>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "cli/graphviz.hpp"
#include "cli/model_options.hpp"
#include "cli/output.hpp"
#include "lts/formats/aut.hpp"
#include "lts/formats/dot.hpp"
#include "lts/formats/fsp_writer.hpp"
#include "lts/formats/promela.hpp"

namespace proviso::cli {
namespace {

std::string svg_of(const lts::Lts& lts, const lts::Actions& actions, const std::string& name, lts::Budget& budget) {
  constexpr std::size_t most_arrows = 1000;  // Beyond this the layout takes minutes, and nobody can read it.
  const std::vector<lts::Arrow> arrows = lts::arrows_of(lts, actions);
  if (arrows.size() > most_arrows) {
    throw lts::InputError(fmt::format("{} has {}, and SVG is drawn for at most {}; hide and --minimise, or write .dot",
                                      name, counted(arrows.size(), "arrow"), grouped(most_arrows)));
  }
  std::ostringstream graph;
  lts::write_dot(graph, lts, arrows, name);
  return run_dot(graph.str(), "svg", budget.limits());
}

}  // namespace

LtsFormat require_lts_format(const std::string& path) {
  using enum LtsFormat;
  constexpr std::array<std::pair<const char*, LtsFormat>, 7> endings{
      {{".aut", Aut}, {".lts", Fsp}, {".fsp", Fsp}, {".dot", Dot}, {".gv", Dot}, {".svg", Svg}, {".pml", Promela}}};
  for (const auto& [ending, format] : endings) {
    if (boost::iends_with(path, ending)) return format;
  }
  throw lts::InputError("the name of an output file must end in .aut, .lts, .dot, .svg or .pml", path);
}

void write_lts(const std::string& path, const lts::Lts& lts, const lts::Network& network, const std::string& name,
               lts::Budget& budget) {
  const lts::Actions& actions = *network.actions;
  replace_file(path, [&](std::ostream& out) {
    switch (require_lts_format(path)) {
      case LtsFormat::Aut:
        lts::write_aut(out, lts, actions);
        break;
      case LtsFormat::Fsp:
        out << lts::to_fsp(lts, actions, name);
        break;
      case LtsFormat::Dot:
        lts::write_dot(out, lts, lts::arrows_of(lts, actions), name);
        break;
      case LtsFormat::Svg:
        out << svg_of(lts, actions, name, budget);
        break;
      case LtsFormat::Promela:
        lts::write_promela(out, {name, network.actions, {{name, lts::share(lts)}}}, {}, budget);
        break;
    }
  });
}

std::size_t write_network(const std::string& path, const lts::Network& network,
                          const std::vector<std::string>& observed, lts::Budget& budget) {
  std::vector<lts::Observation> observations;
  observations.reserve(observed.size());
  for (const std::string& label : observed) observations.push_back({label, actions_under(network, {label})});
  std::size_t steps = 0;
  replace_file(path, [&](std::ostream& out) { steps = lts::write_promela(out, network, observations, budget); });
  return steps;
}

}  // namespace proviso::cli
