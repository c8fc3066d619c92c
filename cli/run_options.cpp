#include "cli/run_options.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <sched.h>

#include "cli/interrupt.hpp"
#include "cli/memory_cap.hpp"
#include "cli/output.hpp"

namespace proviso::cli {
namespace {

using Clock = std::chrono::steady_clock;

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

std::vector<Option> RunOptions::table() {
  return {
      {"--json", "", "Print one JSON object", &json},
      {"-q,--quiet", "", "Print results only: no warnings, progress or statistics", &quiet},
      {"--threads", "N", "Threads to search with (default: all cores)", &threads},
      {"--timeout", "SECONDS", "Stop after this long, print what is known, and exit 3", &timeout},
      {"--memory", "SIZE", "Stop at this much memory, such as 2G (default: most of what is free)", &memory},
  };
}

lts::Limits RunOptions::start() const {
  constexpr std::uint64_t max_threads = 256;
  constexpr double longest_timeout = 1e9;
  cap_memory(memory.count != 0 ? std::optional(memory.count) : std::nullopt);
  catch_fatal_lack_of_memory();
  lts::Limits limits{.interrupt = &catch_interrupts()};
  limits.threads = std::min<std::uint64_t>(threads != 0 ? threads : usable_cores(), max_threads);
  const auto began = Clock::now();
  if (timeout && *timeout < longest_timeout) {
    limits.deadline = began + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(*timeout));
  }
  if (quiet) return limits;
  limits.on_progress = [began, shown = began](const lts::Progress& progress) mutable {
    const auto now = Clock::now();
    if (now - shown < std::chrono::milliseconds(250)) return;
    shown = now;
    print_status(fmt::format("{}, {}, depth {}, {:.0f} s", counted(progress.states, "state"),
                             counted(progress.transitions, "transition"), progress.depth,
                             std::chrono::duration<double>(now - began).count()));
  };
  return limits;
}

}  // namespace proviso::cli
