#include <numeric>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "agreason/compositional.hpp"
#include "agreason/weakest.hpp"
#include "cli/commands/commands.hpp"
#include "cli/lts_output.hpp"
#include "cli/model_options.hpp"
#include "cli/output.hpp"
#include "cli/run_options.hpp"
#include "lts/formats/fsp_writer.hpp"
#include "lts/search/compose.hpp"

namespace proviso::cli {
namespace {

struct AssumeCommand {
  ModelOptions model_options;
  RunOptions run_options;
  std::string components, output;
  std::vector<std::string> interface;

  [[nodiscard]] std::optional<lts::Alphabet> chosen_interface(const lts::Network& network) const {
    if (interface.empty()) return std::nullopt;
    return actions_under(network, interface);
  }

  [[nodiscard]] Exit run() const {
    if (!output.empty()) require_lts_format(output);
    lts::Budget budget(run_options.start());
    lts::LoadOptions options = model_options.read();
    options.visibility_matters = true;
    lts::Network network = load(options, budget, run_options.quiet).network;
    if (network.safety_checks().empty()) {
      throw lts::InputError(network.name + " has no property and cannot enter ERROR, so it needs no assumption");
    }
    if (network.priority) lts::make_nestable(network, budget);
    std::vector<lts::ComponentId> chosen(network.components.size());
    std::ranges::iota(chosen, 0);
    if (!components.empty()) chosen = agreason::components_named(network, components);
    const auto assumption = agreason::weakest_assumption(network, chosen, chosen_interface(network), budget);
    if (assumption && !output.empty()) write_lts(output, *assumption, network, "ASSUMPTION", budget);
    if (run_options.json) {
      Json object{{"format", 1}, {"target", network.name}, {"exists", assumption.has_value()}};
      if (assumption) {
        object.update({{"states", assumption->state_count()},
                       {"transitions", assumption->edge_count()},
                       {"actions", assumption->alphabet().size()},
                       {"fsp", lts::to_fsp(*assumption, *network.actions, "ASSUMPTION")}});
      }
      print_json(object);
    } else if (!assumption) {
      print("no assumption helps: ERROR can be reached without any action of the interface\n");
    } else {
      print(fmt::format("// The weakest assumption: {}, {}\n", counted(assumption->state_count(), "state"),
                        counted(assumption->alphabet().size(), "action")));
      if (output.empty()) print(lts::to_fsp(*assumption, *network.actions, "ASSUMPTION"));
    }
    return assumption ? Exit::Done : Exit::Violated;
  }
};

}  // namespace

Command assume_command() {
  const auto self = std::make_shared<AssumeCommand>();
  Command command{"assume", "The weakest assumption under which components keep a property",
                  "proviso assume models/input_output.lts --component INPUT", self->model_options.table(),
                  [self] { return self->run(); }};
  command.add({
      {"--component,--split", "NAMES",
       "The components, separated by commas; the rest is their environment (default: all)", &self->components},
      {"--interface", "LABEL", "An action, or a prefix of actions, that the assumption speaks of; may be repeated",
       &self->interface},
      {"-o,--output", "OUT", "Write it, in the format that the name ends in, as compose does", &self->output},
  });
  command.add(self->run_options.table());
  return command;
}

}  // namespace proviso::cli
