#include <algorithm>
#include <chrono>

#include "cli/commands/commands.hpp"
#include "cli/learning_options.hpp"
#include "cli/model_options.hpp"
#include "cli/report/html/check_page.hpp"
#include "cli/report/json.hpp"
#include "cli/report/sarif.hpp"
#include "cli/report/text.hpp"
#include "cli/run_options.hpp"
#include "cli/solver_options.hpp"
#include "cli/target_list.hpp"
#include "cli/watch.hpp"
#include "lts/targets.hpp"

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
  std::string html_file, sarif_file;
  bool no_fair_choice = false, all = false, list = false, watches = false;
  /// While watching, it stands in for Ctrl-C.
  const std::atomic<bool>* is_stale = nullptr;

  [[nodiscard]] EngineChoice chosen_engine() const {
    const bool needs_learning =
        !learning.split.empty() || !assumption_file.empty() || !proof_file.empty() || !reuse_file.empty();
    if (engine == "explicit" && needs_learning) {
      throw lts::InputError(
          "--split, --assumption, --proof and --reuse need the compositional engine, not --engine explicit");
    }
    if (!proof_file.empty() && !only.empty() && !std::ranges::contains(only, "safety")) {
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
      if (std::ranges::contains(only, to_string(kind))) options.only.insert(kind);
    }
    for (const auto& [name, inference] : query_modes) {
      if (queries == name) options.techniques.inference = inference;
    }
    if (!assumption_file.empty()) {
      options.guidance.assumption =
          share(load_assumption(lts::read_source(assumption_file), network, load_options, budget));
    }
    if (!reuse_file.empty() && network.has_guarded()) {
      if (!run_options.quiet)
        print_note(reuse_file + " is not used, since the model has processes with large ranges\n");
    } else if (!reuse_file.empty()) {
      options.guidance.old_proofs = agreason::read_proofs(*lts::read_source(reuse_file), network, budget).proofs;
    }
    return options;
  }

  [[nodiscard]] bool needs_enumeration() const {
    // A proof must be about the components that recheck will see.
    return engine == "explicit" || (proof_file.empty() && std::ranges::contains(only, "progress"));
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

  /// Each target has the whole of --timeout, so that a hard one costs no other its verdict.
  void check_target(const std::function<lts::LoadOptions()>& read, Findings& findings) {
    const auto start = std::chrono::steady_clock::now();
    lts::Limits limits = run_options.start();
    if (is_stale != nullptr) limits.interrupt = is_stale;
    lts::Budget budget(std::move(limits));
    solver::Queries& solver = solver_options.start(budget.limits());
    lts::Model model{{.name = findings.network.name}};
    agreason::VerifyOptions options;
    const auto stop = lts::run_until_stopped([&] {
      const lts::LoadOptions load_options = read();
      model = load(needs_enumeration() ? load_options : solver_options.with_lowering(load_options), budget,
                   run_options.quiet);
      options = verify_options(model.network, load_options, budget);
      options.queries = &solver;
      if (sarif_file.empty() || findings.origin.source) return;
      for (const lts::Target& target : lts::targets_of(load_options.files.front())) {
        if (target.name == model.network.name) findings.origin = target.origin;
      }
    });
    TextReport report(model.network, run_options.quiet);
    if (!run_options.json) {
      if (!stop) report.begin();
      options.on_settled = [&](const lts::Check& check) { report.add(check); };
    }
    lts::Result& result = findings.result;
    if (stop) {
      result.checks.push_back(
          {.kind = CheckKind::Safety, .name = findings.file, .engine = "none", .reason = *stop + " while compiling"});
      if (options.on_settled) options.on_settled(result.checks.front());
    } else {
      result = agreason::verify(model, options, budget.limits());
    }
    if (result.checks.empty()) throw lts::InputError("the model declares nothing that --only asks for");
    result.statistics.states += budget.states();
    if (!proof_file.empty()) save_proof(result, model.network);
    findings.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (!run_options.json) report.end(result, findings.seconds);
    findings.network = std::move(model.network);
  }

  /// Bad input in one target or file leaves the others to be checked, and still reaches the SARIF file.
  static void attempt(Findings& findings, const std::function<void()>& job) {
    try {
      job();
    } catch (const lts::InputError& error) {
      print_note(error.what());
      findings.errors = error.diagnostics();
      findings.result = {
          {{.kind = CheckKind::Safety, .name = findings.network.name, .engine = "none", .reason = "bad input"}}};
    }
  }

  void check_file(const std::string& file, std::vector<Findings>& checked) {
    ModelOptions alone = model_options;
    alone.files = {file};
    Findings whole{.file = file};
    attempt(whole, [&] {
      const lts::LoadOptions options = alone.read();
      std::vector<lts::Target> targets = lts::targets_of(options.files.front());
      // Alone, a property's actions are all free, so it could only fail.
      std::erase_if(targets, [](const lts::Target& target) { return target.kind == lts::Target::Kind::Property; });
      if (targets.empty()) throw lts::InputError("the file defines only a property", file);
      for (const lts::Target& target : targets) {
        Findings& findings = checked.emplace_back(Findings{.network = {target.name}, .file = file});
        findings.origin = target.origin;
        attempt(findings, [&] { check_target([&] { return narrowed_to(options, target); }, findings); });
        if (!run_options.json && !run_options.quiet) print("\n");
      }
    });
    if (!whole.errors.empty()) checked.push_back(std::move(whole));
  }

  [[nodiscard]] Exit check_once() {
    std::vector<Findings> checked;
    if (all) {
      for (const std::string& file : model_options.files) check_file(file, checked);
    } else {
      checked.push_back({.network = {model_options.target}, .file = model_options.files.front()});
      attempt(checked.front(), [&] { check_target([&] { return model_options.read(); }, checked.front()); });
    }
    const bool is_bad = std::ranges::any_of(checked, [](const Findings& findings) { return !findings.errors.empty(); });
    if (all) {
      (run_options.json ? print_results_json : print_summary)(checked);
    } else if (run_options.json && !is_bad) {
      print_result_json(checked.front().result, checked.front().network);
    }
    if (!sarif_file.empty()) write_sarif(sarif_file, checked);
    // A watched page must not go on showing the verdict of a model that is gone.
    if (!html_file.empty() && (!is_bad || all || watches)) write_check_page(html_file, checked);
    if (is_bad) return Exit::BadInput;
    return exit_for(verdict_of(checked));
  }

  [[nodiscard]] Exit run() {
    if (all && !(model_options.target + learning.split + assumption_file + proof_file + reuse_file).empty()) {
      throw lts::InputError("--target, --split, --assumption, --proof and --reuse are for one target, not for --all");
    }
    if (list) {
      if (all || watches || !html_file.empty() || !sarif_file.empty()) {
        throw lts::InputError("--list checks nothing, so it takes no --all, --watch, --html or --sarif");
      }
      lts::Budget budget(run_options.start());
      static_cast<void>(solver_options.start(budget.limits()));
      return list_targets(solver_options.with_lowering(model_options.read()), run_options.json, budget);
    }
    if (!watches) return check_once();
    std::vector<std::string> files = model_options.files;
    files.append_range(model_options.properties);
    if (!assumption_file.empty()) files.push_back(assumption_file);
    return watch(files, *run_options.start().interrupt, [&](const std::atomic<bool>& flag) {
      is_stale = &flag;
      return check_once();
    });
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
      {"--all", "", "Check every process and composite of each file, one by one", &self->all},
      {"--list", "", "Name the targets of each file with their sizes, and check nothing", &self->list},
      {"--watch", "", "Check again whenever a file is saved, until Ctrl-C", &self->watches},
      {"--html", "OUT", "Write a page with the verdicts, traces, proofs and processes", &self->html_file},
      {"--sarif", "OUT", "Write the findings as SARIF, for annotations in CI", &self->sarif_file},
      {"--proof", "OUT", "Write a proof of the safety checks, for recheck", &self->proof_file},
      {"--reuse", "FILE", "Start from the proof of an earlier version of the model", &self->reuse_file},
      {"--assumption", "FILE", "Check this assumption against both premises, and learn none", &self->assumption_file},
      {"--queries",
       "MODE",
       "Which membership queries to skip (default: full)",
       &self->queries,
       {"none", "prefix", "full"}},
  });
  command.add_tables(self->learning, self->solver_options, self->run_options);
  return command;
}

}  // namespace proviso::cli
