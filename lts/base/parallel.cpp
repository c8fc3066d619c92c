#include "lts/base/parallel.hpp"

#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include <pthread.h>
#include <sched.h>

namespace proviso::lts {
namespace {

/// A new thread may be queued behind the one that made it, and these live too briefly to wait for the kernel to
/// move them.
void keep_off_this_core(std::jthread& thread) {
  cpu_set_t cores;
  const int core = sched_getcpu();
  if (core < 0 || sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) < 2) return;
  CPU_CLR(core, &cores);
  pthread_setaffinity_np(thread.native_handle(), sizeof cores, &cores);
}

}  // namespace

void in_parallel(unsigned count, const std::function<void(unsigned)>& job) {
  if (count == 1) return job(0);
  std::vector<std::exception_ptr> failures(count);
  const auto guarded = [&](unsigned index) {
    try {
      job(index);
    } catch (...) {
      failures[index] = std::current_exception();
    }
  };
  {
    std::mutex start;
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (unsigned index = 1; index < count; ++index) {
      try {
        // A thread that has already ended has no id, and the kernel would then move the caller instead.
        const std::scoped_lock starting(start);
        keep_off_this_core(threads.emplace_back([&, index] {
          guarded(index);
          const std::scoped_lock started(start);
        }));
      } catch (const std::system_error&) {  // Near the memory limit there may be no room for a stack.
        guarded(index);
      }
    }
    guarded(0);
  }
  for (const auto& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace proviso::lts
