#include "solver/policy/watchdog.hpp"

#include <new>
#include <system_error>

#include <pthread.h>

namespace proviso::solver {

Seconds cpu_time(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

Watchdog::Watchdog(z3::context& context, const lts::Limits& limits) : context_(context), limits_(limits) {
  pthread_getcpuclockid(pthread_self(), &watched_clock_);
  try {
    thread_ = std::thread(&Watchdog::watch, this);
  } catch (const std::system_error&) {
    throw std::bad_alloc();  // Under a memory limit there may be no room for the thread's stack.
  }
}

Watchdog::~Watchdog() {
  {
    const std::scoped_lock lock(mutex_);
    dismissed_ = true;
  }
  dismissal_.notify_one();
  thread_.join();
}

z3::check_result Watchdog::check(z3::solver& solver, std::optional<Seconds> allowance) {
  if (allowance) set_alarm(Alarm{solver, cpu_time() + *allowance});
  const Z3_lbool result = Z3_solver_check(context_, solver);
  set_alarm(std::nullopt);
  context_.check_error();
  return z3::to_check_result(result);
}

z3::apply_result Watchdog::apply(const z3::tactic& tactic, const z3::goal& goal, std::optional<Seconds> allowance) {
  if (allowance) set_alarm(Alarm{nullptr, cpu_time() + *allowance});
  Z3_apply_result result = Z3_tactic_apply(context_, tactic, goal);
  set_alarm(std::nullopt);
  context_.check_error();
  return {context_, result};
}

void Watchdog::set_alarm(std::optional<Alarm> alarm) {
  const std::scoped_lock lock(mutex_);
  alarm_ = alarm;
}

void Watchdog::watch() {
  // A signal handler cannot notify, so this polls. It interrupts again and again, since Z3 forgets an interrupt that
  // comes between two calls.
  constexpr std::chrono::milliseconds interval(2);
  std::unique_lock lock(mutex_);
  while (!dismissal_.wait_for(lock, interval, [this] { return dismissed_; })) {
    const bool is_late = alarm_ && cpu_time(watched_clock_) >= alarm_->due;
    if (limits_.stop_reason() != nullptr || (is_late && alarm_->solver == nullptr)) {
      context_.interrupt();
    } else if (is_late) {
      Z3_solver_interrupt(context_, alarm_->solver);
    }
  }
}

}  // namespace proviso::solver
