#include "agreason/scheduler.hpp"

#include <limits>

namespace proviso::agreason {

bool Scheduler::has_work() {
  std::erase_if(slots_, [](const Slot& slot) { return !slot.engine || !slot.engine->has_work(); });
  return !slots_.empty();
}

void Scheduler::run_until(double pace) {
  while (has_work() && limits_.stop_reason() == nullptr) {
    Slot& slot = *std::ranges::min_element(slots_, {}, &Slot::pace);
    if (slot.pace >= pace) return;
    const auto stop = lts::run_until_stopped(
        [&] { slot.pace += static_cast<double>(slot.engine->advance() + 1) / slot.engine->share(); });
    if (!stop) continue;
    slot.engine.reset();
    stop_reason_ = stop;
  }
}

void Scheduler::keep_pace_with(Work work) {
  constexpr Work head_start = 1 << 15;
  run_until(static_cast<double>(work + head_start));
}

void Scheduler::finish() { run_until(std::numeric_limits<double>::infinity()); }

}  // namespace proviso::agreason
