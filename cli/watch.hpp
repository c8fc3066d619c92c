#pragma once
#include <atomic>

#include "cli/command.hpp"

namespace proviso::cli {

/// Runs `job` now and after each change to one of the files, until `interrupt` is set. The job is handed a flag that
/// tells it to stop, since its answer is no longer wanted. Returns the status of the last run.
[[nodiscard]] Exit watch(const std::vector<std::string>& files, const std::atomic<bool>& interrupt,
                         const std::function<Exit(const std::atomic<bool>&)>& job);

}  // namespace proviso::cli
