#include "program/paths/routes.hpp"

#include <algorithm>
#include <deque>
#include <ranges>

#include <fmt/format.h>

namespace proviso::program {

Routes::Routes(const Thread& thread, std::uint32_t unroll) : thread_(thread), unroll_(unroll) {
  for (const Statement& statement : thread.statements()) {
    if (statement.target <= statement.source) loop_ends_[statement.target] = statement.source;
  }
  // With goto, loops may overlap without nesting.
  for (auto& [head, end] : std::views::reverse(loop_ends_)) {
    for (auto inner = loop_ends_.upper_bound(head); inner != loop_ends_.end() && inner->first <= end; ++inner) {
      end = std::max(end, inner->second);
    }
  }
}

bool Routes::is_decision(LocationId location) const {
  const auto arms = thread_.from(location);
  return arms.size() > 1 && !arms.front().text.empty();
}

bool Routes::is_loop_test(LocationId location) const {
  return std::any_of(loop_ends_.begin(), loop_ends_.upper_bound(location), [&](const auto& loop) {
    const auto leaves = [&](const Statement& arm) { return arm.target > loop.second; };
    return location <= loop.second && std::ranges::any_of(thread_.from(location), leaves);
  });
}

const Routes::Leg& Routes::leg(std::optional<StatementId> decision) {
  const auto [known, is_new] = legs_.try_emplace(decision);
  Leg& leg = known->second;
  if (!is_new) return leg;
  const LocationId start = decision ? thread_.statements()[*decision].target : 0;
  // A made-up branch may have an arm that ends the run. The leg is the way on, if there is one.
  std::map<LocationId, StatementId> reached_by{{start, 0}};
  std::optional<StatementId> ending;
  std::optional<LocationId> end;
  LocationId last = start;
  for (std::deque<LocationId> queue{start}; !queue.empty() && !end; queue.pop_front()) {
    last = queue.front();
    if (is_decision(last) || last == thread_.exit()) end = last;
    for (const Statement& statement : thread_.from(last)) {
      if (statement.kind == Statement::Kind::Unsupported || statement.condition.is_false()) {
        ending = ending.value_or(thread_.id_of(statement));
      } else if (reached_by.emplace(statement.target, thread_.id_of(statement)).second) {
        queue.push_back(statement.target);
      }
    }
  }
  leg.is_endless = !end && !ending;
  leg.end = end.value_or(ending ? thread_.exit() : last);
  if (!end && ending) {
    leg.statements.push_back(*ending);
    last = thread_.statements()[*ending].source;
  }
  for (; last != start; last = thread_.statements()[leg.statements.back()].source) {
    leg.statements.push_back(reached_by.at(last));
  }
  if (decision) leg.statements.push_back(*decision);
  std::ranges::reverse(leg.statements);
  return leg;
}

bool Routes::advance(const Leg& leg, Rounds& rounds) const {
  for (const StatementId id : leg.statements) {
    const Statement& statement = thread_.statements()[id];
    if (statement.target <= statement.source && ++rounds[statement.target] > unroll_) return false;
    std::erase_if(rounds, [&](const auto& loop) {
      return statement.target < loop.first || statement.target > loop_ends_.at(loop.first);
    });
  }
  return !leg.is_endless;
}

void Routes::add_lines(std::span<const StatementId> statements, std::vector<Place>& lines) const {
  for (const StatementId id : statements) {
    const Statement& statement = thread_.statements()[id];
    const Place line{statement.place.file, statement.place.line};
    const bool is_declaration = statement.kind == Statement::Kind::Choose && statement.choice == Choice::Indeterminate;
    if (line.line != 0 && !is_declaration && (lines.empty() || lines.back() != line)) lines.push_back(line);
  }
}

void Routes::limit_decisions(std::size_t count) {
  constexpr std::size_t most = 2000;
  if (count > most) throw lts::Stopped(fmt::format("a path has more decisions than the limit of {}", most));
}

std::uint64_t Routes::count_all(lts::Budget& budget) {
  // Outside loops no rounds are open. Counting from the end there keeps the recursion to the depth of one loop.
  std::vector<bool> is_in_loop(thread_.location_count());
  LocationId marked = 0;
  for (const auto& [head, end] : loop_ends_) {
    for (marked = std::max(marked, head + 1); marked <= end; ++marked) is_in_loop[marked] = true;
  }
  for (LocationId location = thread_.exit(); location-- > 0;) {
    if (!is_in_loop[location] && is_decision(location)) std::ignore = count({.end = location}, {}, budget);
  }
  return count(leg(std::nullopt), {}, budget);
}

std::uint64_t Routes::count(const Leg& leg, Rounds rounds, lts::Budget& budget, std::size_t depth) {
  budget.charge(10 + leg.statements.size());
  if (!advance(leg, rounds)) return 0;
  if (leg.end == thread_.exit()) return 1;
  if (const auto known = counts_.find({leg.end, rounds}); known != counts_.end()) return known->second;
  limit_decisions(depth + 1);
  std::uint64_t sum = 0;
  for (const Statement& arm : thread_.from(leg.end)) {
    sum = saturated_sum(sum, count(this->leg(thread_.id_of(arm)), rounds, budget, depth + 1));
  }
  return counts_[{leg.end, rounds}] = sum;
}

void Routes::extend(Route route, const Leg& leg, Rounds rounds, std::vector<Route>& all, lts::Budget& budget) {
  limit_decisions(route.decisions.size());
  if (count(leg, rounds, budget) == 0 || !advance(leg, rounds)) return;
  add_lines(leg.statements, route.lines);
  if (leg.end == thread_.exit()) return all.push_back(std::move(route));
  for (const Statement& arm : thread_.from(leg.end)) {
    Route longer = route;
    longer.decisions.push_back(thread_.id_of(arm));
    extend(std::move(longer), this->leg(thread_.id_of(arm)), rounds, all, budget);
  }
}

}  // namespace proviso::program
