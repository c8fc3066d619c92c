#include "lts/base/budget.hpp"

#include <algorithm>
#include <new>

namespace proviso::lts {
namespace {
struct Overspent : std::exception {};
}  // namespace

const char* Limits::stop_reason() const {
  if (interrupt != nullptr && interrupt->load(std::memory_order_relaxed)) return "interrupted";
  if (deadline && std::chrono::steady_clock::now() >= *deadline) return "the time limit was reached";
  return nullptr;
}

void Budget::poll() {
  if (const char* reason = limits_.stop_reason()) throw Stopped(reason);
  if (turn_) turn_();
  if (spent_ >= ceiling_) throw Overspent();
  next_poll_ = std::min(spent_ + poll_interval, ceiling_);
}

bool Budget::attempt(Work allowance, const std::function<void()>& job) {
  const Work outer = ceiling_;
  if (spent_ < outer && allowance < outer - spent_) ceiling_ = spent_ + allowance;
  next_poll_ = std::min(next_poll_, ceiling_);
  try {
    job();
  } catch (const Overspent&) {
    ceiling_ = outer;
    if (spent_ >= outer) throw;
    return false;
  } catch (...) {
    ceiling_ = outer;
    throw;
  }
  ceiling_ = outer;
  return true;
}

std::optional<std::string> run_until_stopped(const std::function<void()>& job) {
  try {
    job();
    return std::nullopt;
  } catch (const Stopped& stop) {
    return stop.what();
  } catch (const std::bad_alloc&) {
    return "the memory limit was reached";
  }
}

}  // namespace proviso::lts
