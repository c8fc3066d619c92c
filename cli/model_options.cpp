#include "cli/model_options.hpp"

#include "cli/output.hpp"
#include "lts/fsp/label_maps.hpp"

namespace proviso::cli {

std::vector<Option> ModelOptions::table() {
  return {
      {"FILE", "", "FSP or .aut files, which run in parallel; - is standard input", &files},
      {"--target", "NAME", "The process or composite to use (default: the last composite, or all processes)", &target},
      {"-D,--define", "NAME=VALUE", "Override a const", &constants},
      {"--property", "FILE", "Add a file's traces as a safety property", &properties},
      {"--aut-i",
       "MEANING",
       "The label i of .aut files: silent as in CADP, or visible as in mCRL2",
       &label_i,
       {"silent", "visible"}},
  };
}

lts::LoadOptions ModelOptions::read() const {
  lts::LoadOptions options{.target = target};
  for (const std::string& constant : constants) {
    const std::size_t equals = constant.find('=');
    if (equals == std::string::npos) throw lts::InputError("-D " + constant + ": expected NAME=VALUE");
    options.constants[constant.substr(0, equals)] = constant.substr(equals + 1);
  }
  if (!label_i.empty()) options.label_i = label_i == "silent" ? lts::LabelI::Silent : lts::LabelI::Visible;
  for (const std::string& file : files) options.files.push_back(lts::read_source(file));
  for (const std::string& file : properties) options.properties.push_back(lts::read_source(file));
  return options;
}

lts::Model load(const lts::LoadOptions& options, lts::Budget& budget, bool quiet) {
  lts::Model model = lts::load_model(options, budget);
  for (const lts::Diagnostic& warning : model.warnings) {
    if (!quiet) print_note(warning.render("warning"));
  }
  return model;
}

lts::Alphabet actions_under(const lts::Network& network, const std::vector<std::string>& labels) {
  const lts::Alphabet all = network.all_actions();
  for (const std::string& label : labels) {
    if (lts::fsp::matching(all, {label}, *network.actions).empty())
      throw lts::InputError(no_such_action(network, label));
  }
  return lts::fsp::matching(all, labels, *network.actions);
}

std::string no_such_action(const lts::Network& network, const std::string& label) {
  std::vector<std::string> names;
  for (const lts::ActionId action : network.all_actions()) names.push_back(network.actions->name(action));
  return network.name + " has no action '" + label + "'" + lts::did_you_mean(label, names);
}

}  // namespace proviso::cli
