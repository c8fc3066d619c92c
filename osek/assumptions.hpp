#pragma once
#include "osek/abstraction/slice.hpp"

namespace proviso::osek {

/// What the verdicts take on trust of time, and of the choices that the standard leaves to a kernel, where it can
/// matter to this application.
[[nodiscard]] std::vector<std::string> kernel_assumptions(const Subjects& subjects, bool checks_waiting);

/// For each resource that a thread takes although the OIL file does not list it as a user.
[[nodiscard]] std::vector<lts::Diagnostic> unlisted_resources(const Subjects& subjects);

}  // namespace proviso::osek
