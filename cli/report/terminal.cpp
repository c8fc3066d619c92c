#include "cli/report/terminal.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include <sys/ioctl.h>
#include <unistd.h>

namespace proviso::cli {

Terminal Terminal::of_stdout() {
  Terminal terminal;
  if (isatty(STDOUT_FILENO) == 0) return terminal;
  const auto setting = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  terminal.is_screen = true;
  terminal.has_colour = setting("NO_COLOR").empty() && setting("TERM") != "dumb";
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0) terminal.columns = size.ws_col;
  return terminal;
}

std::string Terminal::paint(Ink ink, std::string_view text) const {
  std::string plain(text);
  std::ranges::replace_if(plain, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  if (!has_colour || ink == Ink::Plain) return plain;
  return "\033[" + std::to_string(static_cast<int>(ink)) + "m" + plain + "\033[0m";
}

std::size_t text_width(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

}  // namespace proviso::cli
