#ifdef PROVISO_CLANG
#include "program/paths/paths.hpp"

#include <algorithm>
#include <ostream>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/c_options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/z3_support.hpp"
#include "cli/graphviz.hpp"
#include "cli/report/paths/paths_report.hpp"
#include "cli/solver_options.hpp"

namespace proviso::cli {
namespace {

struct PathsOptions {
  std::vector<std::string> files;
  std::string function, graph_file, page_file;
  std::uint64_t unroll = program::PathOptions().unroll, most_paths = program::PathOptions().most_paths;
  bool initial = false;
  COptions c;
  SolverOptions solver;
  RunOptions run;
};

/// `main`, or else the only function of the files that no other calls.
std::string default_function(const program::Sources& sources) {
  if (std::ranges::contains(sources.functions(), "main", &program::Function::name)) return "main";
  std::vector<std::string> roots = sources.roots();
  if (roots.size() == 1) return roots.front();
  roots.resize(std::min<std::size_t>(roots.size(), 20));
  throw lts::InputError(roots.empty()
                            ? "no function stands out; name one with --function"
                            : fmt::format("name a function with --function, such as {}", fmt::join(roots, ", ")));
}

void warn_of_unused_ranges(const program::Program& program, const std::map<std::string, program::Range>& ranges) {
  for (const auto& [name, range] : ranges) {
    const auto names_it = [&, &stated = name](const std::string& text) { return text.contains(stated + " in "); };
    if (std::ranges::none_of(program.assumptions, names_it)) {
      print_note(lts::Diagnostic{fmt::format("--range {}: the function has no such input", name)}.render("warning"));
    }
  }
}

Exit list_paths(PathsOptions& options) {
  constexpr std::uint64_t most_rounds = 1000, most_svg_arrows = 1000;
  if (options.unroll > most_rounds) throw lts::InputError(fmt::format("--unroll is at most {}", most_rounds));
  const bool is_svg = boost::iends_with(options.graph_file, ".svg");
  if (!options.graph_file.empty() && !is_svg && !boost::iends_with(options.graph_file, ".dot") &&
      !boost::iends_with(options.graph_file, ".gv")) {
    throw lts::InputError("the name of the graph's file must end in .dot or .svg", options.graph_file);
  }
  const lts::Limits limits = options.run.start();
  solver::Queries& queries = options.solver.start(limits);
  program::PathOptions search{static_cast<std::uint32_t>(options.unroll), options.most_paths, options.initial,
                              options.c.ranges()};
  program::Program program;
  options.c.offering_starter([&] {
    const program::Sources sources(options.c.build(options.files, limits));
    const std::string function = options.function.empty() ? default_function(sources) : options.function;
    search.starts_from_initial_values |= function == "main";
    program = sources.link({.entries = {function}, .ranges = search.ranges, .is_open = true});
  });
  std::ranges::move(program::assumptions_of(program, search), std::back_inserter(program.assumptions));
  if (!options.run.quiet) {
    for (const lts::Diagnostic& warning : program.warnings) print_note(warning.render("warning"));
    warn_of_unused_ranges(program, search.ranges);
  }

  lts::Budget budget(limits);
  const program::PathReport report = program::find_paths(program, search, queries, budget);
  const PathsView view(program, report, search.unroll);
  options.run.json ? print_json(view.json()) : print(view.text(Terminal::of_stdout(), options.run.quiet));
  if (!options.page_file.empty()) view.write_page(options.page_file);
  if (is_svg && report.graph.arrows.size() > most_svg_arrows) {
    throw lts::InputError(fmt::format("SVG is drawn for at most {} arrows; write .dot", most_svg_arrows),
                          options.graph_file);
  }
  if (!options.graph_file.empty()) {
    replace_file(options.graph_file,
                 [&](std::ostream& out) { out << (is_svg ? run_dot(view.graph(), "svg", limits) : view.graph()); });
  }
  return view.is_decided() ? Exit::Done : Exit::NoVerdict;
}

}  // namespace

Command paths_command() {
  const auto options = std::make_shared<PathsOptions>();
  Command command{
      .name = "paths",
      .summary = "List the feasible and the infeasible paths of a C function",
      .example = "proviso paths models/c/magnitude.c --function magnitude",
      .options =
          {
              {"files", "FILE.c", "The C files", &options->files},
              {"-f,--function", "NAME", "The function (default: main, or the only one that no other calls)",
               &options->function},
              {"--unroll", "N", "How often a path may go round a loop (default: 4)", &options->unroll},
              {"--max-paths", "N", "Stop after listing this many (default: 1000)", &options->most_paths},
              {"--initial", "", "Start globals at their initial values, as for main, not as inputs", &options->initial},
              {"-o,--output", "OUT", "Draw the graph of the decisions, as .dot or .svg", &options->graph_file},
              {"--html", "OUT", "Write a page that shows each path in the source", &options->page_file},
          },
      .run = [options] { return list_paths(*options); },
  };
  command.add(options->c.table());
  command.add(options->solver.query_table());
  command.add(z3_run_options(options->run, "Stop after this long, print what is known, and exit 3"));
  return command;
}

}  // namespace proviso::cli
#endif
