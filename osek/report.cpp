#include "osek/report.hpp"

#include <algorithm>

namespace proviso::osek {

lts::Verdict Report::verdict() const {
  for (const lts::Verdict worst : {lts::Verdict::Violated, lts::Verdict::Unknown}) {
    if (std::ranges::contains(checks, worst, &Check::verdict)) return worst;
  }
  return lts::Verdict::Holds;
}

}  // namespace proviso::osek
