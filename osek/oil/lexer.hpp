#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "lts/base/diagnostic.hpp"

/// The OSEK Implementation Language, in the dialects of the common kernels.
namespace proviso::osek::oil {

struct Token {
  enum class Kind : std::uint8_t { Name, Number, String, Symbol, End };
  Kind kind = Kind::End;
  /// Of a string, without its quotes.
  std::string text;
  /// Where the user sees it: for what a macro yields, at the use of the macro.
  const lts::Source* source = nullptr;
  std::size_t offset = 0;
  bool starts_line = false, follows_space = false;

  [[nodiscard]] bool is(std::string_view spelling) const { return kind != Kind::String && text == spelling; }
  [[nodiscard]] lts::Diagnostic diagnostic(std::string message) const;
  /// Adds a diagnostic, unless there are more already than anyone would read: each costs a pass over the file.
  void report(std::vector<lts::Diagnostic>& diagnostics, std::string message) const;
  [[noreturn]] void fail(std::string message) const;
  /// Fails with "expected `wanted`, found ...".
  [[noreturn]] void fail_expecting(std::string_view wanted) const;
};

/// The last token is End. Whatever is no name, number or string is a symbol, so that lines which #if leaves out may
/// hold anything.
[[nodiscard]] std::vector<Token> tokenise(const lts::Source& source);

}  // namespace proviso::osek::oil
