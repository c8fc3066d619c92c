#pragma once
#include "osek/kernel/kernel.hpp"

namespace proviso::osek {

/// Works out the outcomes of one call. `guard_` is what is left once the cases so far are dealt with.
class ServiceCall {
 public:
  ServiceCall(const Kernel& kernel, const KernelState& state, ThreadId caller, const Statement& call,
              std::span<const Expr> arguments)
      : kernel_(kernel),
        system_(kernel.system_),
        state_(state),
        caller_(caller),
        call_(call),
        service_(service_of(call)),
        arguments_(arguments) {}

  std::vector<Outcome> outcomes() &&;

 private:
  using Op = lts::guarded::Op;
  using Leaving = KernelState::Leaving;
  using Change = std::function<void(Outcome&)>;
  static constexpr program::Type word{32};
  /// Kernels count the nesting of masks in a byte.
  static constexpr std::size_t deepest_mask = 255;

  static Expr number(Integer value, program::Type type = word) { return Expr::constant(type, value); }
  static Expr is_zero(const Expr& value) { return equal(value, number(0, value.type())); }

  [[nodiscard]] Expr argument(std::size_t place, program::Type type = word) const;
  [[nodiscard]] bool holds(Service opener) const;
  [[nodiscard]] bool is_inside_mask() const;

  /// Without a value, the result may be anything.
  void give(Outcome& outcome, std::size_t place, const std::optional<Expr>& value) const;
  void add(const Expr& condition, Status status, const Change& change);
  void succeed(const Change& change = {}, const Expr& condition = {}) { add(condition, Status::Ok, change); }

  void fail(Status status, std::string_view why, const Expr& condition = {}, ThreadId guessed = none);
  void call_error_hook(Outcome& outcome) const;
  void answer(const Expr& value);
  void guess(std::vector<ThreadId> threads);

  void serve();
  /// Adds the failure, if there may be one. Returns whether there may be room.
  bool has_room_for(ObjectId task, const Expr& is_error = {});
  void activate(ObjectId task, const Expr& is_error = {});
  void give_up_processor();
  void tell_of_task();

  /// The place among the holds of the caller's latest by `opener`.
  [[nodiscard]] std::optional<std::size_t> latest(Service opener) const;
  void release(std::size_t place);
  void unmask();
  void use_resource();

  /// Visits each variable of a task's events in which the mask may have bits, with those bits.
  void for_each_share(const System::TaskFacts& task, const Expr& mask,
                      const std::function<void(const Expr&, const Expr&)>& visit) const;
  void use_events_of(ObjectId id, const Expr& wide_mask);
  void use_own_events();

  void start_or_stop();
  void tick(ObjectId counter, Outcome::Then then, const Expr& condition);
  void expire();
  void use_alarm();
  void set_alarm(const Counter& counter, const Expr& now, const Expr& is_free);

  const Kernel& kernel_;
  const System& system_;
  const KernelState& state_;
  ThreadId caller_;
  const Statement& call_;
  Service service_;
  std::span<const Expr> arguments_;
  ObjectId object_ = none;
  Expr guard_;
  std::vector<Outcome> outcomes_;
};

}  // namespace proviso::osek
