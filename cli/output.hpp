#pragma once
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <stdexcept>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace proviso::cli {

using Json = nlohmann::ordered_json;

/// Standard output takes no more. Unlike bad input, this ends a command that has further targets or commands to come.
struct OutputLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Also by another name, such as /dev/stdout.
[[nodiscard]] bool is_standard_output(const std::string& path);
/// Leaves stdout to an output file, so that it can be piped. Results then go to stderr.
void take_standard_output();

/// Writes results to stdout at once. Throws OutputLost.
void print(std::string_view text);
void print_json(const Json& object);

/// Writes diagnostics to stderr.
void print_note(std::string_view text);

/// Shows a line on stderr that the next output replaces. Does nothing unless stderr is a terminal.
void print_status(std::string_view line);

/// Replaces `path` whole with what `write` produces, or leaves it as it was. "-" is stdout.
/// Throws lts::InputError.
void replace_file(const std::string& path, const std::function<void(std::ostream&)>& write);
/// Throws now what replace_file() would throw later for a folder that is missing or closed to us. A read-only file is
/// refused too.
void require_writable(const std::string& path);
/// Whether replace_file(output) would replace the file `other`.
[[nodiscard]] bool would_replace(const std::string& output, const std::string& other);

/// "1,234 states", "1 state". A noun that ends in y gets "ies".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);
[[nodiscard]] std::string grouped(std::uint64_t number);
[[nodiscard]] std::string indented(std::string_view lines, std::size_t spaces);

}  // namespace proviso::cli
