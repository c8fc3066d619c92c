#include "cli/run_options.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>

#include <fmt/format.h>
#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>

#include "cli/interrupt.hpp"
#include "cli/output.hpp"

namespace proviso::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// The number after `key` in a kernel file of "key number" lines, or its first number for an empty key.
std::optional<std::uint64_t> kernel_figure(const std::filesystem::path& path, std::string_view key = {}) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && word != key && file >> word;) continue;
  std::uint64_t figure = 0;
  return file >> figure ? std::optional(figure) : std::nullopt;
}

/// What the machine, and every control group above this process, can still give.
std::uint64_t free_memory() {
  constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t free = kernel_figure("/proc/meminfo", "MemAvailable:").value_or(unlimited / 1024) * 1024;
  free = std::min(free, kernel_figure("/sys/fs/cgroup/memory/memory.limit_in_bytes").value_or(unlimited));
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      const auto folder = "/sys/fs/cgroup" / group;
      if (const auto limit = kernel_figure(folder / "memory.max")) {
        free = std::min(free, *limit - std::min(*limit, kernel_figure(folder / "memory.stat", "anon").value_or(0)));
      }
      if (group.empty()) break;
    }
  }
  return free;
}

/// With the cap in place, an allocation fails with std::bad_alloc before the kernel has reason to kill us.
void cap_memory([[maybe_unused]] std::uint64_t bytes) {
#ifndef PROVISO_SANITIZED  // Sanitizers map terabytes of shadow memory.
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, bytes);
  setrlimit(RLIMIT_DATA, &limit);
  // Engines build and drop many automata; giving their pages back each time costs more than building them.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}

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
  constexpr std::uint64_t least_memory = 8 << 20;  // Enough to report that the limit was reached.
  constexpr double longest_timeout = 1e9;
  cap_memory(std::max(least_memory, memory.count != 0 ? memory.count : free_memory() / 10 * 9));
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
