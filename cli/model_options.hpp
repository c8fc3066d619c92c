#pragma once
#include "cli/command.hpp"
#include "lts/model.hpp"

namespace proviso::cli {

/// The options that say which model a command works on.
struct ModelOptions {
  std::vector<std::string> files, properties, constants;
  std::string target, label_i;

  [[nodiscard]] std::vector<Option> table();

  /// Reads the files. Throws lts::InputError.
  [[nodiscard]] lts::LoadOptions read() const;
};

/// Compiles a model, and prints its warnings unless `quiet`.
[[nodiscard]] lts::Model load(const lts::LoadOptions& options, lts::Budget& budget, bool quiet);

}  // namespace proviso::cli
