#include "lts/model.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "lts/formats/aut.hpp"
#include "lts/fsp/compiler.hpp"
#include "lts/fsp/families.hpp"
#include "lts/fsp/limits.hpp"
#include "lts/fsp/parser.hpp"
#include "lts/reduce/determinise.hpp"
#include "lts/search/compose.hpp"

namespace proviso::lts {
namespace {

class Loader {
 public:
  Loader(const LoadOptions& options, std::shared_ptr<Actions> actions, Budget& budget)
      : options_(options), budget_(budget), model_{{.actions = std::move(actions)}} {}

  Model load() {
    std::vector<Network> parts;
    std::vector<Diagnostic> errors;
    const auto read_each = [&](const auto& files, bool as_property) {
      for (const auto& file : files) {
        try {
          parts.push_back(as_property ? read_property(file) : read(file, options_.target));
        } catch (const InputError& error) {
          errors.insert(errors.end(), error.diagnostics().begin(), error.diagnostics().end());
        }
      }
    };
    read_each(options_.files, false);
    read_each(options_.properties, true);
    if (!errors.empty()) throw InputError(std::move(errors));
    refuse_unused_options();

    Network& network = model_.network;
    if (parts.size() == 1) network = std::move(parts.front());
    for (std::size_t i = 0; parts.size() > 1 && i < parts.size(); ++i) {
      make_nestable(parts[i], budget_);
      network.name += (i == 0 ? "" : " || ") + parts[i].name;
      network.append(std::move(parts[i]));
    }
    fsp::refuse_shared_families(network);
    const Buckets<ComponentId> participants = network.participants();
    if (unsettled_i_ &&
        (options_.visibility_matters || property_has_i_ || participants[*network.actions->find("i")].size() > 1)) {
      throw InputError({*unsettled_i_});
    }
    warn_of_free_property_actions(participants);
    return std::move(model_);
  }

  Network read(const std::shared_ptr<const Source>& file, const std::string& target) {
    return is_aut_file(*file) ? read_aut_file(file) : read_fsp_file(file, target);
  }

 private:
  void add_warnings(const std::vector<Diagnostic>& warnings) {
    model_.warnings.insert(model_.warnings.end(), warnings.begin(), warnings.end());
  }

  Network read_aut_file(const std::shared_ptr<const Source>& file) {
    Actions& actions = *model_.network.actions;
    AutFile aut = read_aut(*file, actions);
    add_warnings(aut.warnings);
    if (aut.first_i && options_.label_i == LabelI::Silent) {
      aut.lts = restrict_to(aut.lts, subtract(aut.lts.alphabet(), {actions.intern("i")}));
    } else if (aut.first_i && options_.label_i == LabelI::Unsettled && !unsettled_i_) {
      unsettled_i_ =
          Diagnostic::at(*file, *aut.first_i,
                         "the label i is silent in CADP and visible in mCRL2, and here the result may depend "
                         "on it; pass --aut-i silent or --aut-i visible");
    }
    const std::string name = std::filesystem::path(file->name).stem().string();
    return {name, model_.network.actions, {{name, share(std::move(aut.lts)), false, {file, 0}}}};
  }

  Network read_fsp_file(const std::shared_ptr<const Source>& file, const std::string& target) {
    const bool is_parsed = options_.parsed && options_.parsed->source == file;
    const auto parsed = is_parsed ? options_.parsed : std::make_shared<const fsp::Specification>(fsp::parse(file));
    const fsp::Specification& specification = *parsed;
    guarded::Lowering lowering = options_.lowering;
    if (!specification.progress.empty() || !specification.assertions.empty()) {  // Only enumeration decides these.
      lowering.threshold = std::max<double>(lowering.threshold, fsp::max_enumerated);
    }
    fsp::Compiler compiler(specification, options_.constants, model_.network.actions, budget_, std::move(lowering));
    for (const fsp::ValueDefinition& value : specification.values) {
      if (!value.set) constants_.emplace_back(value.name.text);
    }
    std::vector<std::string> names = compiler.targets();
    names.emplace_back(fsp::Compiler::all_processes);
    if (!target.empty()) targets_.insert(targets_.end(), names.begin(), names.end());
    const bool has_target = std::ranges::find(names, target) != names.end();
    const bool must_have_it = !target.empty() && options_.files.size() == 1;
    Network network = compiler.compile(has_target || must_have_it ? target : compiler.default_target());
    add_warnings(compiler.warnings());
    for (Declaration& declaration : compiler.declarations()) {
      if (options_.files.size() + options_.properties.size() > 1) refuse_hidden_actions(declaration, network);
      model_.declarations.push_back(std::move(declaration));
    }
    return network;
  }

