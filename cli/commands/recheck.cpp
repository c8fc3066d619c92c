#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "agreason/verify.hpp"
#include "cli/commands/commands.hpp"
#include "cli/model_options.hpp"
#include "cli/output.hpp"
#include "cli/run_options.hpp"
#include "cli/solver_options.hpp"

namespace proviso::cli {
namespace {

struct RecheckCommand {
  std::string proof_file;
  ModelOptions model_options;
  SolverOptions solver_options;
  RunOptions run_options;

  [[nodiscard]] Exit run() {
    lts::Budget budget(run_options.start());
    solver::Queries& solver = solver_options.start(budget.limits());
    const auto proof_text = lts::read_source(proof_file);
    const lts::Network network =
        load(solver_options.with_lowering(model_options.read()), budget, run_options.quiet).network;
    const auto flaw = agreason::recheck(agreason::read_proofs(*proof_text, network, budget), network, budget, &solver);
    const std::size_t checks = network.safety_checks().size();
    if (run_options.json) {
      Json object{{"format", 1}, {"target", network.name}, {"valid", !flaw}, {"states", budget.states()}};
      if (flaw) object["reason"] = *flaw;
      print_json(object);
    } else if (flaw) {
      print(fmt::format("{} is no proof of {}: {}\n", proof_file, network.name, *flaw));
    } else {
      print(fmt::format("{} proves {} of {} ({} searched)\n", proof_file, counted(checks, "safety check"), network.name,
                        counted(budget.states(), "state")));
    }
    return flaw ? Exit::Violated : Exit::Done;
  }
};

}  // namespace

Command recheck_command() {
  const auto self = std::make_shared<RecheckCommand>();
  Command command{"recheck",
                  "Check a proof by plain search, without learning",
                  "proviso recheck pipeline.proof models/pipeline.lts -D N=1000",
                  {{"PROOF", "", "What check --proof wrote", &self->proof_file}},
                  [self] { return self->run(); }};
  command.add_tables(self->model_options, self->solver_options, self->run_options);
  return command;
}

}  // namespace proviso::cli
