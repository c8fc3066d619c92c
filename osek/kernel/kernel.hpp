#pragma once
#include <algorithm>

#include <boost/container/small_vector.hpp>

#include "osek/kernel/system.hpp"

namespace proviso::osek {

/// Who runs and who is next. Where each thread stands, and the values of the variables, are kept by the caller.
struct KernelState {
  template <class Item>
  using List = boost::container::small_vector<Item, 4>;
  enum class Phase : std::uint8_t { Booting, Starting, Running, Stopping, Off };
  /// How the running task is about to lose the processor.
  enum class Leaving : std::uint8_t { No, Preempted, Yields, Waits, Ends, Chains };
  enum class Readiness : std::uint8_t { New, Released, Preempted };

  struct Request {
    ObjectId task;
    Rank priority;
    Readiness readiness;
    bool operator==(const Request&) const = default;
  };
  /// A resource that is taken, or interrupts that are masked.
  struct Hold {
    ThreadId holder;
    Service opener;
    ObjectId resource;
    bool operator==(const Hold&) const = default;
  };

  Phase phase = Phase::Booting;
  Leaving leaving = Leaving::No;
  ObjectId mode = 0, running = none, successor = none;
  /// The threads that stand above the running task, innermost last.
  List<ThreadId> frames;
  /// In the order in which they will run.
  List<Request> ready;
  /// Both sorted.
  List<ObjectId> waiting, pending;
  /// Latest last.
  List<Hold> holds;

  /// The unfinished instances of a task.
  [[nodiscard]] std::size_t activations(ObjectId task) const;
  [[nodiscard]] bool is_waiting(ObjectId task) const { return std::ranges::binary_search(waiting, task); }
  [[nodiscard]] bool is_idle() const { return frames.empty() && running == none && ready.empty(); }
  bool operator==(const KernelState&) const = default;
};

[[nodiscard]] std::size_t hash_value(const KernelState& state);

/// A thread begins, ends, or changes its state.
struct Notice {
  Happening::Type type;
  ThreadId thread;
};

/// One way in which a step of the kernel can go. The guards of a step's outcomes leave no case out.
struct Outcome {
  KernelState state;
  Effect effect;
  std::vector<Notice> notices;
  /// What the first argument of the call names.
  ObjectId object = none;
  Status status = Status::Ok;
  /// Why the step is an error, if it is one.
  std::string_view fault;
  /// The caller goes on after the call, makes it again, or starts from the top when it next runs. Void is for a step
  /// that the stated timing rules out.
  enum class Then : std::uint8_t { GoesOn, Repeats, Restarts, Void } then = Then::GoesOn;
  /// The threads outside the cone on whose state the outcome is a guess.
  std::vector<ThreadId> guessed;
};

/// The rules of OSEK OS 2.2.3 on one core, for the threads of a cone. What the others do to those is the caller's
/// affair, and may_act() says when they can. With all threads in the cone the rules are exact.
class Kernel {
 public:
  /// `cone` is by thread, and has main.
  Kernel(const System& system, std::vector<bool> cone);

  [[nodiscard]] bool has(ThreadId thread) const { return thread != none && cone_[thread]; }
  [[nodiscard]] KernelState initial() const { return {.frames = {system_.main}}; }
  /// None while no task runs, and also between the tasks.
  [[nodiscard]] ThreadId current(const KernelState& state) const;

  /// A caller outside the cone has only the effects that a successful call has on others.
  [[nodiscard]] std::vector<Outcome> call(const KernelState& state, ThreadId caller, const Statement& call,
                                          std::span<const Expr> arguments) const;
  /// The current thread has come to its end.
  [[nodiscard]] Outcome finish(const KernelState& state) const;
  /// No thread is current, and some task is ready. Interrupts can still come first.
  [[nodiscard]] Outcome dispatch(const KernelState& state) const;
  /// For one of System::sources.
  [[nodiscard]] bool can_interrupt(const KernelState& state, ThreadId source) const;
  [[nodiscard]] std::vector<Outcome> interrupt(const KernelState& state, ThreadId source) const;
  /// Whether a thread outside the cone could be running.
  [[nodiscard]] bool may_act(const KernelState& state, ThreadId outsider) const;
  /// An outcome for each hook of the cone that could now be called on behalf of a thread outside it.
  [[nodiscard]] std::vector<Outcome> hooks_for_outsiders(const KernelState& state) const;

 private:
  friend class ServiceCall;

  [[nodiscard]] Rank priority(const KernelState& state) const;
  [[nodiscard]] bool accepts(const KernelState& state, ThreadId source) const;
  /// What the stated deadlines demand before a counter ticks.
  [[nodiscard]] Expr may_tick(ObjectId counter) const;
  void set(Outcome& outcome, VariableId variable, Integer value) const;
  void enter(Outcome& outcome, ThreadId thread, std::optional<Expr> argument = std::nullopt) const;
  void activate(Outcome& outcome, ObjectId task) const;
  void enqueue(Outcome& outcome, KernelState::Request request) const;
  void leave(Outcome& outcome, KernelState::Leaving how) const;
  /// Does all that follows from a change without another step: hooks, pending interrupts, preemption.
  void settle(Outcome& outcome) const;
  void autostart(Outcome& outcome) const;
  void switch_out(Outcome& outcome) const;
  [[nodiscard]] bool take_pending(Outcome& outcome) const;

  const System& system_;
  std::vector<bool> cone_;
  /// The tasks that are not in the cone, and the most urgent of them.
  std::vector<ThreadId> outside_tasks_;
  Rank outside_rank_ = 0;
};

}  // namespace proviso::osek
