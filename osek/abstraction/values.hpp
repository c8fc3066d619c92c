#pragma once
#include <boost/container/small_vector.hpp>

#include "osek/abstraction/numbering.hpp"
#include "osek/abstraction/precision.hpp"
#include "program/analysis/intervals.hpp"

namespace proviso::osek {

/// The part of an abstraction's data that needs no solver: an interval, mostly of one value, for each variable that is
/// followed, and for each cell of such an array. States are never joined, so intervals of one state go together.
class Values {
 public:
  /// By slot: the number of an interval, or 0 if nothing is known.
  using State = std::vector<std::uint32_t>;

  Values(const System& system, const Precision& precision);

  [[nodiscard]] State initial();
  [[nodiscard]] bool follows(VariableId variable) const { return slots_.contains(variable); }
  void forget(State& state, VariableId variable) const;
  /// Without all but these variables.
  [[nodiscard]] State only(const State& state, std::span<const VariableId> variables) const;

  /// Calls `go_on(before, after)` for each case in which the effect is possible: with the state in which its guard
  /// holds, and the one after its updates. A variable with few values is split into them where that tells more.
  /// `variables` are those of the effect, whose chosen ones are forgotten already.
  void take(const State& state, const Effect& effect, std::span<const VariableId> variables,
            const std::function<void(const State&, State)>& go_on);

  /// The expression with what the state knows of its variables.
  [[nodiscard]] Expr narrowed(const Expr& expression, const State& state) const;
  [[nodiscard]] Expr description(const State& state) const;

  /// The variables that were given more different intervals than are followed.
  [[nodiscard]] const std::set<VariableId>& overflowed() const { return overflowed_; }
  [[nodiscard]] std::size_t count(VariableId variable) const;

 private:
  struct Slots {
    std::uint32_t first, count;
    std::size_t limit;
    std::set<std::uint32_t> admitted;
  };
  struct RangeHash {
    std::size_t operator()(const Range& range) const { return range.low * 0x9E3779B97F4A7C15 + range.high; }
  };
  /// While an effect is worked out, a cell is a variable with this number plus its slot.
  static constexpr VariableId first_cell = VariableId{1} << 31U;

  [[nodiscard]] Range range(const State& state, VariableId variable, std::uint32_t slot) const;
  [[nodiscard]] Expr with_cells(const Expr& expression, const State& state, program::Intervals& known) const;
  [[nodiscard]] std::optional<VariableId> open_among(const Expr& expression, const program::Intervals& known) const;
  void work_out(const State& state, const Effect& effect, program::Intervals known, bool has_arrays,
                const std::function<void(const State&, State)>& go_on);
  [[nodiscard]] bool update(State& after, const program::Update& update, const State& before, program::Intervals& known,
                            bool has_arrays);
  /// Returns false if the variable never has a value of the range.
  [[nodiscard]] bool admit(State& state, VariableId variable, std::uint32_t cell, Range range);

  const System& system_;
  boost::container::flat_map<VariableId, Slots> slots_;
  /// By slot.
  std::vector<VariableId> owners_;
  Numbering<Range, RangeHash> ranges_;
  std::set<VariableId> overflowed_;
};

}  // namespace proviso::osek