  /// Beside other files a target is a nested composite, and its declarations would take what it hides for free actions.
  static void refuse_hidden_actions(Declaration& declaration, const Network& network) {
    const auto* progress = std::get_if<ProgressProperty>(&declaration.claim);
    const Alphabet named = progress == nullptr ? std::get<Assertion>(declaration.claim).alphabet
                                               : unite(progress->actions, progress->condition.value_or(Alphabet()));
    const Alphabet hidden = intersect(named, network.hidden);
    if (hidden.empty()) return;
    declaration.errors.push_back(
        Diagnostic::at(*declaration.origin.source, declaration.origin.offset,
                       fmt::format("{} speaks of '{}', which {} hides from the other files; check it without them, or "
                                   "leave it out with --only",
                                   declaration.name, network.actions->name(hidden.front()), network.name)));
  }

  Network read_property(const std::shared_ptr<const Source>& file) {
    Network network = read(file, {});
    const auto i = network.actions->find("i");
    property_has_i_ |= i && contains(network.all_actions(), *i);
    if (!network.priority && std::ranges::all_of(network.components, &Component::is_property)) return network;
    const Lts allowed = determinise(compose(network, budget_), budget_);
    return {network.name, network.actions, {{network.name, share(complete_with_error(allowed)), true, {file, 0}}}};
  }

  void refuse_unused_options() const {
    if (!options_.target.empty() && std::ranges::find(targets_, options_.target) == targets_.end()) {
      throw InputError(
          fmt::format("no file defines the target '{}'{}", options_.target, did_you_mean(options_.target, targets_)));
    }
    for (const auto& [name, value] : options_.constants) {
      if (std::ranges::find(constants_, name) != constants_.end()) continue;
      throw InputError(
          fmt::format("-D {}={}: no file has a const '{}'{}", name, value, name, did_you_mean(name, constants_)));
    }
  }

  void warn_of_free_property_actions(const Buckets<ComponentId>& participants) {
    constexpr std::size_t most_warnings = 10;
    const Network& network = model_.network;
    const auto is_property = [&](ComponentId id) { return network.components[id].is_property; };
    if (std::ranges::all_of(network.components, &Component::is_property)) return;
    std::size_t warned = 0;
    for (const Component& property : network.components) {
      if (!property.is_property) continue;
      Alphabet free = property.lts->alphabet();
      std::erase_if(free, [&](ActionId action) { return !std::ranges::all_of(participants[action], is_property); });
      if (free.empty() || ++warned > most_warnings) continue;
      std::vector<std::string> known;
      for (const ActionId action : subtract(network.all_actions(), property.lts->alphabet())) {
        known.emplace_back(network.actions->label(action));
      }
      const std::string_view label = network.actions->label(free.front());
      model_.warnings.push_back(Diagnostic::at(
          *property.origin.source, property.origin.offset,
          fmt::format("no component has the action '{}' of property {}{}, so it can happen at any time{}", label,
                      property.name, free.size() > 1 ? fmt::format(" (nor {} more)", free.size() - 1) : "",
                      did_you_mean(label, known))));
    }
  }

  const LoadOptions& options_;
  Budget& budget_;
  Model model_;
  std::vector<std::string> targets_, constants_;
  std::optional<Diagnostic> unsettled_i_;
  bool property_has_i_ = false;
};

}  // namespace

Model load_model(const LoadOptions& options, Budget& budget) {
  for (LoadOptions attempt = options;;) {
    try {
      return Loader(attempt, std::make_shared<Actions>(), budget).load();
    } catch (const guarded::MustEnumerate& need) {
      std::set<guarded::Place>& enumerated = attempt.lowering.enumerated;
      const std::size_t before = enumerated.size();
      enumerated.insert(need.places.begin(), need.places.end());
      if (enumerated.size() == before) throw;
    }
  }
}

Lts load_assumption(const std::shared_ptr<const Source>& file, const Network& network, const LoadOptions& options,
                    Budget& budget) {
  const Alphabet known = network.all_actions();
  const Lts written = compose(Loader(options, network.actions, budget).read(file, {}), budget);
  const Lts lts = rename(written, [&](ActionId action) {
    if (contains(known, action)) return action;
    const std::string& name = network.actions->name(action);
    if (const auto hidden = network.actions->find_hidden(name)) return *hidden;
    std::vector<std::string> names;
    for (const ActionId other : known) names.push_back(network.actions->name(other));
    throw InputError(fmt::format("{} has no action '{}'{}", network.name, name, did_you_mean(name, names)), file->name);
  });
  const Lts deterministic = determinise(lts, budget);
  if (deterministic.has_tau())
    throw InputError("the assumption is in ERROR from the start, so it allows nothing", file->name);
  return minimal_traces(without_error_edges(deterministic), budget);
}

}  // namespace proviso::lts
