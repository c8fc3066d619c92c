#include "cli/output.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "cli/interrupt.hpp"
#include "lts/base/budget.hpp"
#include "lts/base/diagnostic.hpp"

namespace proviso::cli {
namespace {

namespace fs = std::filesystem;

bool status_shown = false, is_standard_output_taken = false;

void clear_status() {
  if (std::exchange(status_shown, false)) std::fputs("\r\033[K", stderr);
}

/// Why the last write failed. One that was waiting for its reader when Ctrl-C came is a stop.
lts::Diagnostic write_failure(const std::string& path) {
  if (errno == EINTR) throw lts::Stopped("interrupted");
  return {fmt::format("cannot write: {}", std::strerror(errno)), path};
}

[[noreturn]] void fail_to_write(const std::string& path) { throw lts::InputError(std::vector{write_failure(path)}); }

void write_stream(const fs::path& file, const std::string& shown_path,
                  const std::function<void(std::ostream&)>& write) {
  std::ofstream stream(file, std::ios::binary);
  if (stream) write(stream);
  if (stream) stream.close();
  if (!stream) fail_to_write(shown_path);
}

/// The file behind any links, which need not exist yet. None for a device or a pipe, which has no content to protect.
std::optional<fs::path> replaced_by(fs::path path) {
  constexpr int most_links = 40;
  std::error_code ignored;
  if (fs::is_other(path, ignored)) return std::nullopt;
  for (int links = 0; links < most_links && fs::is_symlink(path, ignored); ++links) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return path;
}

/// In the same folder, so that it can be renamed; and short, since the name that it stands for may be the longest.
std::string draft_for(fs::path destination) {
  return destination.replace_filename(fmt::format(".proviso-{}.tmp", gettid()));
}

void write_standard_output(std::string_view text) {
  clear_status();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw OutputLost(write_failure("standard output").render("error"));
  }
}

}  // namespace

bool is_standard_output(const std::string& path) {
  std::error_code ignored;
  return path == "-" || path == "/dev/stdout" ||
         (fs::is_regular_file(path, ignored) && fs::equivalent(path, "/dev/stdout", ignored));
}

void take_standard_output() { is_standard_output_taken = true; }

void print(std::string_view text) { is_standard_output_taken ? print_note(text) : write_standard_output(text); }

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
  if (is_standard_output(path)) {
    std::ostringstream text;
    write(text);
    return write_standard_output(text.view());
  }
  const std::optional<fs::path> destination = replaced_by(path);
  if (!destination) return write_stream(path, path, write);
  const Draft draft(draft_for(*destination));
  write_stream(draft.path(), path, write);
  std::error_code ignored;
  if (const fs::file_status old = fs::status(path, ignored); fs::exists(old)) {
    fs::permissions(draft.path(), old.permissions(), ignored);
  }
  if (std::rename(draft.path().c_str(), destination->c_str()) != 0) fail_to_write(path);
}

void require_writable(const std::string& path) {
  if (is_standard_output(path)) return;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw lts::InputError("cannot write: this is a folder", path);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) fail_to_write(path);
  const std::optional<fs::path> destination = replaced_by(path);
  if (destination && access(fs::absolute(*destination, ignored).replace_filename(".").c_str(), W_OK) != 0) {
    fail_to_write(path);
  }
}

bool would_replace(const std::string& output, const std::string& other) {
  const std::optional<fs::path> first = replaced_by(output), second = replaced_by(other);
  const auto whole = [](const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  };
  return first && second && !is_standard_output(output) && whole(*first) == whole(*second);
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
