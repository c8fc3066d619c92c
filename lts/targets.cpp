#include "lts/targets.hpp"

#include "lts/formats/aut.hpp"
#include "lts/fsp/parsed_file.hpp"

namespace proviso::lts {

std::vector<Target> targets_of(const std::shared_ptr<const Source>& file) {
  using enum Target::Kind;
  if (is_aut_file(*file)) return {{"", Process, {file}, true}};
  const auto parsed = std::make_shared<fsp::ParsedFile>(file);
  const fsp::Specification& specification = parsed->syntax();
  std::vector<Target> targets;
  const auto add = [&](const fsp::Definition& definition, Target::Kind kind) {
    targets.push_back(
        {std::string(definition.name.text), definition.property ? Property : kind, {file, definition.name.offset}});
  };
  for (const fsp::Definition& process : specification.processes) {  // A composite hides a process of its name.
    if (parsed->composite(process.name.text) == nullptr) add(process, Process);
  }
  for (const fsp::Definition& composite : specification.composites) add(composite, Composite);
  if (targets.empty()) throw InputError(*file, 0, "the file defines no process");
  if (specification.composites.empty() && targets.size() > 1) {
    targets.push_back({std::string(fsp::ParsedFile::all_processes), Composite, {file}});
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
