#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace proviso::cli {

enum class Exit { Done = 0, Violated = 1, BadInput = 2, NoVerdict = 3 };

/// A size with an optional unit, such as 512M or 4GiB.
struct Bytes {
  std::uint64_t count = 0;
};

/// One row of a command's option table, which feeds parsing, help, completion and the man page.
struct Option {
  std::string names;       ///< "-o,--output"; a name without dashes is a required positional argument.
  std::string value_name;  ///< Empty for a flag. FILE and DIR complete as such, and OUT must be a writable file.
  std::string help;
  std::variant<bool*, std::string*, std::vector<std::string>*, std::uint64_t*, std::optional<double>*, Bytes*> target;
  std::vector<std::string> choices;
};

struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  /// Owns what the options point at. Throws lts::InputError for bad input.
  std::function<Exit()> run;

  void add(const std::vector<Option>& more) { options.append_range(more); }
  /// Adds the table() of each.
  void add_tables(auto&... groups) { (add(groups.table()), ...); }
};

/// For a part of an option's value. Nothing unless all of `text` is decimal digits, and the number fits.
[[nodiscard]] std::optional<std::uint64_t> whole_number(std::string_view text);

/// Parses the command line, runs the command that it names, and turns every failure into a message and a status.
[[nodiscard]] int dispatch(const std::string& program, const std::vector<Command>& commands, int argc,
                           const char* const* argv);

}  // namespace proviso::cli
