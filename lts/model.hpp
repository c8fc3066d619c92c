#pragma once
#include <string>
#include <vector>

#include "lts/base/budget.hpp"
#include "lts/fsp/overrides.hpp"
#include "lts/guarded/lowering.hpp"
#include "lts/liveness/declaration.hpp"
#include "lts/network.hpp"

namespace proviso::lts {

namespace fsp {
class ParsedFile;
}

/// What the label `i` of an .aut file means.
enum class LabelI { Unsettled, Silent, Visible };

struct LoadOptions {
  /// FSP or .aut. They are compiled apart and run in parallel.
  std::vector<std::shared_ptr<const Source>> files;
  /// Each is read as the traces that are allowed, and joins the network as a property.
  std::vector<std::shared_ptr<const Source>> properties;
  /// Applies to each file that defines it; the others keep their default target.
  std::string target;
  fsp::Overrides constants;
  LabelI label_i = LabelI::Unsettled;
  /// The result depends on which actions are visible, as a minimised or written LTS does.
  bool visibility_matters = false;
  /// Without a solver in it every process is enumerated. With one, the caller must be ready for guarded components.
  guarded::Lowering lowering;
  /// One of the files, if it is parsed already. Loads that share it must not run at the same time.
  std::shared_ptr<fsp::ParsedFile> parsed;
};

struct Model {
  Network network;
  std::vector<Declaration> declarations;
  std::vector<Diagnostic> warnings;
};

/// Throws InputError, with the diagnostics of all files.
[[nodiscard]] Model load_model(const LoadOptions& options, Budget& budget);

/// Reads a file as an assumption about `network`: deterministic, with ERROR read as a refusal. It may name the
/// network's hidden actions as to_fsp() writes them.
[[nodiscard]] Lts load_assumption(const std::shared_ptr<const Source>& file, const Network& network,
                                  const LoadOptions& options, Budget& budget);

}  // namespace proviso::lts
