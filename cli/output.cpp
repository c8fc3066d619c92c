#include "cli/output.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "lts/base/diagnostic.hpp"

namespace proviso::cli {
namespace {

bool status_shown = false;

void clear_status() {
  if (std::exchange(status_shown, false)) std::fputs("\r\033[K", stderr);
}

lts::InputError write_failure(const std::string& path) {
  return lts::InputError(fmt::format("cannot write: {}", std::strerror(errno)), path);
}

void write_stream(const std::filesystem::path& file, const std::string& shown_path,
                  const std::function<void(std::ostream&)>& write) {
  std::ofstream stream(file, std::ios::binary);
  if (stream) write(stream);
  if (stream) stream.close();
  if (!stream) throw write_failure(shown_path);
}

}  // namespace

void print(std::string_view text) {
  clear_status();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw write_failure("standard output");
  }
}

void print_json(const Json& object) { print(object.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"); }

void print_note(std::string_view text) {
  clear_status();
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void print_status(std::string_view line) {
  if (isatty(STDERR_FILENO) == 0) return;
  print_note(line);
  status_shown = true;
}

void replace_file(const std::string& path, const std::function<void(std::ostream&)>& write) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::file_status old = fs::status(path, ignored);
  if (fs::exists(old) && !fs::is_regular_file(old)) {  // A device or a pipe has no content to protect.
    write_stream(path, path, write);
    return;
  }
  const fs::path destination = fs::exists(old) ? fs::canonical(path, ignored) : fs::path(path);
  const fs::path draft = fmt::format("{}.{}.tmp", destination.string(), getpid());
  try {
    write_stream(draft, path, write);
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
    if (std::rename(draft.c_str(), destination.c_str()) != 0) throw write_failure(path);
  } catch (...) {
    fs::remove(draft, ignored);
    throw;
  }
}

std::string grouped(std::uint64_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string indented(std::string_view lines, std::size_t spaces) {
  std::string text;
  for (const char c : lines) {
    if (c != '\n' && (text.empty() || text.back() == '\n')) text.append(spaces, ' ');
    text += c;
  }
  return text;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  if (count == 1) return fmt::format("1 {}", noun);
  if (noun.ends_with('y')) return fmt::format("{} {}ies", grouped(count), noun.substr(0, noun.size() - 1));
  return fmt::format("{} {}s", grouped(count), noun);
}

}  // namespace proviso::cli
