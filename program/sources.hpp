#pragma once
#include <map>
#include <memory>

#include "lts/base/budget.hpp"
#include "program/program.hpp"

namespace proviso::program {

/// How the files are compiled.
struct BuildOptions {
  std::vector<std::string> files;
  /// Files that exist only in memory, compiled after `files`.
  std::vector<lts::Source> generated;
  /// Headers that exist only in memory. They hide others of the same name.
  std::vector<lts::Source> headers;
  std::vector<std::string> include_folders;
  /// As for -D: NAME or NAME=VALUE.
  std::vector<std::string> defines;
  /// Headers that are read before each file.
  std::vector<std::string> includes;
  /// A compile_commands.json, or its folder. Without `files`, it names them too.
  std::string compile_commands;
  /// A triple as Clang takes it, which decides the widths of integers. By default, a 32-bit microcontroller.
  std::string target;
  /// Of parsing and of linking.
  lts::Limits limits;
};

/// The files do not compile. All that is missing is listed at once.
class MissingDeclarations : public lts::InputError {
 public:
  MissingDeclarations(std::vector<lts::Diagnostic> diagnostics, std::string starter)
      : InputError(std::move(diagnostics)), starter_header(std::move(starter)) {}

  /// A header that declares the missing names, for the user to correct and pass in BuildOptions::includes.
  std::string starter_header;
};

/// A function that has a body.
struct Function {
  std::string name;
  bool is_static = false;
  /// It stands in one of BuildOptions::files or `generated`, not in a header.
  bool is_in_main_file = false;
  /// The functions that it calls or takes the address of, defined or not.
  std::vector<std::string> mentions;
};

struct LinkOptions {
  /// One thread for each, in this order. Each must name a Function.
  std::vector<std::string> entries;
  /// Functions whose calls become Call statements, whether they have a body or not.
  std::vector<std::string> primitives;
  /// What the user knows of the results of undefined functions, and of variables that nothing defines.
  std::map<std::string, Range> ranges;
  /// The entries are looked at alone: global pointers may have been set elsewhere, every line has a statement, and
  /// every condition that reads a variable gets its branches, even if constants decide it.
  bool is_open = false;
  /// The caller runs the threads side by side, each any number of times, after Program::setup. Otherwise the setup is
  /// part of the first thread.
  bool is_scheduled = false;
  /// The primitives that end their caller's run, unless they return.
  std::vector<std::string> endings;
};

/// Parsed C files. Both steps throw lts::InputError and lts::Stopped.
class Sources {
 public:
  explicit Sources(const BuildOptions& options);
  Sources(const Sources&) = delete;
  Sources& operator=(const Sources&) = delete;
  ~Sources();

  [[nodiscard]] const std::vector<Function>& functions() const;
  /// Those of the main files that no other function mentions. `main` counts neither as one nor as a caller.
  [[nodiscard]] std::vector<std::string> roots() const;
  [[nodiscard]] Program link(const LinkOptions& options) const;

 private:
  struct Parsed;
  std::unique_ptr<Parsed> parsed_;
};

}  // namespace proviso::program
