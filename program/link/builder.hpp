#pragma once
#include "program/program.hpp"

namespace proviso::program {

/// Lays the statements of one thread end to end. A jump makes two locations one, so it costs no statement. What
/// nothing leads to is not kept.
class Builder {
 public:
  static constexpr LocationId nowhere = 0, entry = 1, exit = 2;

  [[nodiscard]] bool is_reachable() const { return here_ != nowhere; }
  [[nodiscard]] std::size_t size() const { return statements_.size(); }
  /// Past this many, what could multiply the statements is not supported.
  static constexpr std::size_t most_statements = 200'000;
  /// Gives up `what` if there are more. Returns is_reachable().
  [[nodiscard]] bool has_room_for(std::string_view what);

  /// `is_reached` says that a jump to it may come after it is bound.
  [[nodiscard]] LocationId label(bool is_reached = false);
  void jump(LocationId label);
  /// Goes on at `label`, also from here. Each label is bound once.
  void bind(LocationId label);
  /// Leaves the current location open, for resume().
  [[nodiscard]] LocationId suspend();
  void resume(LocationId location) { here_ = location; }

  /// Gives it its source, target and place.
  void add(Statement statement);
  void assign(const Expr& variable, const Expr& value);
  void choose(const Expr& variable, Choice choice, std::string text, std::optional<Range> range = {});
  void check(const Expr& condition, Hazard hazard, std::string text);
  void assume(const Expr& condition, std::string text);
  void give_up(std::string what);

  struct Arm {
    Expr condition;
    LocationId target;
    std::string text;
  };
  /// Exactly one condition must hold. Arms that never do are left out, unless `keeps_all`.
  void branch(std::vector<Arm> arms, bool keeps_all = false);
  /// Goes on where `condition` holds, and returns the label for where it does not.
  [[nodiscard]] LocationId enter_if(const Expr& condition);

  /// The statements, and the location at which they start.
  [[nodiscard]] std::pair<std::vector<Statement>, LocationId> finish();

  /// Of the statements to come.
  Place place;

 private:
  [[nodiscard]] LocationId find(LocationId location);

  std::vector<Statement> statements_;
  std::vector<LocationId> same_as_{nowhere, entry, exit};
  std::vector<bool> is_reached_{false, true, false};
  LocationId here_ = entry;
};

}  // namespace proviso::program
