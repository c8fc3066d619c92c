#include "cli/memory_cap.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

namespace proviso::cli {
namespace {

#ifdef PROVISO_SANITIZED
constexpr bool can_cap_memory = false;  // Sanitizers map terabytes of shadow memory.
#else
constexpr bool can_cap_memory = true;
#endif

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

/// The kernel counts all writable mappings against the cap, and libtorch has hundreds of megabytes that it never uses.
std::uint64_t mapped_but_unused() {
  std::uint64_t size = 0, resident = 0, of_files = 0, code = 0, libraries = 0, writable = 0;
  std::ifstream("/proc/self/statm") >> size >> resident >> of_files >> code >> libraries >> writable;
  return (writable - std::min(writable, resident - of_files)) * getpagesize();
}

rlim_t data_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  return limit.rlim_cur;
}

void set_data_limit(rlim_t bytes) {
  rlimit limit{};
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = bytes;
  setrlimit(RLIMIT_DATA, &limit);
}

const rlim_t inherited_limit = data_limit();

}  // namespace

void cap_memory(std::optional<std::uint64_t> bytes) {
  if (!can_cap_memory) return;
  constexpr std::uint64_t least = 8 << 20;  // Enough to report that the limit was reached.
  constexpr std::uint64_t most = std::uint64_t{1} << 62;
  static const std::uint64_t unused = mapped_but_unused();
  const std::uint64_t wanted = std::clamp(bytes ? *bytes : free_memory() / 10 * 9, least, most);
  set_data_limit(std::min<rlim_t>(data_limit(), wanted + unused));
  // Engines build and drop many automata; giving their pages back each time costs more than building them.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

void without_memory_cap(const std::function<void()>& job) {
  struct Restorer {
    rlim_t cap = data_limit();
    ~Restorer() { set_data_limit(cap); }
  } const restorer;
  set_data_limit(inherited_limit);
  job();
}

}  // namespace proviso::cli
