#pragma once
#include <array>
#include <string_view>

#include "cli/command.hpp"

/// The program's description of itself. All of it is made from the option tables, so a new command needs nothing here.
namespace proviso::cli {

inline constexpr std::string_view program_summary = "a compositional model checker";
/// By the value of Exit.
inline constexpr std::array exit_meanings{"all holds or done", "violated", "bad input or usage", "no verdict"};

/// "proviso 0.1.0"
[[nodiscard]] std::string program_version();

[[nodiscard]] inline bool is_positional(const Option& option) { return !option.names.starts_with('-'); }
/// "-o" and "--output" for "-o,--output".
[[nodiscard]] std::vector<std::string> spellings(const Option& option);
[[nodiscard]] bool is_repeatable(const Option& option);

/// Both describe all of `commands` as they are when run, so it must outlive them.
[[nodiscard]] Command completion_command(const std::vector<Command>& commands);
[[nodiscard]] Command manual_command(const std::vector<Command>& commands);

}  // namespace proviso::cli
