#pragma once
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "lts/result.hpp"

namespace proviso::cli {

/// What was found out about one target.
struct Findings {
  lts::Network network;
  lts::Result result;
  double seconds = 0;
  /// The first of its files.
  std::string file;
  /// Of its definition, if a report needs it.
  lts::Origin origin;
  /// Why it could not be checked.
  std::vector<lts::Diagnostic> errors;
};

/// Violated if any target is, else unknown if any is.
[[nodiscard]] inline lts::Verdict verdict_of(const std::vector<Findings>& targets) {
  lts::Result whole;
  for (const Findings& findings : targets) whole.checks.push_back({.verdict = findings.result.verdict()});
  return whole.verdict();
}

[[nodiscard]] inline Exit exit_for(lts::Verdict verdict) {
  if (verdict == lts::Verdict::Unknown) return Exit::NoVerdict;
  return verdict == lts::Verdict::Holds ? Exit::Done : Exit::Violated;
}

}  // namespace proviso::cli
