#pragma once
#include <map>
#include <memory>
#include <span>

#include "lts/base/budget.hpp"
#include "solver/training/corpus.hpp"
#include "solver/training/memo.hpp"

namespace proviso::solver {

/// Says what actions do and cost: from the memo where it can, and else by running Z3. Its methods throw lts::Stopped
/// when the limits end the run, and lts::InputError for a bad formula.
class Laboratory {
 public:
  /// No measurement runs for much longer than `time_limit` seconds.
  Laboratory(const Preset& preset, double time_limit, Memo& memo, const lts::Limits& limits);
  Laboratory(const Laboratory&) = delete;
  Laboratory& operator=(const Laboratory&) = delete;
  ~Laboratory();

  [[nodiscard]] const Preset& preset() const { return preset_; }
  [[nodiscard]] double time_limit() const { return time_limit_; }
  /// The actions that this version of Z3 lacks.
  [[nodiscard]] ActionSet missing() const { return missing_; }

  /// The first look at a formula.
  [[nodiscard]] const Measurement& observe(const Formula& formula);
  /// `action`, in the situation that followed from the formula by `rewrites`.
  [[nodiscard]] const Measurement& measure(const Formula& formula, std::span<const std::size_t> rewrites,
                                           const Situation& situation, std::size_t action);

 private:
  struct Bench;

  Bench& prepare(const Formula& formula, std::span<const std::size_t> rewrites);
  Measurement run(const Formula& formula, std::span<const std::size_t> rewrites, const Situation& situation,
                  const Action& action);
  [[nodiscard]] std::uint64_t key(const Formula& formula, const Census& goal, std::size_t action) const;
  [[nodiscard]] const Measurement* at_other_effort(const Formula& formula, const Situation& situation,
                                                   std::size_t action) const;
  void cross_check(const Formula& formula, Outcome outcome, const Action& action);

  const Preset& preset_;
  double time_limit_;
  Memo& memo_;
  const lts::Limits& limits_;
  ActionSet missing_ = 0;
  std::uint64_t conditions_;
  std::vector<std::uint64_t> action_digests_;
  std::map<std::uint64_t, std::pair<Outcome, const Action*>> answers_;
  std::unique_ptr<Bench> bench_;
};

}  // namespace proviso::solver
