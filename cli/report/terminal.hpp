#pragma once
#include <string>
#include <string_view>

namespace proviso::cli {

/// ANSI's numbers.
enum class Ink { Plain = 0, Bold = 1, Faint = 2, Red = 31, Green = 32, Yellow = 33 };

/// What the reader of a text report can be shown. The defaults suit a file.
struct Terminal {
  bool is_screen = false;
  bool has_colour = false;
  std::size_t columns = 120;

  /// Honours NO_COLOR and TERM=dumb.
  [[nodiscard]] static Terminal of_stdout();

  /// Control characters become spaces, so that a label cannot steer the terminal.
  [[nodiscard]] std::string paint(Ink ink, std::string_view text) const;
};

/// In characters of UTF-8.
[[nodiscard]] std::size_t text_width(std::string_view text);

}  // namespace proviso::cli
