#include "lts/targets.hpp"

#include <algorithm>

#include "lts/formats/aut.hpp"
#include "lts/fsp/compiler.hpp"
#include "lts/fsp/parser.hpp"

namespace proviso::lts {

std::vector<Target> targets_of(const std::shared_ptr<const Source>& file) {
  using enum Target::Kind;
  if (is_aut_file(*file)) return {{"", Process, {file}, true}};
  const fsp::Specification specification = fsp::parse(file);
  std::vector<Target> targets;
  const auto add = [&](const fsp::Definition& definition, Target::Kind kind) {
    targets.push_back(
        {std::string(definition.name.text), definition.property ? Property : kind, {file, definition.name.offset}});
  };
  const auto name_of = [](const fsp::Definition& definition) { return definition.name.text; };
  for (const fsp::Definition& process : specification.processes) {  // A composite hides a process of its name.
    if (std::ranges::count(specification.composites, process.name.text, name_of) == 0) add(process, Process);
  }
  for (const fsp::Definition& composite : specification.composites) add(composite, Composite);
  if (targets.empty()) throw InputError(*file, 0, "the file defines no process");
  if (specification.composites.empty() && targets.size() > 1) {
    targets.push_back({std::string(fsp::Compiler::all_processes), Composite, {file}});
  }
  targets.back().is_default = true;
  return targets;
}

LoadOptions narrowed_to(LoadOptions options, const Target& target) {
  options.files = {target.origin.source};
  options.target = target.name;
  return options;
}

}  // namespace proviso::lts
