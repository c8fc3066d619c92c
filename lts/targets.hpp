#pragma once
#include "lts/model.hpp"

namespace proviso::lts {

/// Something in a file that can be checked.
struct Target {
  enum class Kind { Process, Composite, Property };
  /// Empty for the one LTS of an .aut file.
  std::string name;
  Kind kind;
  Origin origin;
  bool is_default = false;
  /// Shared by the targets of a file, so that it is parsed once for all of them.
  std::shared_ptr<fsp::ParsedFile> parsed;
};

/// Processes, then composites. Nothing is compiled. Throws InputError for bad syntax, or if there are none.
[[nodiscard]] std::vector<Target> targets_of(const std::shared_ptr<const Source>& file);

/// The same options for one target alone.
[[nodiscard]] LoadOptions narrowed_to(LoadOptions options, const Target& target);

}  // namespace proviso::lts
