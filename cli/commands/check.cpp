#include <algorithm>
#include <chrono>

#include "cli/commands/commands.hpp"
#include "cli/learning_options.hpp"
#include "cli/model_options.hpp"
#include "cli/report/json.hpp"
#include "cli/report/text.hpp"
#include "cli/run_options.hpp"
#include "cli/solver_options.hpp"

namespace proviso::cli {
namespace {

using agreason::EngineChoice;
using lts::CheckKind;

constexpr std::array check_kinds{CheckKind::Safety, CheckKind::Deadlock, CheckKind::Progress, CheckKind::Assert};

struct CheckCommand {
  ModelOptions model_options;
  LearningOptions learning;
  SolverOptions solver_options;
  RunOptions run_options;
  std::vector<std::string> only;
  std::string engine = "auto", queries = "full", assumption_file, proof_file, reuse_file;
  bool no_fair_choice = false;

  [[nodiscard]] EngineChoice chosen_engine() const {
    const bool needs_learning =
        !learning.split.empty() || !assumption_file.empty() || !proof_file.empty() || !reuse_file.empty();
    if (engine == "explicit" && needs_learning) {
      throw lts::InputError(
          "--split, --assumption, --proof and --reuse need the compositional engine, not --engine explicit");
    }
    if (!proof_file.empty() && !only.empty() && std::ranges::find(only, "safety") == only.end()) {
      throw lts::InputError("--proof covers the safety checks, which --only leaves out");
    }
    if (engine == "explicit") return EngineChoice::Explicit;
    if (engine == "smt") return EngineChoice::Symbolic;
    return engine == "ag" || needs_learning ? EngineChoice::Compositional : EngineChoice::Auto;
  }

  [[nodiscard]] agreason::VerifyOptions verify_options(const lts::Network& network,
                                                       const lts::LoadOptions& load_options,
                                                       lts::Budget& budget) const {
    agreason::VerifyOptions options = learning.for_network(network);
    options.engine = chosen_engine();
    if (no_fair_choice) options.choice = lts::Choice::Free;
    for (const CheckKind kind : check_kinds) {
      if (std::ranges::find(only, to_string(kind)) != only.end()) options.only.insert(kind);
    }
    for (const auto& [name, inference] : query_modes) {
      if (queries == name) options.techniques.inference = inference;
    }
    if (!assumption_file.empty()) {
      options.guidance.assumption =
          share(load_assumption(lts::read_source(assumption_file), network, load_options, budget));
    }
    if (!reuse_file.empty()) {
      options.guidance.old_proofs = agreason::read_proofs(*lts::read_source(reuse_file), network, budget).proofs;
    }
    return options;
  }

  [[nodiscard]] bool needs_enumeration() const {
    return engine == "explicit" || std::ranges::find(only, "progress") != only.end();
  }

  void save_proof(const lts::Result& result, const lts::Network& network) const {
    const auto lacks_proof = [](const lts::Check& check) {
      return check.kind == CheckKind::Safety && check.verdict != lts::Verdict::Holds;
    };
    if (std::ranges::any_of(result.checks, lacks_proof)) {
      return print_note(proof_file + " was not written, since not every safety check holds\n");
    }
    replace_file(proof_file, [&](std::ostream& out) { agreason::write_proofs(out, network, result.checks); });
  }

  [[nodiscard]] Exit run() {
    const auto start = std::chrono::steady_clock::now();
    lts::Budget budget(run_options.start());
    solver::Queries& solver = solver_options.start(budget.limits());
    lts::Model model{{.name = model_options.target}};
    agreason::VerifyOptions options;
    const auto stop = lts::run_until_stopped([&] {
      const lts::LoadOptions load_options = model_options.read();
      model = load(needs_enumeration() ? load_options : solver_options.with_lowering(load_options), budget,
                   run_options.quiet);
      options = verify_options(model.network, load_options, budget);
      options.queries = &solver;
    });
    TextReport report(model.network, run_options.quiet);
    if (!run_options.json) {
      if (!stop) report.begin();
      options.on_settled = [&](const lts::Check& check) { report.add(check); };
    }
    lts::Result result;
    if (stop) {
      result.checks.push_back({.kind = CheckKind::Safety,
                               .name = model_options.files.front(),
                               .engine = "none",
                               .reason = *stop + " while compiling"});
      if (options.on_settled) options.on_settled(result.checks.front());
    } else {
      result = agreason::verify(model, options, budget.limits());
    }
    if (result.checks.empty()) throw lts::InputError("the model declares nothing that --only asks for");
    result.statistics.states += budget.states();
    if (!proof_file.empty()) save_proof(result, model.network);
    if (run_options.json) {
      print_result_json(result, model.network);
    } else {
      report.end(result, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return std::array{Exit::Done, Exit::Violated, Exit::NoVerdict}[static_cast<std::size_t>(result.verdict())];
  }
};

}  // namespace

Command check_command() {
  const auto self = std::make_shared<CheckCommand>();
  Command command{"check", "Verify safety, freedom from deadlock, and what the model declares",
                  "proviso check models/input_output.lts --engine ag", self->model_options.table(),
                  [self] { return self->run(); }};
  command.add({
      {"--only",
       "KIND",
       "Run only checks of this kind; may be repeated",
       &self->only,
       {"safety", "deadlock", "progress", "assert"}},
      {"--engine",
       "ENGINE",
       "ag learns assumptions, explicit visits every state, auto (default) races them; smt asks Z3",
       &self->engine,
       {"auto", "ag", "explicit", "smt"}},
      {"--no-fair-choice", "", "Assertions must hold on every run, not only under fair choice", &self->no_fair_choice},
      {"--proof", "FILE", "Write a proof of the safety checks, for recheck", &self->proof_file},
      {"--reuse", "FILE", "Start from the proof of an earlier version of the model", &self->reuse_file},
      {"--assumption", "FILE", "Check this assumption against both premises, and learn none", &self->assumption_file},
      {"--queries",
       "MODE",
       "Which membership queries to skip (default: full)",
       &self->queries,
       {"none", "prefix", "full"}},
  });
  command.add(self->learning.table());
  command.add(self->solver_options.table());
  command.add(self->run_options.table());
  return command;
}

}  // namespace proviso::cli
