#pragma once
#include "agreason/board.hpp"

namespace proviso::agreason {

/// Gives engines turns in proportion to their shares. Turns are counted in work, so one thread gives one result.
class Scheduler {
 public:
  explicit Scheduler(const lts::Limits& limits) : limits_(limits) {}

  /// The engine gets its first turn once the others have had their shares of `delay`.
  void add(std::unique_ptr<Engine> engine, Work delay = 0) {
    slots_.push_back({std::move(engine), static_cast<double>(delay)});
  }
  [[nodiscard]] bool has_work();

  /// Runs the engines until each has had its share of `work`, and a head start in which small models are done.
  void keep_pace_with(Work work);
  /// Runs them until none has work left, or the run must stop.
  void finish();

  /// Why an engine had to give up.
  [[nodiscard]] const std::optional<std::string>& stop_reason() const { return stop_reason_; }

 private:
  struct Slot {
    std::unique_ptr<Engine> engine;
    /// Its work so far, over its share.
    double pace = 0;
  };

  void run_until(double pace);

  const lts::Limits& limits_;
  std::vector<Slot> slots_;
  std::optional<std::string> stop_reason_;
};

}  // namespace proviso::agreason
