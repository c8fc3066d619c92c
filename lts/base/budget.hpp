#pragma once
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>

namespace proviso::lts {

/// One unit is about the cost of one transition of the explicit search. Limits on work, unlike limits on time,
/// give the same result in every run.
using Work = std::uint64_t;

/// The run must end without a verdict: its time is up, it was interrupted, or it met a limit of size.
class Stopped : public std::exception {
 public:
  explicit Stopped(std::string reason) : reason_(std::move(reason)) {}
  [[nodiscard]] const char* what() const noexcept override { return reason_.c_str(); }

 private:
  std::string reason_;
};

/// How far a search has come, for a progress line.
struct Progress {
  std::uint64_t states = 0;
  std::uint64_t transitions = 0;
  std::uint64_t depth = 0;
};

/// What the caller allows a whole run. Memory is limited from outside: engines treat std::bad_alloc as a stop.
struct Limits {
  unsigned threads = 1;
  std::optional<std::chrono::steady_clock::time_point> deadline;
  const std::atomic<bool>* interrupt = nullptr;
  std::function<void(const Progress&)> on_progress;

  /// Why the run must end now, or null. Safe to call from any thread.
  [[nodiscard]] const char* stop_reason() const;
};

/// Counts the work of one engine, and unwinds it when the run stops or an attempt has had its share.
class Budget {
 public:
  explicit Budget(Limits limits = {}) : limits_(std::move(limits)) {}

  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] Work spent() const { return spent_; }

  /// The states that searches under this budget have visited, abandoned ones included.
  [[nodiscard]] std::uint64_t states() const { return states_; }
  void count_states(std::uint64_t more) { states_ += more; }

  /// Throws Stopped, or unwinds to the attempt() whose allowance ran out.
  void charge(Work work) {
    spent_ += work;
    if (spent_ >= next_poll_) poll();
  }

  /// Runs `job` and returns true, or abandons it after `allowance` work and returns false. Attempts nest.
  bool attempt(Work allowance, const std::function<void()>& job);

  /// `turn` is called at short, fixed intervals of work, so that another engine can share the thread.
  void share_with(std::function<void()> turn) { turn_ = std::move(turn); }

 private:
  static constexpr Work poll_interval = 1 << 14;
  void poll();

  Limits limits_;
  std::function<void()> turn_;
  Work spent_ = 0;
  std::uint64_t states_ = 0;
  Work next_poll_ = 0;
  Work ceiling_ = std::numeric_limits<Work>::max();
};

/// Runs `job`. Returns why it had to stop, for time, memory or an interrupt, or nothing if it finished.
[[nodiscard]] std::optional<std::string> run_until_stopped(const std::function<void()>& job);

}  // namespace proviso::lts
