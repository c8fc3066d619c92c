#include "lts/base/diagnostic.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <numeric>

#include <fmt/format.h>

#include "lts/base/budget.hpp"

namespace proviso::lts {
namespace {

constexpr std::size_t max_file_bytes = std::size_t{1} << 31;
constexpr std::size_t shown_context_bytes = 120;

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

/// Levenshtein distance that ignores letter case and counts a swap of neighbours as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); };
  std::vector<std::size_t> older(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (same(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::shared_ptr<const Source> read_source(const std::string& path) {
  const auto close = [](std::FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path == "-" ? "/dev/stdin" : path.c_str(), "rb"));
  if (!file) throw InputError(fmt::format("cannot read the file: {}", std::strerror(errno)), path);
  auto source = std::make_shared<Source>(Source{path, {}});
  std::error_code no_size;
  const auto size = std::filesystem::file_size(path, no_size);
  const auto too_large = [&] { return InputError("the file is larger than the limit of 2 GiB", path); };
  if (!no_size && size > max_file_bytes) throw too_large();
  if (!no_size) source->text.reserve(size);
  std::array<char, 1 << 16> block;
  while (const std::size_t got = std::fread(block.data(), 1, block.size(), file.get())) {
    if (std::memchr(block.data(), 0, got) != nullptr) {
      throw InputError("the file holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8", path);
    }
    if (source->text.size() + got > max_file_bytes) throw too_large();
    source->text.append(block.data(), got);
    if (got < block.size()) break;
  }
  if (std::ferror(file.get()) != 0 && errno == EINTR) throw Stopped("interrupted");
  if (std::ferror(file.get()) != 0)
    throw InputError(fmt::format("cannot read the file: {}", std::strerror(errno)), path);
  if (source->text.starts_with("\xEF\xBB\xBF")) source->text.erase(0, 3);
  return source;
}

Diagnostic Diagnostic::at(const Source& source, std::size_t offset, std::string message) {
  const std::string_view text = source.text;
  offset = std::min(offset, text.size());
  std::uint32_t line = 1;
  std::size_t begin = 0;
  for (std::size_t i = 0; i < offset; ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n")) {
      ++line;
      begin = i + 1;
    }
  }
  const std::size_t end = std::min(text.find_first_of("\r\n", offset), text.size());
  const auto column = 1 + std::ranges::count_if(text.substr(begin, offset - begin), starts_character);
  return {std::move(message), source.name, line, static_cast<std::uint32_t>(column),
          std::string(text.substr(begin, end - begin))};
}

std::string Diagnostic::render(std::string_view severity) const {
  if (line == 0) return fmt::format("{}: {}: {}\n", file.empty() ? "proviso" : file, severity, message);
  std::string head = fmt::format("{}:{}:{}: {}: {}\n", file, line, column, severity, message);
  if (source_line.empty()) return head;
  // Generated models can have very long lines: show only what surrounds the caret.
  std::string shown, indent;
  std::size_t character = 0;
  for (const char byte : source_line) {
    character += starts_character(byte) ? 1 : 0;
    if (character + shown_context_bytes < column) continue;
    if (character > column + shown_context_bytes) break;
    shown += (byte != '\t' && std::iscntrl(static_cast<unsigned char>(byte)) != 0) ? ' ' : byte;
    if (character < column && starts_character(byte)) indent += byte == '\t' ? '\t' : ' ';
  }
  return fmt::format("{}  {}\n  {}^\n", head, shown, indent);
}

InputError::InputError(std::vector<Diagnostic> diagnostics) : diagnostics_(std::move(diagnostics)) {
  for (const Diagnostic& diagnostic : diagnostics_) rendered_ += diagnostic.render("error");
}

InputError::InputError(std::string message, std::string file)
    : InputError(std::vector{Diagnostic{std::move(message), std::move(file)}}) {}

InputError::InputError(const Source& source, std::size_t offset, std::string message)
    : InputError(std::vector{Diagnostic::at(source, offset, std::move(message))}) {}

std::string did_you_mean(std::string_view name, std::span<const std::string> candidates) {
  constexpr std::size_t longest_compared = 200;
  const std::string* best = nullptr;
  std::size_t best_distance = std::min<std::size_t>((name.size() + 1) / 3, 4) + 1;
  for (const std::string& candidate : candidates) {
    const std::size_t longer = std::max(name.size(), candidate.size());
    const std::size_t gap = longer - std::min(name.size(), candidate.size());
    if (candidate == name || gap > best_distance || longer > longest_compared) continue;
    const std::size_t distance = edit_distance(name, candidate);
    if (distance < best_distance || (distance == best_distance && best != nullptr && candidate < *best)) {
      best = &candidate;
      best_distance = distance;
    }
  }
  return best == nullptr ? std::string() : fmt::format("; did you mean '{}'?", *best);
}

}  // namespace proviso::lts
