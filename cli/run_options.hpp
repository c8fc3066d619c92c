#pragma once
#include "cli/command.hpp"
#include "lts/base/budget.hpp"

namespace proviso::cli {

/// The options that bound a run and shape its output.
struct RunOptions {
  bool json = false;
  bool quiet = false;
  std::uint64_t threads = 0;
  std::optional<double> timeout;
  Bytes memory;

  [[nodiscard]] std::vector<Option> table();

  /// Starts the clock, caps the memory of the process, and catches Ctrl-C.
  [[nodiscard]] lts::Limits start() const;
};

}  // namespace proviso::cli
