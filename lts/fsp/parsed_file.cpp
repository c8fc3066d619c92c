#include "lts/fsp/parsed_file.hpp"

#include <utility>

#include "lts/fsp/parser.hpp"

namespace proviso::lts::fsp {

ParsedFile::ParsedFile(std::shared_ptr<const Source> source) : syntax_(parse(std::move(source))) {
  const auto fill = [](auto& index, const auto& definitions) {
    for (const auto& definition : definitions) index.emplace(definition.name.text, &definition);
  };
  fill(processes_, syntax_.processes);
  fill(composites_, syntax_.composites);
  fill(assertions_, syntax_.assertions);
  fill(fluents_, syntax_.fluents);
}

bool ParsedFile::has_target(std::string_view name) const {
  return processes_.contains(name) || composites_.contains(name) || name == all_processes;
}

std::vector<std::string> ParsedFile::targets() const {
  std::vector<std::string> names;
  names.reserve(syntax_.processes.size() + syntax_.composites.size());
  for (const Definition& definition : syntax_.processes) names.emplace_back(definition.name.text);
  for (const Definition& definition : syntax_.composites) names.emplace_back(definition.name.text);
  return names;
}

std::string_view ParsedFile::default_target() const {
  if (!syntax_.composites.empty()) return syntax_.composites.back().name.text;
  return syntax_.processes.size() == 1 ? syntax_.processes.front().name.text : all_processes;
}

std::shared_ptr<Globals> ParsedFile::globals(const Overrides& overrides, Budget& budget) {
  if (!globals_ || overrides != overrides_) {
    auto fresh = std::make_shared<Globals>();
    Evaluator(*syntax_.source, fresh, budget).define(syntax_.values, overrides);
    overrides_ = overrides;
    globals_ = std::move(fresh);
  }
  return globals_;
}

}  // namespace proviso::lts::fsp
