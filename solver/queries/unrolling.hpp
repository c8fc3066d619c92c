#pragma once
#include "solver/queries/control_flow.hpp"
#include "solver/queries/translation.hpp"

namespace proviso::solver {

/// Encodes the runs of an automaton as a graph without cycles, with a copy of each location for each round. All ways
/// through the copies are one formula, whose size is linear in theirs (Beyer et al.'s large-block encoding).
/// Equal graphs give equal formulas, so the names of constants do not defeat the cache.
class Unrolling {
 public:
  /// A copy of a location. If `reached` is true, the values are those of a run that is there.
  struct Visit {
    lts::StateId location;
    z3::expr reached;
    Valuation values;
  };
  /// The effect of a command.
  struct Effect {
    z3::expr guard;
    std::vector<z3::expr> inputs;
    Valuation values;
  };
  enum class RoundsEnd { AtClosedLoops, AtCutPoints };

  Unrolling(const ControlFlow& flow, const Translation& translation, RoundsEnd rounds_end);

  /// Lets runs begin in the initial state.
  void start();
  /// Lets runs begin at a location, with any values.
  Visit start_anywhere_at(lts::StateId location);

  /// Follows all runs to the end of their round, and returns where they are then.
  [[nodiscard]] std::vector<Visit> round();
  /// Lets the runs at the end of the last round go on.
  void resume();

  /// What every question about the unrolling must assert.
  [[nodiscard]] const z3::expr_vector& constraints() const { return constraints_; }
  /// That some run enters ERROR, in the rounds since this was last called.
  [[nodiscard]] z3::expr take_failure();
  /// The run from the initial state that a model of the last failure stands for.
  [[nodiscard]] lts::guarded::Run run_of(const z3::model& model) const;
  [[nodiscard]] std::size_t size() const { return arrivals_.size(); }

  [[nodiscard]] Valuation any_values(lts::StateId location);
  [[nodiscard]] Effect effect(const lts::guarded::Command& command, Valuation values);

 private:
  static constexpr std::size_t none = -1;
  /// In place of a command: the run only passes from one round into the next.
  static constexpr std::uint32_t stays = -1;
  struct Arrival {
    z3::expr taken;
    Valuation values;
    std::size_t source = none;
    std::uint32_t command = 0;
    std::vector<z3::expr> inputs;
  };
  using Waiting = std::map<std::uint32_t, std::vector<std::size_t>>;  // Arrivals, by the rank of their location.

  [[nodiscard]] z3::expr fresh(lts::guarded::VariableId variable);
  [[nodiscard]] z3::expr fresh_flag();
  void arrive(lts::StateId target, bool closes_loop, Arrival arrival);
  [[nodiscard]] std::size_t merge(lts::StateId location, std::vector<std::size_t> arrivals);
  void leave(std::size_t visit);

  const ControlFlow& flow_;
  const Translation& translation_;
  RoundsEnd rounds_end_;
  z3::expr_vector constraints_;
  std::vector<Arrival> arrivals_;
  std::vector<Visit> visits_;
  std::vector<std::vector<std::size_t>> ways_in_;  // By visit.
  Waiting this_round_, next_round_;
  std::vector<std::size_t> ends_, failures_, last_failures_;
  std::size_t names_ = 0;
};

}  // namespace proviso::solver
