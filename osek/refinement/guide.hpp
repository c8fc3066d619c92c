#pragma once
#include "osek/kernel/execution.hpp"
#include "osek/refinement/counterexample.hpp"

namespace proviso::osek {

/// Leads a run of the whole system along a path of an abstraction. What the path does not speak of, the threads outside
/// the cone and the statements outside the slice, runs as it will in between.
class Guide {
 public:
  enum class Timing : std::uint8_t {
    /// Each tick of the path is one tick.
    Exact,
    /// Where the path has an alarm expire, its counter ticks until it does: at once, or each time that the work which
    /// the last tick made is done.
    Hurried,
    Patient,
  };
  /// Values for the inputs that the path does not give.
  using Habits = std::map<const Statement*, Expr>;

  Guide(const Subjects& subjects, const Space& space, const Precision& precision, const Habits& habits,
        lts::Budget& budget);

  /// Returns whether the run got to the end of the path.
  bool follow(const Counterexample& path, const std::map<std::size_t, Expr>& inputs, Timing timing);

  [[nodiscard]] const Execution& run() const { return run_; }
  /// The cone took no step of the slice that the path does not have, and each of the kernel's went as in the path.
  [[nodiscard]] bool is_faithful() const { return is_faithful_; }
  /// A statement outside the path at which the run ended, or round which it kept going.
  [[nodiscard]] const std::optional<Line>& obstacle() const { return obstacle_; }
  /// The threads outside the cone that ran; and those of them that wrote a variable of the slice.
  [[nodiscard]] const std::set<ThreadId>& strangers() const { return strangers_; }
  [[nodiscard]] const std::set<ThreadId>& meddlers() const { return meddlers_; }
  /// By thread: the last inputs that it read outside the path.
  [[nodiscard]] const std::map<ThreadId, std::vector<const Statement*>>& free_inputs() const { return free_inputs_; }

 private:
  bool take(const Counterexample::Stride& stride, const Effect& effect, const std::optional<Expr>& input);
  bool step_freely();
  bool run_until(const std::function<bool()>& is_there, std::size_t most_effort);
  bool come_to(ThreadId thread, LocationId location);
  bool come_to_rest(const Counterexample::Stride& stride);
  [[nodiscard]] bool is_at_rest() const;
  bool tick_until(ObjectId counter, const std::function<bool()>& is_there, const std::function<bool()>& is_hopeless);

  const System& system_;
  const Slice& slice_;
  const Precision& precision_;
  const Habits& habits_;
  lts::Budget& budget_;
  Execution run_;
  Timing timing_ = Timing::Exact;
  /// Where the cone stood at the path's last interruption, and under how many frames.
  ThreadId resting_ = none;
  LocationId resting_at_ = 0;
  std::size_t depth_ = 0;
  std::size_t effort_ = 0;
  bool is_faithful_ = true;
  /// Since the last round of a loop.
  bool has_changed_ = false;
  std::optional<Line> obstacle_, last_loop_;
  std::set<ThreadId> strangers_, meddlers_;
  std::map<ThreadId, std::vector<const Statement*>> free_inputs_;
};

}  // namespace proviso::osek
