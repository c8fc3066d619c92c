#pragma once
#include <boost/container/flat_map.hpp>

#include "program/arithmetic.hpp"
#include "program/program.hpp"

namespace proviso::program {

/// A range for each of some variables; an array's holds all its elements. The others may have any value.
class Intervals {
 public:
  /// Holds every value that the expression can have.
  [[nodiscard]] Range of(const Expr& expression) const;

  /// Leaves out values under which the condition is not as given. Returns false if none are left.
  [[nodiscard]] bool assume(const Expr& condition, bool truth = true);
  [[nodiscard]] bool restrict(const Expr& expression, Range allowed);

  /// Takes in the values of `other`. Returns whether any were new.
  bool join(const Intervals& other);

  boost::container::flat_map<VariableId, Range> ranges;

 private:
  [[nodiscard]] Range of_arithmetic(const Expr& expression) const;
  [[nodiscard]] bool assume_comparison(const Expr& comparison, bool truth);
};

}  // namespace proviso::program
