#pragma once
#include <filesystem>

#include "program/sources.hpp"

namespace proviso::program {

/// One file, and how Clang's front end is to read it.
struct Compilation {
  std::string file;
  std::string target;
  std::vector<std::string> flags;
  /// If it is not left to the target.
  std::optional<bool> is_char_signed;
  /// A file of flags that it names and that does not exist.
  std::string lost_flags;
};

/// Keeps what bears on the meaning of the code from a compiler's command line, run in `folder`.
[[nodiscard]] Compilation compilation_of(const std::filesystem::path& folder, const std::string& file,
                                         const std::vector<std::string>& command);

/// All files with their full flags. `recorded` comes from a compilation database. Throws lts::InputError.
[[nodiscard]] std::vector<Compilation> plan(const BuildOptions& options, const std::vector<Compilation>& recorded);

/// Words such as `far` and `interrupt` are keywords to some compilers and plain names in much code. So they become
/// keywords only if they stand in the line of an error. Returns whether any did.
bool add_bare_keywords(std::span<const lts::Diagnostic> errors, std::vector<Compilation>& compilations);

/// C23 has keywords that older code uses as names, and lacks some of its forms. So it is tried only after errors.
/// Returns whether any file was not yet read that way.
bool read_as_c23(std::span<const lts::Diagnostic> errors, std::vector<Compilation>& compilations);

/// GCC accepts a call of a void function before its declaration, and Clang does not. This declares those that the
/// errors name ahead of their files, in new `headers`. Returns whether there were any.
bool declare_early(std::span<const lts::Diagnostic> errors, std::vector<Compilation>& compilations,
                   std::vector<lts::Source>& headers);

}  // namespace proviso::program
