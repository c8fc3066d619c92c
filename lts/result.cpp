#include "lts/result.hpp"

#include <algorithm>
#include <array>

namespace proviso::lts {

std::string_view to_string(Verdict verdict) {
  return std::array{"holds", "violated", "unknown"}[static_cast<std::size_t>(verdict)];
}

std::string_view to_string(CheckKind kind) {
  return std::array{"safety", "deadlock", "progress", "assert"}[static_cast<std::size_t>(kind)];
}

Verdict Result::verdict() const {
  for (const Verdict verdict : {Verdict::Violated, Verdict::Unknown}) {
    if (std::ranges::contains(checks, verdict, &Check::verdict)) return verdict;
  }
  return Verdict::Holds;
}

}  // namespace proviso::lts
