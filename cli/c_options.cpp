#ifdef PROVISO_CLANG
#include "cli/c_options.hpp"

#include <charconv>
#include <filesystem>
#include <ostream>

#include <fmt/format.h>

#include "cli/output.hpp"

namespace proviso::cli {
namespace {

/// Decimal or hexadecimal, with an optional minus sign.
std::optional<program::Integer> signed_number(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  text.remove_prefix(is_hexadecimal ? 2 : 0);
  std::uint64_t magnitude = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), magnitude, is_hexadecimal ? 16 : 10);
  if (error != std::errc() || rest != text.end()) return std::nullopt;
  return is_negative ? -program::Integer{magnitude} : program::Integer{magnitude};
}

}  // namespace

std::vector<Option> COptions::table() {
  return {
      {"-I,--include-dir", "DIR", "Look for included files here", &build_.include_folders},
      {"-D,--define", "NAME[=VALUE]", "Define a macro", &build_.defines},
      {"--include", "FILE", "Read this header before each C file", &build_.includes},
      {"--compile-commands", "FILE", "Take each file's flags from a compile_commands.json", &build_.compile_commands},
      {"--target", "TRIPLE", "The processor, such as avr or msp430 (default: arm-none-eabi)", &build_.target},
      {"--range", "NAME=LOW..HIGH", "What an undefined function, variable or register can yield", &ranges_},
      {"--starter-header", "FILE", "If names are missing, write a header that declares them", &starter_file_},
  };
}

program::BuildOptions COptions::build(std::vector<std::string> files, const lts::Limits& limits) const {
  program::BuildOptions options = build_;
  options.files = std::move(files);
  options.limits = limits;
  return options;
}

std::map<std::string, program::Range> COptions::ranges() const {
  std::map<std::string, program::Range> all;
  for (const std::string_view text : ranges_) {
    const std::size_t equals = text.find('='), dots = text.find("..", equals);
    const bool has_form = equals != 0 && dots != std::string_view::npos;
    const auto low = has_form ? signed_number(text.substr(equals + 1, dots - equals - 1)) : std::nullopt;
    const auto high = has_form ? signed_number(text.substr(dots + 2)) : std::nullopt;
    if (!low || !high) throw lts::InputError(fmt::format("--range {}: expected NAME=LOW..HIGH", text));
    if (*low > *high) throw lts::InputError(fmt::format("--range {}: the range is empty", text));
    all[std::string(text.substr(0, equals))] = {*low, *high};
  }
  return all;
}

void COptions::offering_starter(const std::function<void()>& job) const {
  try {
    job();
  } catch (const program::MissingDeclarations& missing) {
    std::vector<lts::Diagnostic> diagnostics = missing.diagnostics();
    std::error_code ignored;
    if (starter_file_.empty()) {
      diagnostics.push_back(
          {"headers or names are missing; add folders with -I, or write a header that declares "
           "them with --starter-header FILE"});
    } else if (std::filesystem::is_regular_file(starter_file_, ignored) &&
               std::filesystem::file_size(starter_file_, ignored) > 0) {
      diagnostics.push_back({"this file exists and may hold your corrections, so it is not replaced", starter_file_});
    } else {
      replace_file(starter_file_, [&](std::ostream& out) { out << missing.starter_header; });
      diagnostics.push_back(
          {fmt::format("headers or names are missing; correct the guesses in {0}, and pass it with "
                       "--include {0}",
                       starter_file_)});
    }
    throw lts::InputError(std::move(diagnostics));
  }
}

}  // namespace proviso::cli
#endif
