#pragma once
#include "cli/command.hpp"
#include "program/sources.hpp"

namespace proviso::cli {

/// The options that say how C files are read. Each command names the files in its own way.
class COptions {
 public:
  [[nodiscard]] std::vector<Option> table();

  /// What the options have filled in, and the rest.
  [[nodiscard]] program::BuildOptions build(std::vector<std::string> files, const lts::Limits& limits) const;
  /// Throws lts::InputError.
  [[nodiscard]] std::map<std::string, program::Range> ranges() const;

  /// Runs `job`, which parses. If names are missing, the starter header is written or offered, and the error passed on.
  void offering_starter(const std::function<void()>& job) const;

 private:
  program::BuildOptions build_;
  std::vector<std::string> ranges_;
  std::string starter_file_;
};

}  // namespace proviso::cli
