#include "program/link/builder.hpp"

#include <utility>

#include <fmt/format.h>

namespace proviso::program {

using Kind = Statement::Kind;

LocationId Builder::label(bool is_reached) {
  is_reached_.push_back(is_reached);
  return same_as_.emplace_back(same_as_.size());
}

LocationId Builder::find(LocationId location) {
  while (same_as_[location] != location) location = same_as_[location] = same_as_[same_as_[location]];
  return location;
}

void Builder::jump(LocationId label) {
  if (!is_reachable()) return;
  is_reached_[label] = true;
  if (find(label) == here_) {
    statements_.push_back({.source = here_, .target = here_, .place = place});
  } else {
    same_as_[here_] = find(label);
  }
  here_ = nowhere;
}

void Builder::bind(LocationId label) {
  jump(label);
  here_ = is_reached_[label] ? label : nowhere;
}

LocationId Builder::suspend() { return std::exchange(here_, nowhere); }

void Builder::add(Statement statement) {
  if (!is_reachable()) return;
  const bool ends_run = statement.kind == Kind::Unsupported || statement.condition.is_false();
  statement.source = here_;
  statement.target = ends_run ? exit : label(true);
  statement.place = place;
  here_ = ends_run ? nowhere : statement.target;
  statements_.push_back(std::move(statement));
}

void Builder::assign(const Expr& variable, const Expr& value) {
  add({.kind = Kind::Assign, .variable = variable.id(), .value = value});
}

void Builder::choose(const Expr& variable, Choice choice, std::string text, std::optional<Range> range) {
  add({.kind = Kind::Choose,
       .variable = variable.id(),
       .range = range.value_or(variable.type().range()),
       .choice = choice,
       .text = std::move(text)});
}

void Builder::check(const Expr& condition, Hazard hazard, std::string text) {
  // An assertion stays, so that it is known to be reached.
  if (condition.is_true() && hazard != Hazard::Assert) return;
  add({.kind = Kind::Check, .condition = condition, .hazard = hazard, .text = std::move(text)});
}

void Builder::assume(const Expr& condition, std::string text) {
  if (!condition.is_true()) add({.kind = Kind::Assume, .condition = condition, .text = std::move(text)});
}

void Builder::give_up(std::string what) { add({.kind = Kind::Unsupported, .text = std::move(what)}); }

bool Builder::has_room_for(std::string_view what) {
  if (size() > most_statements) give_up(fmt::format("{} beyond the limit of {} statements", what, most_statements));
  return is_reachable();
}

void Builder::branch(std::vector<Arm> arms, bool keeps_all) {
  if (!is_reachable()) return;
  if (!keeps_all) std::erase_if(arms, [](const Arm& arm) { return arm.condition.is_false(); });
  if (arms.size() == 1) return jump(arms.front().target);
  for (Arm& arm : arms) {
    is_reached_[arm.target] = true;
    statements_.push_back({.source = here_,
                           .target = arm.target,
                           .condition = arm.condition,
                           .place = place,
                           .text = std::move(arm.text)});
  }
  here_ = nowhere;
}

LocationId Builder::enter_if(const Expr& condition) {
  const LocationId yes = label(), no = label();
  branch({{condition, yes}, {!condition, no}});
  bind(yes);
  return no;
}

std::pair<std::vector<Statement>, LocationId> Builder::finish() {
  jump(exit);
  for (Statement& statement : statements_) statement.target = find(statement.target);
  return {std::move(statements_), find(entry)};
}

}  // namespace proviso::program
