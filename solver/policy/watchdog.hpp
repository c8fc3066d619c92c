#pragma once
#include <chrono>
#include <condition_variable>
#include <ctime>
#include <mutex>
#include <optional>
#include <thread>

#include <z3++.h>

#include "lts/base/budget.hpp"

namespace proviso::solver {

using Seconds = std::chrono::duration<double>;

/// The processor time of one thread, by default the caller's. Unlike the wall clock, it ignores other processes.
[[nodiscard]] Seconds cpu_time(clockid_t clock = CLOCK_THREAD_CPUTIME_ID);

/// While it lives, Z3 calls in `context` return soon after the run must stop. Z3 then answers `unknown` or throws
/// z3::exception, and may refuse further work in that context.
class Watchdog {
 public:
  /// To be made by the thread that calls Z3.
  Watchdog(z3::context& context, const lts::Limits& limits);
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog();

  /// Checks, and gives `unknown` after `allowance` of processor time. The context stays usable.
  [[nodiscard]] z3::check_result check(z3::solver& solver, std::optional<Seconds> allowance);
  /// Applies, and throws z3::exception after `allowance` of processor time. The context is then of no more use.
  [[nodiscard]] z3::apply_result apply(const z3::tactic& tactic, const z3::goal& goal,
                                       std::optional<Seconds> allowance);

 private:
  struct Alarm {
    Z3_solver solver;  ///< Null for a tactic.
    Seconds due;
  };

  void set_alarm(std::optional<Alarm> alarm);
  void watch();

  z3::context& context_;
  const lts::Limits& limits_;
  clockid_t watched_clock_{};
  std::mutex mutex_;
  std::condition_variable dismissal_;
  bool dismissed_ = false;
  std::optional<Alarm> alarm_;
  std::thread thread_;
};

}  // namespace proviso::solver
