#include "lts/search/compose.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/commands/commands.hpp"
#include "cli/lts_output.hpp"
#include "cli/model_options.hpp"
#include "cli/output.hpp"
#include "cli/run_options.hpp"
#include "lts/reduce/bisimulation.hpp"

namespace proviso::cli {
namespace {

struct ComposeCommand {
  ModelOptions model_options;
  RunOptions run_options;
  bool minimise = false;
  std::string output;
  std::vector<std::string> observed;

  /// Promela holds the components, not their product, so it can be written for a network of any size.
  [[nodiscard]] bool writes_network() const {
    return !output.empty() && require_lts_format(output) == LtsFormat::Promela && !minimise;
  }

  void build(const lts::Network& network, lts::Budget& budget, lts::Progress& size) const {
    if (!minimise && (output.empty() || writes_network())) return lts::measure(network, budget, size);
    lts::Lts lts = lts::compose(network, budget);
    size = {lts.state_count(), lts.edge_count()};
    if (minimise) lts = lts::minimise(lts, budget);
    size = {lts.state_count(), lts.edge_count()};
    if (!output.empty()) write_lts(output, lts, network, network.name, budget);
  }

  [[nodiscard]] Exit run() const {
    if (!writes_network() && !observed.empty()) throw lts::InputError("--observe needs -o FILE.pml without --minimise");
    lts::Budget budget(run_options.start());
    std::string name = model_options.files.front();
    std::size_t actions = 0;
    lts::Progress size;
    std::string exported;
    const auto stop = lts::run_until_stopped([&] {
      lts::LoadOptions options = model_options.read();
      options.visibility_matters = minimise;
      const lts::Network network = load(options, budget, run_options.quiet).network;
      name = network.name;
      actions = network.visible_actions().size();
      if (writes_network()) {
        exported = counted(network.components.size(), "component") + ", " +
                   counted(write_network(output, network, observed, budget), "synchronisation");
      }
      if (exported.empty() || run_options.json) build(network, budget, size);
    });
    if (size.states == 0) size.states = budget.states();
    if (run_options.json) {
      Json object{{"format", 1},
                  {"target", name},
                  {"states", size.states},
                  {"transitions", size.transitions},
                  {"actions", actions}};
      if (stop) object["stopped"] = *stop;
      print_json(object);
    } else if (!exported.empty()) {
      print(fmt::format("{}: {}, {}\n", name, exported, counted(actions, "action")));
    } else {
      // A search that is stopped while it builds the LTS tells only its states.
      const std::string transitions =
          stop && size.transitions == 0 ? "" : counted(size.transitions, "transition") + ", ";
      print(fmt::format("{}: {}, {}{}{}\n", name, counted(size.states, "state"), transitions,
                        counted(actions, "action"), stop ? " so far (" + *stop + ")" : ""));
    }
    if (stop && !output.empty() && exported.empty()) print_note(output + " was not written\n");
    return stop ? Exit::NoVerdict : Exit::Done;
  }
};

}  // namespace

Command compose_command() {
  const auto self = std::make_shared<ComposeCommand>();
  Command command{"compose", "Build the LTS of a target, and count or write it",
                  "proviso compose models/pipeline.lts -D N=6 --minimise -o pipeline.aut", self->model_options.table(),
                  [self] { return self->run(); }};
  command.add({
      {"--minimise,--minimize", "", "Reduce it modulo weak bisimulation", &self->minimise},
      {"-o,--output", "OUT", "Write it, in the format that the name ends in: .aut, .lts, .dot, .svg or .pml",
       &self->output},
      {"--observe", "LABEL", "In Promela, set the bit did_LABEL after these actions; may be repeated", &self->observed},
  });
  command.add(self->run_options.table());
  return command;
}

}  // namespace proviso::cli
