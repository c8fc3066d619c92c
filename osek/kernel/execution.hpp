#pragma once
#include "osek/kernel/monitor.hpp"
#include "osek/kernel/site.hpp"
#include "program/memory.hpp"

namespace proviso::osek {

/// All that the environment decides in one run.
struct Script {
  struct Decision {
    std::uint64_t step;
    /// An interrupt, or else an input.
    ThreadId source = none;
    Expr value;
  };
  std::vector<Decision> decisions;
  std::uint64_t steps = 0;
};

/// A run of the whole system on concrete values. It shares the kernel's rules with the abstraction, and nothing else.
class Execution {
 public:
  struct Failure {
    Site site;
    /// The run up to and with the step that fails.
    std::uint64_t steps;
    /// If it depends on a value that is only approximated: where that comes from.
    const Statement* approximation;
  };
  /// A step that has just been taken. Only one of the kernel's has an outcome.
  struct Step {
    ThreadId thread;
    const Statement* statement;
    const Outcome* outcome;
    std::span<const Expr> arguments;
  };

  Execution(const System& system, std::span<const Monitor> monitors);

  [[nodiscard]] const KernelState& state() const { return state_; }
  [[nodiscard]] const program::Memory& memory() const { return memory_; }
  [[nodiscard]] ThreadId current() const { return kernel_.current(state_); }
  [[nodiscard]] LocationId location(ThreadId thread) const { return threads_[thread].location; }
  [[nodiscard]] bool is_cut(ThreadId thread) const { return threads_[thread].is_cut; }
  [[nodiscard]] const std::vector<lts::StateId>& watched() const { return watched_; }
  /// Null if no thread is current, or it is at its end.
  [[nodiscard]] const Statement* next() const;
  /// The system is off, or the last statement could not be passed.
  [[nodiscard]] bool is_over() const { return is_stuck_ || state_.phase == KernelState::Phase::Off; }
  [[nodiscard]] bool can_step() const { return !is_over() && !state_.is_idle(); }

  /// A statement, a return or a dispatch. Without `input`, a clobber changes nothing, and any other choice is the
  /// value nearest to zero.
  void step(const std::optional<Expr>& input = std::nullopt);
  /// Returns false, and does nothing, if it cannot come now.
  bool interrupt(ThreadId source);
  /// Runs a script that an execution of the same system has made.
  void follow(const Script& script);

  /// The first of each site, in order.
  [[nodiscard]] const std::vector<Failure>& failures() const { return failures_; }
  [[nodiscard]] const Script& script() const { return script_; }
  /// Where the approximation comes from on which the place of this thread, or the kernel's state, depends.
  [[nodiscard]] const Statement* approximation(ThreadId thread) const;

  std::function<void(const Step&)> on_step;

 private:
  struct Progress {
    LocationId location = 0;
    /// An interrupt came while it was current, and it has not gone on since.
    bool is_cut = false;
    /// Until it gets to `join`, its way depends on this approximation.
    const Statement* doubt = nullptr;
    LocationId join = 0;
  };

  void take(ThreadId thread, const Statement& statement, const std::optional<Expr>& input);
  void call(ThreadId thread, const Statement& statement, const std::optional<Expr>& input);
  void apply(ThreadId thread, const Statement* call, Outcome& outcome, std::span<const Expr> arguments = {});
  void move(ThreadId thread, LocationId target);
  void look_for_races(ThreadId thread, const Statement& statement);
  void spread_doubt(ThreadId thread, const Statement& statement, const Statement* doubt);
  void fail(Site site, const Statement* doubt = nullptr);

  const System& system_;
  std::span<const Monitor> monitors_;
  Kernel kernel_;
  KernelState state_;
  program::Memory memory_;
  std::vector<Progress> threads_;
  std::vector<lts::StateId> watched_;
  bool is_stuck_ = false;
  Script script_;
  std::vector<Failure> failures_;
  std::set<Site> failed_;
  /// The approximation on which each variable depends; and one on which the kernel's state does.
  std::vector<const Statement*> doubts_;
  const Statement* kernel_doubt_ = nullptr;
};

}  // namespace proviso::osek
