#pragma once
#include "osek/report.hpp"

namespace proviso::osek {

/// Which rows of a stub's log can drive the application to one violation.
struct FailureModel {
  std::string stub;
  Kind kind = Kind::Assert;
  std::string check;
  /// Such as `raw > 900 and mode == 2`. Empty if `reason` says why there is none.
  std::string condition, reason;
  /// In the log. With the stub limited to the other rows, the violation is proved impossible.
  std::vector<std::uint32_t> failing_lines;
  std::size_t rows = 0;
  /// Failing rows for which no run was asked for, and rows on which the condition is wrong.
  std::size_t unconfirmed = 0, misjudged = 0;
  /// How often the application was checked.
  std::size_t runs = 0;
};

}  // namespace proviso::osek
