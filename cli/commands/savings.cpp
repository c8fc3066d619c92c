#include "agreason/savings.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/learning_options.hpp"
#include "cli/model_options.hpp"
#include "cli/output.hpp"
#include "cli/report/findings.hpp"
#include "cli/report/html/page.hpp"
#include "cli/run_options.hpp"
#include "cli/solver_options.hpp"

namespace proviso::cli {
namespace {

using agreason::LearningCost;
using Costs = std::array<LearningCost, query_modes.size()>;

Json json_of(const LearningCost& cost) {
  return {{"queries", cost.queries},
          {"teacher_queries", cost.teacher_queries},
          {"teacher_steps", cost.teacher_steps},
          {"conjectures", cost.conjectures},
          {"assumption_states", cost.assumption_states},
          {"assumption_actions", cost.assumption_actions},
          {"seconds", cost.seconds},
          {"solver_calls", cost.solver_calls}};
}

std::string csv_of(const Costs& costs) {
  std::string header = "mode", rows;
  for (std::size_t mode = 0; mode < costs.size(); ++mode) {
    rows += query_modes[mode].first;
    const Json cells = json_of(costs[mode]);
    for (const auto& cell : cells.items()) {
      if (mode == 0) header += "," + cell.key();
      rows += "," + cell.value().dump();
    }
    rows += '\n';
  }
  return header + "\n" + rows;
}

std::string table_of(const Costs& costs) {
  constexpr std::string_view layout = "{:<8}{:>14}{:>16}{:>18}{:>12}\n";
  const bool asks_solver = costs.front().solver_calls != 0;
  std::string text = fmt::format(layout, "mode", "queries", "to the teacher",
                                 asks_solver ? "solver calls" : "steps simulated", "seconds");
  for (std::size_t mode = 0; mode < costs.size(); ++mode) {
    const LearningCost& cost = costs[mode];
    text +=
        fmt::format(layout, query_modes[mode].first, grouped(cost.queries), grouped(cost.teacher_queries),
                    grouped(asks_solver ? cost.solver_calls : cost.teacher_steps), fmt::format("{:.6f}", cost.seconds));
  }
  return text;
}

Json charts_of(const Costs& costs) {
  Json charts = Json::array();
  const auto add = [&](const char* title, const auto& figure) {
    Json values = Json::array();
    for (const LearningCost& cost : costs) values.push_back(std::invoke(figure, cost));
    if (values.front() != 0 || charts.empty()) charts.push_back({{"title", title}, {"values", std::move(values)}});
  };
  add("Queries that reach the teacher", &LearningCost::teacher_queries);
  add("Steps simulated", &LearningCost::teacher_steps);
  add("Solver calls", &LearningCost::solver_calls);
  add("Milliseconds", [](const LearningCost& cost) { return 1000 * cost.seconds; });
  return charts;
}

void write_savings_page(const std::string& path, const std::string& target, lts::Verdict verdict,
                        const std::string& summary, const Costs& costs) {
  Json names = Json::array();
  for (const auto& mode : query_modes) names.push_back(mode.first);
  Page page("What the query filters save on " + target);
  page.add({{"view", "bars"},
            {"verdict", to_string(verdict)},
            {"notes", Json::array({summary})},
            {"names", std::move(names)},
            {"charts", charts_of(costs)}});
  page.write(path);
}

/// The best of a few runs, since a small lesson takes microseconds and the first run warms the caches.
Costs measure_modes(const std::vector<agreason::Lesson>& lessons, lts::Budget& budget) {
  constexpr int most_runs = 5;
  constexpr double long_enough = 0.05;
  Costs costs;
  for (int run = 0; run < most_runs; ++run) {
    for (std::size_t mode = 0; mode < costs.size(); ++mode) {
      if (costs[mode].seconds > long_enough) continue;
      const LearningCost cost = relearn(lessons, query_modes[mode].second, budget);
      if (run == 0 || cost.seconds < costs[mode].seconds) costs[mode] = cost;
    }
  }
  return costs;
}

std::string summary_of(lts::Verdict verdict, std::size_t cuts, const LearningCost& cost) {
  const std::string_view safety =
      verdict == lts::Verdict::Violated ? "safety violated (`proviso check` shows how)" : "safety holds";
  if (cuts == 0) return fmt::format("{}, which was found without learning, so there is nothing to compare", safety);
  return fmt::format("{}; {} learned in {}, the largest assumption has {} and {}", safety, counted(cuts, "cut"),
                     counted(cost.conjectures, "conjecture"), counted(cost.assumption_states, "state"),
                     counted(cost.assumption_actions, "action"));
}

struct SavingsCommand {
  ModelOptions model_options;
  LearningOptions learning;
  SolverOptions solver_options;
  RunOptions run_options;
  bool csv = false;
  std::string html_file;

  [[nodiscard]] Exit run() {
    if (csv && run_options.json) throw lts::InputError("give either --csv or --json");
    lts::Budget budget(run_options.start());
    solver::Queries& solver = solver_options.start(budget.limits());
    const lts::Model model = load(solver_options.with_lowering(model_options.read()), budget, run_options.quiet);
    if (model.network.safety_checks().empty()) {
      throw lts::InputError(model.network.name +
                            " has no property and cannot enter ERROR, so there is nothing to learn");
    }
    std::vector<agreason::Lesson> lessons;
    agreason::VerifyOptions options = learning.for_network(model.network);
    options.engine = agreason::EngineChoice::Compositional;
    options.queries = &solver;
    options.only = {lts::CheckKind::Safety};
    options.on_lesson = [&](agreason::Lesson lesson) { lessons.push_back(std::move(lesson)); };
    const lts::Result result = agreason::verify(model, options, budget.limits());
    for (const lts::Check& check : result.checks) {
      if (check.verdict == lts::Verdict::Unknown && result.verdict() == check.verdict) throw lts::Stopped(check.reason);
    }
    const Costs costs = measure_modes(lessons, budget);
    const std::string summary = summary_of(result.verdict(), lessons.size(), costs.front());
    if (run_options.json) {
      Json modes;
      for (std::size_t mode = 0; mode < costs.size(); ++mode) modes[query_modes[mode].first] = json_of(costs[mode]);
      print_json({{"format", 1},
                  {"target", model.network.name},
                  {"verdict", to_string(result.verdict())},
                  {"cuts", lessons.size()},
                  {"modes", modes}});
    } else if (csv) {
      print(csv_of(costs));
      // The table has no place to explain a status of 1, or rows of zeros.
      if (!run_options.quiet && (lessons.empty() || result.verdict() == lts::Verdict::Violated)) {
        print_note(fmt::format("{}: {}\n", model.network.name, summary));
      }
    } else {
      print(fmt::format("{}: {}\n{}", model.network.name, summary, lessons.empty() ? "" : table_of(costs)));
    }
    if (!html_file.empty()) write_savings_page(html_file, model.network.name, result.verdict(), summary, costs);
    return exit_for(result.verdict());
  }
};

}  // namespace

Command savings_command() {
  const auto self = std::make_shared<SavingsCommand>();
  Command command{"savings", "Learn the same assumptions under each query filter, and compare the costs",
                  "proviso savings models/relay.lts --csv", self->model_options.table(),
                  [self] { return self->run(); }};
  command.add({{"--csv", "", "Print the table as CSV", &self->csv},
               {"--html", "OUT", "Write a page with the costs as charts", &self->html_file}});
  command.add_tables(self->learning, self->solver_options, self->run_options);
  return command;
}

}  // namespace proviso::cli
