#pragma once
#include <functional>

#include <clang/Lex/Preprocessor.h>

#include "lts/base/budget.hpp"
#include "lts/base/diagnostic.hpp"

namespace proviso::program {

/// What guard_input() needs of its caller.
struct GuardHooks {
  const lts::Limits& limits;
  std::function<lts::Diagnostic(clang::SourceLocation, std::string)> diagnostic;
  /// The file ends here, for this error or else at the limits.
  std::function<void(std::optional<lts::Diagnostic>)> cut_short;
};

/// Clang recurses on the form of its input, and macros can make that input endless. Past a limit, the parser is shown
/// the end of the file. The preprocessor has no such way out, so there lts::InputError or lts::Stopped is thrown.
void guard_input(clang::Preprocessor& preprocessor, GuardHooks hooks);

}  // namespace proviso::program
