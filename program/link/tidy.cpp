#include "program/link/tidy.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <ranges>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include "lts/base/buckets.hpp"

namespace proviso::program {
namespace {

/// Tells whether every way to one location passes another (Cooper, Harvey and Kennedy, "A Simple, Fast Dominance
/// Algorithm", 2001). Boost's algorithm recurses as deep as the thread is long.
class Dominators {
 public:
  Dominators(const Thread& thread, const lts::Buckets<StatementId>& into, lts::Budget& budget)
      : first_(thread.location_count()), size_(thread.location_count(), 1) {
    const LocationId count = thread.location_count(), unknown = count;
    std::vector<LocationId> parent(count, unknown);
    parent[0] = 0;
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (LocationId location = 1; location < count; ++location) {
        LocationId common = into[location].empty() ? 0 : unknown;
        for (const StatementId id : std::views::reverse(into[location])) {
          LocationId other = thread.statements()[id].source;
          if (parent[other] == unknown) continue;
          if (common == unknown) common = other;
          for (; common != other; budget.charge(1)) {
            LocationId& later = common > other ? common : other;
            later = parent[later];
          }
        }
        has_changed |= std::exchange(parent[location], common) != common;
      }
    }
    // A parent comes before its children, so each subtree can be given an interval without a walk of the tree.
    for (LocationId location = count; --location > 0;) {
      first_[location] = size_[parent[location]];
      size_[parent[location]] += size_[location];
    }
    for (LocationId location = 1; location < count; ++location) first_[location] += first_[parent[location]];
  }

  [[nodiscard]] bool dominates(LocationId a, LocationId b) const {
    return first_[a] <= first_[b] && first_[b] < first_[a] + size_[a];
  }

 private:
  std::vector<LocationId> first_, size_;
};

class Tidier {
 public:
  Tidier(const Thread& thread, std::span<const Variable> variables, lts::Budget& budget)
      : budget_(budget),
        thread_(thread),
        variables_(variables),
        statements_(thread.statements().begin(), thread.statements().end()),
        into_(thread.location_count(),
              [&](const auto& put) {
                for (const Statement& statement : thread.statements()) put(statement.target, thread.id_of(statement));
              }),
        is_dropped_(statements_.size()) {
    for (const Statement& statement : thread.statements()) {
      for (const VariableId id : statement.reads()) {
        if (variables[id].storage == Storage::Local) readers_[id].push_back(statement.source);
      }
    }
    if (thread.result) readers_[*thread.result].push_back(thread.exit());
  }

  Thread run() && {
    const std::vector<VariableId> unset = drop_needless_choices();
    for (StatementId id = 0; id < statements_.size(); ++id) absorb_copy(id);

    std::vector<LocationId> next(thread_.location_count());
    std::ranges::iota(next, 0);
    std::vector<Statement> kept;
    const auto resolved = [&](LocationId location) {
      while (next[location] != location) location = next[location] = next[next[location]];
      return location;
    };
    for (StatementId id = 0; id < statements_.size(); ++id) {
      Statement& statement = statements_[id];
      if (is_dropped_[id] && resolved(statement.target) != statement.source) {
        next[statement.source] = statement.target;
      } else {
        kept.push_back(std::move(statement));
      }
    }
    for (Statement& statement : kept) statement.target = resolved(statement.target);
    std::vector<Statement> prologue;
    prologue.reserve(unset.size());
    for (const VariableId id : std::views::reverse(unset)) {
      prologue.push_back({.kind = Statement::Kind::Choose,
                          .variable = id,
                          .range = variables_[id].read.type().range(),
                          .choice = Choice::Indeterminate,
                          .place = variables_[id].place,
                          .text = variables_[id].name});
    }
    return thread_.with(std::move(kept), resolved(0), prologue);
  }

 private:
  /// Walks back from the reads of each Local to its writes. Returns those for which a walk arrives at the entry.
  std::vector<VariableId> drop_needless_choices() {
    // By variable: where its first write leads, if nothing else leads there and none of its writes may be dropped.
    boost::unordered_flat_map<VariableId, std::optional<LocationId>> written_at;
    for (StatementId id = 0; id < statements_.size(); ++id) {
      const Statement& statement = statements_[id];
      is_dropped_[id] = statement.kind == Statement::Kind::Choose &&
                        variables_[statement.variable].storage == Storage::Local &&
                        (statement.choice == Choice::Indeterminate || statement.choice == Choice::Clobber);
      for (const VariableId variable : statement.writes()) {
        const auto [known, is_first] = written_at.try_emplace(variable);
        if (is_first && statement.target != 0 && into_[statement.target].size() == 1) known->second = statement.target;
        if (is_dropped_[id]) known->second.reset();
      }
    }
    const Dominators dominators(thread_, into_, budget_);
    std::vector<VariableId> unset;
    std::vector<VariableId> visitor(thread_.location_count(), variables_.size());
    for (const auto& [variable, readers] : readers_) {
      const std::optional<LocationId> written = written_at[variable];
      const auto follows_write = [&](LocationId reader) { return dominators.dominates(*written, reader); };
      if (written && std::ranges::all_of(readers, follows_write)) continue;
      for (std::vector<LocationId> pending = readers; !pending.empty();) {
        const LocationId location = pending.back();
        pending.pop_back();
        if (std::exchange(visitor[location], variable) == variable) continue;
        budget_.charge(into_[location].size());
        for (const StatementId id : into_[location]) {
          if (std::ranges::contains(statements_[id].writes(), variable)) {
            is_dropped_[id] = false;
          } else {
            pending.push_back(statements_[id].source);
          }
        }
      }
      if (visitor[0] == variable && !std::ranges::contains(thread_.parameters, variable)) unset.push_back(variable);
    }
    std::ranges::sort(unset);
    return unset;
  }

  void absorb_copy(StatementId id) {
    const Statement& copy = statements_[id];
    if (copy.kind != Statement::Kind::Assign || copy.value.op() != lts::guarded::Op::Variable) return;
    const VariableId temporary = copy.value.id();
    const Storage storage = variables_[copy.variable].storage;
    if (!variables_[temporary].name.empty() || storage == Storage::Shared || readers_[temporary].size() != 1) return;
    StatementId before = id;
    do {
      const LocationId location = statements_[before].source;
      if (location == 0 || into_[location].size() != 1) return;
      before = into_[location].front();
    } while (is_dropped_[before]);
    Statement& origin = statements_[before];
    // Only a Local may be read into from something Shared, or receive the results of a call.
    if (!std::ranges::contains(origin.writes(), temporary) || std::ranges::contains(origin.writes(), copy.variable) ||
        (storage != Storage::Local && origin.kind != Statement::Kind::Choose)) {
      return;
    }
    if (origin.kind != Statement::Kind::Call) origin.variable = copy.variable;
    std::ranges::replace(origin.results, temporary, copy.variable);
    is_dropped_[id] = true;
  }

  lts::Budget& budget_;
  const Thread& thread_;
  std::span<const Variable> variables_;
  std::vector<Statement> statements_;
  lts::Buckets<StatementId> into_;
  std::vector<bool> is_dropped_;
  boost::unordered_flat_map<VariableId, std::vector<LocationId>> readers_;
};

}  // namespace

Thread tidied(const Thread& thread, std::span<const Variable> variables, lts::Budget& budget) {
  return Tidier(thread, variables, budget).run();
}

}  // namespace proviso::program
