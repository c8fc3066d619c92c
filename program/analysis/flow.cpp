#include "program/analysis/flow.hpp"

#include <algorithm>
#include <set>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dominator_tree.hpp>

#include "lts/reduce/components.hpp"

namespace proviso::program {

Flow::Flow(const Thread& thread, std::span<const Variable> variables)
    : thread_(&thread), into_(thread.location_count(), [&](const auto& put) {
        for (const Statement& statement : thread.statements()) put(statement.target, thread.id_of(statement));
      }) {
  reads_.reserve(thread.statements().size());
  for (const Statement& statement : thread.statements()) reads_.push_back(statement.reads());
  find_live_variables(variables);
  find_loops();
  find_joins();
}

void Flow::find_live_variables(std::span<const Variable> variables) {
  live_.resize(thread_->location_count());
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (LocationId location = thread_->exit(); location-- > 0;) {
      std::vector<VariableId> live;
      for (const Statement& statement : thread_->from(location)) {
        std::ranges::copy_if(live_[statement.target], std::back_inserter(live),
                             [&](VariableId id) { return !std::ranges::contains(statement.writes(), id); });
        std::ranges::copy_if(reads_[thread_->id_of(statement)], std::back_inserter(live),
                             [&](VariableId id) { return variables[id].storage == Storage::Local; });
      }
      std::ranges::sort(live);
      live.erase(std::unique(live.begin(), live.end()), live.end());
      has_grown = has_grown || live != live_[location];
      live_[location] = std::move(live);
    }
  }
}

Copies Flow::fresh_copies(LocationId location) const {
  constexpr int furthest = 10;
  Copies copies;
  std::vector<VariableId> changed;
  for (int back = 0; back < furthest && location != 0 && into(location).size() == 1; ++back) {
    const Statement& earlier = thread_->statements()[into(location).front()];
    if (earlier.kind == Statement::Kind::Call) break;
    const Expr& value = earlier.value;
    if (earlier.kind == Statement::Kind::Assign && value.op() == lts::guarded::Op::Variable &&
        value.type().is_integer() &&
        std::ranges::count(changed, earlier.variable) + std::ranges::count(changed, value.id()) == 0) {
      copies.emplace_back(earlier.variable, value.id());
    }
    changed.append_range(earlier.writes());
    location = earlier.source;
  }
  return copies;
}

void Flow::find_loops() {
  const LocationId count = thread_->location_count();
  const lts::Buckets<lts::Edge> edges(count, [&](const auto& put) {
    for (const Statement& statement : thread_->statements()) put(statement.source, {lts::tau, statement.target});
  });
  lts::StrongComponents components = lts::strong_components(count, [&](lts::StateId state) { return edges[state]; });
  loops_ = std::move(components.of);
  is_loop_head_.resize(count);
  is_endless_.resize(count);
  std::vector<bool> has_way_out(components.count);
  for (const Statement& statement : thread_->statements()) {
    if (statement.target <= statement.source) is_loop_head_[statement.target] = true;
    if (loops_[statement.source] != loops_[statement.target]) has_way_out[loops_[statement.source]] = true;
  }
  for (LocationId location = 0; location < thread_->exit(); ++location) {
    is_endless_[location] = !has_way_out[loops_[location]];
    has_way_out[loops_[location]] = true;
  }
}

// Control dependence as in Ferrante, Ottenstein and Warren.
void Flow::find_joins() {
  const LocationId count = thread_->location_count(), exit = thread_->exit();
  boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS> reversed(count);
  for (const Statement& statement : thread_->statements()) add_edge(statement.target, statement.source, reversed);
  for (LocationId location = 0; location < count; ++location) {
    if (is_endless_[location]) add_edge(exit, location, reversed);
  }
  std::vector<std::size_t> dominators(count, exit);
  boost::lengauer_tarjan_dominator_tree(
      reversed, std::size_t{exit},
      boost::make_iterator_property_map(dominators.begin(), get(boost::vertex_index, reversed)));
  joins_.assign(dominators.begin(), dominators.end());
  controllers_ = lts::Buckets<LocationId>(count, [&](const auto& put) {
    for (const Statement& statement : thread_->statements()) {
      for (LocationId at = statement.target; at != joins_[statement.source]; at = joins_[at]) put(at, statement.source);
    }
  });
}

std::vector<StatementId> Flow::region(LocationId location) const {
  std::vector<StatementId> statements;
  std::set<LocationId> seen{location, joins_[location]};
  for (std::vector<LocationId> open{location}; !open.empty();) {
    const LocationId source = open.back();
    open.pop_back();
    for (const Statement& statement : thread_->from(source)) {
      statements.push_back(thread_->id_of(statement));
      if (seen.insert(statement.target).second) open.push_back(statement.target);
    }
  }
  return statements;
}

}  // namespace proviso::program
