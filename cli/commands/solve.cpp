#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/commands/z3_support.hpp"
#include "cli/output.hpp"
#include "cli/report/terminal.hpp"
#include "solver/policy/policy_file.hpp"
#include "solver/script/script.hpp"

namespace proviso::cli {
namespace {

struct SolveOptions {
  std::vector<std::string> files;
  bool plain = false;
  std::string policy_file;
  std::string strategy;
  std::string random_seed;
  bool verbose = false;
  RunOptions run;
};

solver::Policy chosen_policy(const SolveOptions& options) {
  const std::array given{options.plain, !options.policy_file.empty(), !options.strategy.empty(),
                         !options.random_seed.empty()};
  if (std::ranges::count(given, true) > 1) {
    throw lts::InputError("give only one of --plain, --policy, --strategy and --random");
  }
  if (options.plain) return solver::Policy::plain();
  if (!options.policy_file.empty()) return solver::parse_policy(*lts::read_source(options.policy_file));
  if (!options.strategy.empty()) {
    std::vector<std::string> actions;
    for (const auto name : std::views::split(options.strategy, ',')) actions.emplace_back(name.begin(), name.end());
    return solver::Policy::fixed(actions);
  }
  if (options.random_seed.empty()) return solver::Policy::builtin();
  const std::optional<std::uint64_t> seed = whole_number(options.random_seed);
  if (!seed) throw lts::InputError("--random needs a whole number as its seed");
  return solver::Policy::random(solver::Preset::standard(), *seed);
}

Json check_sat_json(const std::string& file, const solver::CheckSatResult& result) {
  Json entry{{"file", file}, {"answer", name_of(result.answer)}, {"seconds", result.seconds}};
  entry["cpu_seconds"] = result.cpu_seconds;
  entry["model_check_seconds"] = result.model_check_seconds;
  entry["actions"] = result.actions;
  if (result.answer == solver::Answer::Unknown) entry["reason"] = result.reason;
  return entry;
}

Exit solve_files(const SolveOptions& options) {
  const solver::Policy policy = chosen_policy(options);
  silence_z3();
  Json results = Json::array();
  Exit status = Exit::Done;
  for (const std::string& file : options.files) {
    const auto source = lts::read_source(file);
    const lts::Limits limits = options.run.start();
    const auto record = [&](const solver::CheckSatResult& result) {
      results.push_back(check_sat_json(file, result));
      if (options.verbose) {
        print_note(fmt::format("{}: {} in {:.4f} s\n", file, fmt::join(result.actions, ", "), result.seconds));
      }
      if (result.answer != solver::Answer::Unknown) return;
      status = Exit::NoVerdict;
      if (!options.run.quiet && !options.run.json) print_note(fmt::format("{}: {}\n", file, result.reason));
    };
    const auto respond = [&](std::string_view response) {
      if (!options.run.json) print(response);
    };
    if (options.files.size() > 1) respond(fmt::format("; {}\n", Terminal().paint(Ink::Plain, file)));
    if (const auto stop =
            lts::run_until_stopped([&] { solver::run_script(*source, policy, limits, {respond, record}); })) {
      record({.reason = *stop});
      respond("unknown\n");
    }
    if (*limits.interrupt) {
      status = Exit::NoVerdict;
      break;
    }
  }
  if (options.run.json) print_json({{"format", 1}, {"results", results}});
  return status;
}

}  // namespace

Command solve_command() {
  const auto options = std::make_shared<SolveOptions>();
  Command command{
      .name = "solve",
      .summary = "Run SMT-LIB scripts with Z3 under the learned tactic policy",
      .example = "proviso solve --timeout 10 query.smt2",
      .options =
          {
              {"files", "FILE.smt2", "The scripts; - reads standard input", &options->files},
              {"--plain", "", "Use Z3's default solver alone", &options->plain},
              {"--policy", "FILE", "Use a policy that `proviso train` wrote", &options->policy_file},
              {"--strategy", "A,B,...", "Try these actions in order, such as substitute,smt/8", &options->strategy},
              {"--random", "SEED", "Pick actions at random", &options->random_seed},
              {"-v,--verbose", "", "Show the actions and the time of each check-sat", &options->verbose},
          },
      .run = [options] { return solve_files(*options); },
  };
  command.add(z3_run_options(options->run, "Answer unknown after this long on one file, and exit 3"));
  return command;
}

}  // namespace proviso::cli
