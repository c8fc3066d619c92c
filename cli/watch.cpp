#include "cli/watch.hpp"

#include <algorithm>
#include <chrono>
#include <thread>
#include <tuple>

#include <sys/stat.h>

#include "cli/output.hpp"
#include "lts/base/diagnostic.hpp"

namespace proviso::cli {
namespace {

/// Polling by name sees editors that save by renaming, and file systems that send no events.
auto stamps_of(const std::vector<std::string>& files) {
  std::vector<std::tuple<ino_t, off_t, time_t, long>> stamps;
  for (const std::string& file : files) {
    struct stat status = {};
    stat(file.c_str(), &status);
    stamps.emplace_back(status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  }
  return stamps;
}

void wait_a_moment() { std::this_thread::sleep_for(std::chrono::milliseconds(50)); }

}  // namespace

Exit watch(const std::vector<std::string>& files, const std::atomic<bool>& interrupt,
           const std::function<Exit(const std::atomic<bool>&)>& job) {
  if (std::ranges::contains(files, "-")) throw lts::InputError("--watch cannot watch standard input");
  for (auto stamps = stamps_of(files);;) {
    std::atomic<bool> is_stale = false;
    std::jthread watcher([&](const std::stop_token& abandoned) {
      while (!interrupt && !abandoned.stop_requested() && stamps_of(files) == stamps) wait_a_moment();
      is_stale = true;
    });
    const Exit status = job(is_stale);
    if (!is_stale) print_note("watching for changes; Ctrl-C ends\n");
    watcher.join();
    // A save can take several writes.
    for (; !interrupt && stamps != stamps_of(files); wait_a_moment()) stamps = stamps_of(files);
    if (interrupt) return status;
    print_note("\na file has changed\n");
  }
}

}  // namespace proviso::cli
