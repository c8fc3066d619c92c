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

/// The actions that are one of the labels or begin with one. Throws lts::InputError for a label that has none.
[[nodiscard]] lts::Alphabet actions_under(const lts::Network& network, const std::vector<std::string>& labels);

/// Says that the network has no such action, and which one may have been meant.
[[nodiscard]] std::string no_such_action(const lts::Network& network, const std::string& label);

}  // namespace proviso::cli
