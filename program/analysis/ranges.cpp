#include "program/analysis/ranges.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <boost/pending/disjoint_sets.hpp>

#include "program/analysis/intervals.hpp"

namespace proviso::program {
namespace {

using lts::guarded::Op;

/// Makes growing ranges settle, at the constants with which a variable and its copies are compared.
class Widening {
 public:
  Widening(const Program& program, std::span<const Flow> flows)
      : variables_(program.variables), copies_(variables_.size()) {
    for (ThreadId thread = 0; thread < flows.size(); ++thread) {
      for (const Statement& statement : program.threads[thread].statements()) {
        const auto& reads = flows[thread].reads(program.threads[thread].id_of(statement));
        if (statement.kind == Statement::Kind::Assign && reads.size() == 1) {
          copies_.union_set(std::size_t{statement.variable}, std::size_t{reads.front()});
        }
      }
    }
    for (const Thread& thread : program.threads) {
      for (const Statement& statement : thread.statements()) {
        for_each_part(statement.kind == Statement::Kind::Assign ? statement.value : statement.condition,
                      [this](const Expr& part) { add_thresholds(part); });
      }
    }
  }

  /// A range that holds both, after `old` has grown `times` times before.
  Range operator()(VariableId id, const Range& old, const Range& more, unsigned times) {
    Range range = hull(old, more);
    if (times < 2) return range;
    static const std::set<Integer> none;
    const std::set<Integer>& steps = times < 10 ? thresholds_[copies_.find_set(std::size_t{id})] : none;
    const Range all = variables_[id].read.range();
    if (range.high > old.high) {
      const auto above = steps.lower_bound(range.high);
      range.high = above == steps.end() ? all.high : std::min(*above, all.high);
    }
    if (range.low < old.low) {
      const auto above = steps.upper_bound(range.low);
      range.low = std::max(all.low, above != steps.begin() ? *std::prev(above) : range.low >= 0 ? 0 : all.low);
    }
    return range;
  }

 private:
  void add_thresholds(const Expr& part) {
    if (part.op() != Op::Equal && part.op() != Op::LessEqual) return;
    if (!part[0].is_constant() && !part[1].is_constant()) return;
    const Integer value = part[part[0].is_constant() ? 0 : 1].value();
    for (const VariableId id : variables_of(part)) {
      thresholds_[copies_.find_set(std::size_t{id})].insert({value - 1, value, value + 1});
    }
  }

  std::span<const Variable> variables_;
  boost::disjoint_sets_with_storage<> copies_;
  std::map<std::size_t, std::set<Integer>> thresholds_;
};

/// A range that only grows.
struct Growing {
  Range range;
  unsigned times = 0;
};

class RangeFinder {
 public:
  RangeFinder(const Program& program, std::span<const Flow> flows, const Primitives& primitives, lts::Budget& budget)
      : program_(program),
        flows_(flows),
        primitives_(primitives),
        budget_(budget),
        widen_(program, flows),
        written_(program.variables.size()),
        readers_(program.variables.size()),
        at_start_(flows.size()) {
    for (VariableId id = 0; id < program.variables.size(); ++id) {
      const Variable& variable = program.variables[id];
      result_.values.push_back(is_own(id) ? variable.read.range() : Intervals().of(variable.initial));
    }
    for (ThreadId thread = 0; thread < flows.size(); ++thread) {
      const Thread& code = program.threads[thread];
      result_.facts.emplace_back(code.statements().size());
      for (const VariableId id : code.parameters) result_.values[id] = program.variables[id].read.range();
      for (StatementId statement = 0; statement < code.statements().size(); ++statement) {
        for (const VariableId id : flows[thread].reads(statement)) {
          if (program.variables[id].storage == Storage::Local || is_own(id)) continue;
          if (at_start_[thread].emplace(id, Growing{result_.values[id]}).second) readers_[id].push_back(thread);
        }
      }
      stale_.insert(thread);
    }
  }

