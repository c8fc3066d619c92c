#include "lts/base/parallel.hpp"

#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace proviso::lts {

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
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (unsigned index = 1; index < count; ++index) {
      try {
        threads.emplace_back(guarded, index);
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
