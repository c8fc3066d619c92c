#pragma once
#include <cstdint>
#include <optional>
#include <string>

#include <z3++.h>

#include "solver/policy/answer.hpp"
#include "solver/policy/situation.hpp"
#include "solver/policy/watchdog.hpp"

namespace proviso::solver {

struct Allowance {
  std::uint64_t work = 0;  ///< In units of Z3's resource counter; 0 for no limit.
  std::optional<Seconds> time;

  /// What `action` may spend. With a clock, the time cuts short a search that Z3's counter all but misses.
  [[nodiscard]] static Allowance of(const Action& action, const Situation& situation, bool has_clock);
};

/// Carries out actions on one formula. The soundness of every policy rests on this class alone.
class Episode {
 public:
  Episode(const Preset& preset, const z3::expr_vector& assertions, const lts::Limits& limits);

  [[nodiscard]] Observation observe();
  /// Z3 cannot limit the work of a rewrite, only its time. Throws std::bad_alloc if Z3 runs out of memory.
  [[nodiscard]] Outcome apply(const Action& action, const Allowance& allowance);

  /// After Outcome::Sat.
  [[nodiscard]] const z3::model& model() const { return *model_; }
  /// After Outcome::Failed.
  [[nodiscard]] const std::string& failure() const { return failure_; }
  /// Z3's resource counter, and the work of the searches that bypass Z3.
  [[nodiscard]] std::uint64_t work() const;
  /// The time that went into evaluating models.
  [[nodiscard]] Seconds checking_time() const { return checking_time_; }

 private:
  z3::goal& goal();
  Outcome rewrite(const z3::tactic& tactic, const Allowance& allowance);
  Outcome solve(z3::solver solver, bool on_original, const Allowance& allowance);
  Outcome search(const Allowance& allowance);
  Outcome finish(const Allowance& allowance);
  Outcome accept(const z3::model& model, const Allowance& allowance);
  Outcome fail(std::string reason);

  const Preset& preset_;
  const lts::Limits& limits_;
  z3::expr_vector assertions_;
  std::optional<z3::goal> goal_;
  bool rewritten_ = false;
  std::optional<z3::model> model_;
  std::string failure_;
  Seconds checking_time_{};
  std::uint64_t search_work_ = 0;
  Watchdog watchdog_;
};

/// The action's tactics in sequence, or nothing if this version of Z3 lacks a tactic or a parameter.
[[nodiscard]] std::optional<z3::tactic> make_tactic(z3::context& context, const Action& action);

/// Whether this version of Z3 has all that the action needs.
[[nodiscard]] bool is_available(z3::context& context, const Action& action);

/// Z3's resource counter: all the work done in the context so far.
[[nodiscard]] std::uint64_t work_done(z3::context& context);

}  // namespace proviso::solver
