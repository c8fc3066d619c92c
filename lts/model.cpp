#include "lts/model.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include <fmt/format.h>

#include "lts/formats/aut.hpp"
#include "lts/fsp/compiler.hpp"
#include "lts/fsp/families.hpp"
#include "lts/fsp/limits.hpp"
#include "lts/reduce/determinise.hpp"
#include "lts/search/compose.hpp"

namespace proviso::lts {
namespace {

bool names_any(const Declaration& declaration, const std::function<bool(ActionId)>& is_wanted) {
  const auto* progress = std::get_if<ProgressProperty>(&declaration.claim);
  if (progress == nullptr) return std::ranges::any_of(std::get<Assertion>(declaration.claim).alphabet, is_wanted);
  return std::ranges::any_of(unite(progress->actions, progress->condition.value_or(Alphabet())), is_wanted);
}

/// As make_nestable(), but what the target hides keeps an identity even under a priority. Returns the fresh actions.
fsp::DeclarationCompiler::Renaming nest_keeping_hidden_actions(Network& network, Budget& budget) {
  Alphabet hidden = std::exchange(network.hidden, {});
  make_nestable(network, budget);
  network.hidden = std::move(hidden);
  const Actions& actions = *network.actions;
  const auto first_fresh = static_cast<ActionId>(actions.size());
  network.close_hiding();
  fsp::DeclarationCompiler::Renaming renaming;
  for (ActionId fresh = first_fresh; fresh < actions.size(); ++fresh)
    renaming[actions.find(actions.label(fresh)).value()] = fresh;
  return renaming;
}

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
          errors.append_range(error.diagnostics());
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
  void add_warnings(const std::vector<Diagnostic>& warnings) { model_.warnings.append_range(warnings); }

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
    const bool is_parsed = options_.parsed && options_.parsed->syntax().source == file;
    const auto parsed = is_parsed ? options_.parsed : std::make_shared<fsp::ParsedFile>(file);
    const fsp::Specification& specification = parsed->syntax();
    guarded::Lowering lowering = options_.lowering;
    if (!specification.progress.empty() || !specification.assertions.empty()) {  // Only enumeration decides these.
      lowering.threshold = std::max<double>(lowering.threshold, fsp::max_enumerated);
    }
    fsp::Compiler compiler(*parsed, options_.constants, model_.network.actions, budget_, std::move(lowering));
    fsp_files_.push_back(parsed);
    const bool has_target = parsed->has_target(target);
    is_target_found_ |= has_target;
    const bool must_have_it = !target.empty() && options_.files.size() == 1;
    Network network = compiler.compile(has_target || must_have_it ? target : parsed->default_target());
    add_warnings(compiler.warnings());
    std::vector<Declaration> declarations = compiler.declarations();
    // Beside other files the target is a nested composite, and only its own declarations may see what it hides.
    const auto names_hidden = [&](const Declaration& declaration) {
      return names_any(declaration, [&](ActionId action) { return contains(network.hidden, action); });
    };
    if (options_.files.size() + options_.properties.size() > 1 && std::ranges::any_of(declarations, names_hidden)) {
      declarations = compiler.declarations(nest_keeping_hidden_actions(network, budget_));
    }
    std::ranges::move(declarations, std::back_inserter(model_.declarations));
    return network;
  }

  Network read_property(const std::shared_ptr<const Source>& file) {
    const std::size_t first_declaration = model_.declarations.size();
    Network network = read(file, {});
    const auto i = network.actions->find("i");
    property_has_i_ |= i && contains(network.all_actions(), *i);
    if (!network.priority && std::ranges::all_of(network.components, &Component::is_property)) return network;
    for (Declaration& declaration : std::span(model_.declarations).subspan(first_declaration)) {
      if (!names_any(declaration, [&](ActionId action) { return network.actions->is_hidden(action); })) continue;
      declaration.errors.push_back(Diagnostic::at(*file, declaration.origin.offset,
                                                  fmt::format("{} speaks of an action that {} hides, but a property "
                                                              "has only its visible traces; leave it out with --only",
                                                              declaration.name, network.name)));
    }
    const Lts allowed = determinise(compose(network, budget_), budget_);
    return {network.name, network.actions, {{network.name, share(complete_with_error(allowed)), true, {file, 0}}}};
  }

  void refuse_unused_options() const {
    std::vector<std::string> known;
    if (!options_.target.empty() && !is_target_found_) {
      for (const auto& file : fsp_files_) std::ranges::move(file->targets(), std::back_inserter(known));
      throw InputError(
          fmt::format("no file defines the target '{}'{}", options_.target, did_you_mean(options_.target, known)));
    }
    const auto constants_of = [&](const auto& file) -> const auto& {
      return file->globals(options_.constants, budget_)->constants;
    };
    for (const auto& given : options_.constants) {
      const std::string& name = given.first;
      if (std::ranges::any_of(fsp_files_, [&](const auto& file) { return constants_of(file).contains(name); }))
        continue;
      for (const auto& file : fsp_files_) {
        for (const auto& constant : constants_of(file)) known.emplace_back(constant.first);
      }
      throw InputError(
          fmt::format("-D {}={}: no file has a const '{}'{}", name, given.second, name, did_you_mean(name, known)));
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
  std::vector<std::shared_ptr<fsp::ParsedFile>> fsp_files_;
  bool is_target_found_ = false;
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
