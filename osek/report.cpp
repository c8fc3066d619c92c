#include "osek/report.hpp"

#include <algorithm>

namespace proviso::osek {

lts::Verdict Report::verdict() const {
  for (const lts::Verdict worst : {lts::Verdict::Violated, lts::Verdict::Unknown}) {
    if (std::ranges::find(checks, worst, &Check::verdict) != checks.end()) return worst;
  }
  return lts::Verdict::Holds;
}

}  // namespace proviso::osek
