#pragma once
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace proviso::lts {

/// An input file, held whole.
struct Source {
  std::string name;
  std::string text;
};

/// Reads a file, or standard input for "-", without its UTF-8 byte order mark. Throws InputError.
[[nodiscard]] std::shared_ptr<const Source> read_source(const std::string& path);

/// Something to tell the user about their input. Line 0 stands for no particular place.
struct Diagnostic {
  std::string message;
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::string source_line;

  /// A diagnostic at a byte offset of `source`.
  [[nodiscard]] static Diagnostic at(const Source& source, std::size_t offset, std::string message);

  /// "file:line:column: severity: message", then the line and a caret. Ends in a newline.
  [[nodiscard]] std::string render(std::string_view severity) const;

  bool operator==(const Diagnostic&) const = default;
};

/// Bad input or usage, as opposed to a mistake of ours.
class InputError : public std::exception {
 public:
  explicit InputError(std::vector<Diagnostic> diagnostics);
  explicit InputError(std::string message, std::string file = {});
  InputError(const Source& source, std::size_t offset, std::string message);

  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  [[nodiscard]] const char* what() const noexcept override { return rendered_.c_str(); }

 private:
  std::vector<Diagnostic> diagnostics_;
  std::string rendered_;
};

/// "; did you mean 'X'?" for the candidate closest to a misspelt name, or nothing if none is close.
[[nodiscard]] std::string did_you_mean(std::string_view name, std::span<const std::string> candidates);

}  // namespace proviso::lts