  Ranges find() && {
    for (ThreadId next = 0; !stale_.empty(); ++next) {
      next = stale_.lower_bound(next) == stale_.end() ? *stale_.begin() : *stale_.lower_bound(next);
      stale_.erase(next);
      analyse(next);
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_own(VariableId id) const { return id >= primitives_.first_own_variable; }

  bool grow(VariableId id, Growing& growing, const Range& more) {
    if (growing.range.holds(more)) return false;
    growing.range = widen_(id, growing.range, more, growing.times++);
    return true;
  }

  void analyse(ThreadId thread) {
    thread_ = thread;
    writes_.clear();
    at_end_.reset();
    const Thread& code = program_.threads[thread];
    const Flow& flow = flows_[thread];
    // Only where ways meet are the intervals kept; from there they are carried along.
    std::map<LocationId, Intervals> at;
    std::map<std::pair<LocationId, VariableId>, unsigned> times_grown;
    for (const auto& [id, growing] : at_start_[thread]) at[0].ranges.emplace(id, growing.range);
    const auto arrive = [&](LocationId location, Intervals intervals) {
      const auto [known, is_new] = at.try_emplace(location, std::move(intervals));
      if (is_new) return true;
      Intervals& old = known->second;
      for (auto& [id, range] : intervals.ranges) {  // NOLINT(bugprone-use-after-move): try_emplace did not take it.
        const auto before = flow.is_loop_head(location) ? old.ranges.find(id) : old.ranges.end();
        if (before == old.ranges.end() || before->second.holds(range)) continue;
        range = widen_(id, before->second, range, times_grown[{location, id}]++);
      }
      return old.join(intervals);
    };
    for (std::set<LocationId> open{0}; !open.empty();) {
      const LocationId start = open.extract(open.begin()).value();
      for (std::vector<std::pair<LocationId, Intervals>> ways{{start, at[start]}}; !ways.empty();) {
        auto [location, before] = std::move(ways.back());
        ways.pop_back();
        if (location == code.exit()) may_restart(before);
        for (const Statement& statement : code.from(location)) {
          Intervals after = &statement == &code.from(location).back() ? std::exchange(before, {}) : before;
          budget_.charge(8 + after.ranges.size() / 4);
          if (!take(statement, after)) continue;
          if (flow.into(statement.target).size() == 1 && statement.target != 0) {
            ways.emplace_back(statement.target, std::move(after));
          } else if (arrive(statement.target, without_dead(after, statement.target))) {
            open.insert(statement.target);
          }
        }
      }
    }
    publish();
  }

  [[nodiscard]] Intervals without_dead(const Intervals& intervals, LocationId location) const {
    Intervals kept;
    for (const auto& entry : intervals.ranges) {
      if (program_.variables[entry.first].storage != Storage::Local ||
          std::ranges::binary_search(flows_[thread_].live(location), entry.first)) {
        kept.ranges.insert(kept.ranges.end(), entry);
      }
    }
    return kept;
  }

  void may_restart(const Intervals& intervals) {
    if (at_end_) {
      at_end_->join(intervals);
    } else {
      at_end_ = intervals;
    }
  }

  void publish() {
    for (const auto& [id, range] : writes_) {
      result_.values[id] = hull(result_.values[id], range);
      if (program_.variables[id].storage != Storage::Shared) continue;
      const auto [known, is_new] = written_[id].try_emplace(thread_, Growing{range});
      if (!is_new && !grow(id, known->second, range)) continue;
      std::ranges::copy_if(readers_[id], std::inserter(stale_, stale_.end()),
                           [this](ThreadId reader) { return reader != thread_; });
    }
    for (auto& [id, growing] : at_start_[thread_]) {
      if (at_end_ && grow(id, growing, at_end_->of(program_.variables[id].read))) stale_.insert(thread_);
    }
  }

  void write(VariableId id, const Range& range, const Range& stored, Intervals& intervals) {
    if (is_own(id)) return;
    intervals.ranges[id] = range;
    const auto [known, is_new] = writes_.try_emplace(id, stored);
    known->second = hull(known->second, stored);
  }

  bool take(const Statement& statement, Intervals& intervals) {
    const StatementId id = program_.threads[thread_].id_of(statement);
    for (const VariableId read : flows_[thread_].reads(id)) {
      if (is_own(read)) intervals.ranges.erase(read);
      for (const auto& [writer, growing] : written_[read]) {
        if (writer == thread_) continue;
        intervals.ranges[read] = hull(intervals.of(program_.variables[read].read), growing.range);
      }
    }
    Ranges::Fact& fact = result_.facts[thread_][id];
    if (statement.kind == Statement::Kind::Check && !fact.may_fail) {
      fact.may_fail =
          intervals.of(statement.condition).low == 0 && Intervals(intervals).assume(statement.condition, false);
    }
    const bool passes = statement.kind != Statement::Kind::Unsupported && assume(statement, intervals);
    fact.is_alive = fact.is_alive || passes || statement.kind != Statement::Kind::Branch;
    if (statement.kind == Statement::Kind::Assign) {
      const Expr& value = statement.value;
      const bool is_one_cell =
          value.op() == Op::Store && value[0].op() == Op::Variable && value[0].id() == statement.variable;
      write(statement.variable, intervals.of(value), intervals.of(is_one_cell ? value[2] : value), intervals);
    } else if (statement.kind == Statement::Kind::Choose) {
      const Expr& chosen = program_.variables[statement.variable].read;
      const Range range = chosen.type().is_array() ? chosen.range() : statement.range;
      write(statement.variable, range, range, intervals);
    } else if (statement.kind == Statement::Kind::Call) {
      for (std::size_t i = 0; i < statement.arguments.size(); ++i) {
        const Range range = intervals.of(statement.arguments[i]);
        if (fact.arguments.size() == i) fact.arguments.push_back(range);
        fact.arguments[i] = hull(fact.arguments[i], range);
      }
      if (primitives_.may_restart(statement)) may_restart(intervals);
      for (const VariableId result : statement.results) {
        const Range any = program_.variables[result].read.range();
        write(result, any, any, intervals);
      }
    }
    return passes;
  }

  /// What a condition tells of a copy that was just made, it tells of the original too.
  bool assume(const Statement& statement, Intervals& intervals) const {
    if (statement.condition.is_true()) return true;
    if (!intervals.assume(statement.condition)) return false;
    // A shared variable may have been written since. Its interval then says nothing, and the next read widens it.
    const auto tell = [&](const Variable& from, const Variable& to) {
      if (from.storage != Storage::Shared) std::ignore = intervals.restrict(to.read, intervals.of(from.read));
    };
    for (const auto& [copy, original] : flows_[thread_].fresh_copies(statement.source)) {
      tell(program_.variables[copy], program_.variables[original]);
      tell(program_.variables[original], program_.variables[copy]);
    }
    return true;
  }

  const Program& program_;
  std::span<const Flow> flows_;
  const Primitives& primitives_;
  lts::Budget& budget_;
  Widening widen_;
  Ranges result_;
  /// By shared variable: what each thread writes to it.
  std::vector<std::map<ThreadId, Growing>> written_;
  std::vector<std::vector<ThreadId>> readers_;
  /// By thread: the values that it has itself left in the variables that it reads.
  std::vector<std::map<VariableId, Growing>> at_start_;
  std::set<ThreadId> stale_;

  ThreadId thread_ = 0;
  std::map<VariableId, Range> writes_;
  std::optional<Intervals> at_end_;
};

}  // namespace

Ranges find_ranges(const Program& program, std::span<const Flow> flows, const Primitives& primitives,
                   lts::Budget& budget) {
  return RangeFinder(program, flows, primitives, budget).find();
}

}  // namespace proviso::program
