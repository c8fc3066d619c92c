#include "program/program.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "lts/base/buckets.hpp"

namespace proviso::program {

std::vector<VariableId> Statement::reads() const {
  std::vector<VariableId> ids = variables_of(kind == Kind::Assign ? value : condition);
  for (const Expr& argument : arguments) {
    const std::vector<VariableId> more = variables_of(argument);
    ids.append_range(more);
  }
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

std::span<const VariableId> Statement::writes() const {
  return kind == Kind::Assign || kind == Kind::Choose ? std::span(&variable, 1) : std::span(results);
}

Thread::Thread(std::string function, std::vector<Statement> statements, LocationId entry, LocationId exit)
    : name(std::move(function)) {
  if (entry == exit) {
    statements = {{.source = exit + 1, .target = exit}};
    entry = exit + 1;
  }
  LocationId count = std::max(entry, exit) + 1;
  for (const Statement& statement : statements) count = std::max({count, statement.source + 1, statement.target + 1});
  const lts::Buckets<StatementId> out(count, [&](const auto& put) {
    for (StatementId id = 0; id < statements.size(); ++id) put(statements[id].source, id);
  });

  // Later statements are followed first, so that the body of a loop comes before what follows the loop.
  std::vector<LocationId> postorder{exit};
  std::vector<bool> seen(count);
  seen[entry] = seen[exit] = true;
  for (std::vector<std::pair<LocationId, std::size_t>> stack{{entry, out[entry].size()}}; !stack.empty();) {
    auto& [location, left] = stack.back();
    if (left == 0) {
      postorder.push_back(location);
      stack.pop_back();
    } else if (const LocationId target = statements[out[location][--left]].target; !seen[target]) {
      seen[target] = true;
      stack.emplace_back(target, out[target].size());
    }
  }

  std::ranges::reverse(postorder);
  std::vector<LocationId> number(count);
  for (LocationId i = 0; i < postorder.size(); ++i) number[postorder[i]] = i;
  for (const LocationId location : postorder) {
    first_.push_back(statements_.size());
    for (const StatementId id : out[location]) {
      Statement& statement = statements_.emplace_back(std::move(statements[id]));
      statement.source = number[location];
      statement.target = number[statement.target];
    }
  }
  first_.push_back(statements_.size());
}

Thread Thread::with(std::vector<Statement> statements, LocationId entry, std::span<const Statement> prologue) const {
  LocationId fresh = location_count();
  for (Statement statement : std::views::reverse(prologue)) {
    statement.source = fresh++;
    statement.target = std::exchange(entry, statement.source);
    statements.push_back(std::move(statement));
  }
  Thread changed(name, std::move(statements), entry, exit());
  changed.place = place;
  changed.end = end;
  changed.parameters = parameters;
  changed.result = result;
  return changed;
}

std::string Program::where(Place place) const {
  return place.line == 0 ? "" : fmt::format("{}:{}", files[place.file]->name, place.line);
}

}  // namespace proviso::program
