#include <algorithm>

#include "agreason/claims.hpp"
#include "cli/commands/commands.hpp"
#include "cli/model_options.hpp"
#include "cli/run_options.hpp"
#include "cli/simulate/console.hpp"
#include "cli/simulate/trace_file.hpp"
#include "lts/search/compose.hpp"
#include "lts/targets.hpp"

namespace proviso::cli {
namespace {

/// The component whose safety check a saved trace belongs to. Under a priority the target is checked as a whole.
std::optional<lts::ComponentId> checked_component(const SavedTrace& saved, const lts::Network& network) {
  if (saved.name.empty() || !(saved.kind.empty() || saved.kind == "safety") || network.priority) return std::nullopt;
  for (const lts::ComponentId id : network.safety_checks()) {
    if (network.components[id].name == saved.name) return id;
  }
  throw lts::InputError(network.name + " has no safety check '" + saved.name + "'", saved.file);
}

struct SimulateCommand {
  ModelOptions model_options;
  RunOptions run_options;
  std::vector<std::string> steps;
  std::string replay_file, check, save_file;
  std::uint64_t random_steps = 0, seed = 1;
  bool interactive = false;

  [[nodiscard]] lts::Network network_for(const SavedTrace& saved, lts::Budget& budget) const {
    lts::LoadOptions options = model_options.read();
    if (options.target.empty() && !saved.target.empty() && options.files.size() == 1) {
      if (std::ranges::contains(lts::targets_of(options.files.front()), saved.target, &lts::Target::name))
        options.target = saved.target;
    }
    lts::Model model = load(options, budget, run_options.quiet);
    for (const lts::Declaration& declaration : model.declarations) {
      const auto* assertion = std::get_if<lts::Assertion>(&declaration.claim);
      if (assertion == nullptr || saved.kind != "assert" || saved.name != declaration.name) continue;
      const lts::Alphabet free = lts::subtract(assertion->alphabet, model.network.all_actions());
      model.network = *agreason::with_free_actions(model.network, free);
    }
    return checked_component(saved, model.network) ? model.network : seal_scopes(model.network, budget);
  }

  [[nodiscard]] Exit run() const {
    if (interactive && run_options.json) throw lts::InputError("give either --interactive or --json");
    if (!check.empty() && replay_file.empty()) throw lts::InputError("--check chooses a trace of --replay");
    lts::Budget budget(run_options.start());
    const SavedTrace saved = replay_file.empty() ? SavedTrace() : read_trace(*lts::read_source(replay_file), check);
    lts::Network network;
    if (const auto stop = lts::run_until_stopped([&] { network = network_for(saved, budget); })) {
      throw lts::Stopped(*stop + " while compiling; simulate enumerates every range, so make large ones small with -D");
    }
    lts::Simulator simulator(network, checked_component(saved, network));
    Console console(simulator, seed, budget);
    if (!replay_file.empty()) replay(saved, simulator, budget);
    for (const std::string& step : steps) console.step(step);
    console.run_at_random(random_steps);
    if (!run_options.json) {
      const std::string menu = console.menu_text();
      const std::size_t taken = simulator.trace().size();
      if (!run_options.quiet)
        print("target " + network.name + ": " + counted(network.components.size(), "component") + "\n");
      print(console.trace_text(taken == saved.actions.size() ? saved.cycle_start : taken) + menu);
      if (interactive || (replay_file.empty() && steps.empty() && random_steps == 0)) console.converse();
    }
    const Console::Outcome outcome = console.outcome();
    if (!save_file.empty()) console.save(save_file);
    constexpr std::array outcomes{"running", "end", "deadlock", "error"};
    if (run_options.json) print_saved_form(simulator, outcomes[static_cast<std::size_t>(outcome)]);
    return outcome == Console::Outcome::Deadlock || outcome == Console::Outcome::Error ? Exit::Violated : Exit::Done;
  }
};

}  // namespace

Command simulate_command() {
  const auto self = std::make_shared<SimulateCommand>();
  Command command{"simulate", "Step through a model, run it at random, or replay a trace",
                  "proviso simulate models/philosophers.lts --random 20 --seed 7", self->model_options.table(),
                  [self] { return self->run(); }};
  command.add({
      {"--replay", "FILE", "First replay what --save or check --json wrote", &self->replay_file},
      {"--check", "NAME", "The name or kind of the check to replay (default: the first violated)", &self->check},
      {"--step", "ACTION", "Then take this step; may be repeated", &self->steps},
      {"--random", "N", "Then take up to N steps at random", &self->random_steps},
      {"--seed", "N", "The same seed gives the same run (default: 1)", &self->seed},
      {"-i,--interactive", "", "Then read commands, as it does when given none of the above", &self->interactive},
      {"--save", "OUT", "Write the run at the end", &self->save_file},
  });
  command.add(self->run_options.table());
  return command;
}

}  // namespace proviso::cli
