#pragma once
#include <map>

#include "program/program.hpp"

namespace proviso::program {

/// A concrete value for each variable of a program, at first the initial one.
class Memory {
 public:
  explicit Memory(std::span<const Variable> variables);

  /// Of an integer, or 0 or 1 for a condition.
  [[nodiscard]] Integer value(const Expr& expression) const;
  [[nodiscard]] bool holds(const Expr& condition) const { return value(condition) != 0; }

  void set(VariableId variable, Integer value) { integers_[variable] = value; }
  /// For integers and arrays.
  void assign(VariableId variable, const Expr& value);

 private:
  struct Array {
    Integer rest = 0;
    std::map<Integer, Integer> cells;
  };
  [[nodiscard]] Integer cell(const Expr& array, Integer index) const;
  [[nodiscard]] Array contents(const Expr& array) const;

  std::vector<Integer> integers_;
  std::map<VariableId, Array> arrays_;
};

}  // namespace proviso::program
