#include "lts/targets.hpp"

#include <set>

#include "lts/formats/aut.hpp"
#include "lts/fsp/compiler.hpp"
#include "lts/fsp/parser.hpp"

namespace proviso::lts {

std::vector<Target> targets_of(const std::shared_ptr<const Source>& file) {
  using enum Target::Kind;
  if (is_aut_file(*file)) return {{"", Process, {file}, true}};
  const auto parsed = std::make_shared<const fsp::Specification>(fsp::parse(file));
  const fsp::Specification& specification = *parsed;
  std::vector<Target> targets;
  const auto add = [&](const fsp::Definition& definition, Target::Kind kind) {
    targets.push_back(
        {std::string(definition.name.text), definition.property ? Property : kind, {file, definition.name.offset}});
  };
  std::set<std::string_view> composites;
  for (const fsp::Definition& composite : specification.composites) composites.insert(composite.name.text);
  for (const fsp::Definition& process : specification.processes) {  // A composite hides a process of its name.
    if (!composites.contains(process.name.text)) add(process, Process);
  }
  for (const fsp::Definition& composite : specification.composites) add(composite, Composite);
  if (targets.empty()) throw InputError(*file, 0, "the file defines no process");
  if (specification.composites.empty() && targets.size() > 1) {
    targets.push_back({std::string(fsp::Compiler::all_processes), Composite, {file}});
  }
  targets.back().is_default = true;
  for (Target& target : targets) target.parsed = parsed;
  return targets;
}

LoadOptions narrowed_to(LoadOptions options, const Target& target) {
  options.files = {target.origin.source};
  options.target = target.name;
  options.parsed = target.parsed;
  return options;
}

}  // namespace proviso::lts
