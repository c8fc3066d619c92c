#include "program/input/files.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

namespace proviso::program {
namespace {

namespace fs = std::filesystem;

struct LibraryHeader {
  std::string_view name, text;
};

constexpr LibraryHeader library_headers[] = {
#include "libc_headers.inc"
};

/// The path of something that exists, and whose name differs from `path` only as Windows would allow.
fs::path respelt(std::string path) {
  std::ranges::replace(path, '\\', '/');
  fs::path found;
  for (const fs::path& part : fs::path(path)) {
    std::error_code error;
    fs::path next = found / part;
    if (!fs::exists(next, error)) {
      for (const auto& entry : fs::directory_iterator(found.empty() ? "." : found, error)) {
        if (boost::iequals(entry.path().filename().string(), part.string())) next = found / entry.path().filename();
      }
    }
    found = next;
  }
  return found;
}

/// `text` without what Clang would reject or misread, and of the same length. Empty if there is nothing of the kind.
std::string made_palatable(const std::string& text) {
  std::string result;
  const auto blank = [&](std::size_t begin, std::size_t end) {
    if (result.empty()) result = text;
    result.replace(begin, end - begin, end - begin, ' ');
  };
  const auto end_of = [&](std::string_view mark, std::size_t from) {
    return std::min(text.find(mark, from), text.size());
  };
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char next = text[i + 1];
    if (text[i] == '/' && next == '*') {
      i = end_of("*/", i + 2) + 1;
    } else if (text[i] == '/' && next == '/') {
      // In Shift JIS the second byte of a character may be a backslash, which would make the next line a comment.
      i = end_of("\n", i);
      const std::size_t last = text.find_last_not_of("\r\n", i - 1);
      if (text[last] == '\\' && static_cast<unsigned char>(text[last - 1]) > 0x80) blank(last, last + 1);
    } else if (const char quote = text[i]; quote == '"' || quote == '\'') {
      for (++i; i < text.size() && text[i] != quote && text[i] != '\n'; ++i) i += text[i] == '\\' ? 1 : 0;
    } else if (text[i] == '\x1a') {  // The end of a file under DOS.
      blank(i, i + 1);
    } else if (text[i] == '@') {
      // A placement, as in `char port @ 0x25;`, becomes the macro `$`.
      const std::size_t end = text.find_first_of(";=,{\r\n", i);
      if (end == std::string::npos || end - i < 3 || text[end] == '\r' || text[end] == '\n') continue;
      // `@far` and its like are keywords of some compilers, and what follows them must stay.
      if (std::isalpha(static_cast<unsigned char>(next)) != 0 && text.find(' ', i) < end) continue;
      blank(i, end);
      result[i + 1] = '$';
      i = end;
    }
  }
  return result;
}

}  // namespace

Files::Files(const BuildOptions& options, const std::set<std::string>& loosely_spelt) : loosely_spelt_(loosely_spelt) {
  for (const lts::Source& source : options.generated) add(source.name, std::make_shared<lts::Source>(source), false);
  for (const lts::Source& header : options.headers) {
    hiding_[header.name] =
        add(fmt::format("{}/{}", supplied_folder, header.name), std::make_shared<lts::Source>(header), true);
  }
}

std::uint32_t Files::add(const std::string& key, std::shared_ptr<const lts::Source> source, bool is_supplied) {
  std::string rewritten = made_palatable(source->text);
  // A project's own limits.h, which its build keeps from <limits.h> with -iquote, gets the standard macros as well.
  if (key.ends_with("/limits.h") && !source->text.contains("CHAR_BIT") && !source->text.contains("INT_MAX")) {
    rewritten =
        fmt::format("{}\n#include \"{}/limits.h\"\n", rewritten.empty() ? source->text : rewritten, supplied_folder);
  }
  files_.push_back({std::move(source), is_supplied, std::move(rewritten)});
  return ids_[key] = files_.size() - 1;
}

std::optional<std::uint32_t> Files::find_exactly(const std::string& path) {
  if (const auto known = ids_.find(path); known != ids_.end()) return known->second;
  for (const auto& [name, id] : hiding_) {
    if (path == name || path.ends_with('/' + name)) return id;
  }
  if (path.ends_with("/assert.h") && !path.starts_with(supplied_folder)) {
    return find_exactly(fmt::format("{}/assert.h", supplied_folder));
  }
  if (path.starts_with(supplied_folder)) {
    for (const auto& [name, text] : library_headers) {
      if (path != fmt::format("{}/{}", supplied_folder, name)) continue;
      return add(path, std::make_shared<lts::Source>(lts::Source{std::string(name), std::string(text)}), true);
    }
    return std::nullopt;
  }
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return std::nullopt;
  const std::string key = fs::canonical(path, error);
  if (const auto known = ids_.find(key); known != ids_.end()) return known->second;
  try {
    return add(key, lts::read_source(path.starts_with("./") ? path.substr(2) : path), false);
  } catch (const lts::InputError& failure) {
    unreadable_.push_back(failure.diagnostics().front());
    return std::nullopt;
  }
}

std::optional<std::uint32_t> Files::find(const std::string& path) {
  if (const auto found = find_exactly(path)) return found;
  if (std::ranges::none_of(loosely_spelt_, [&](const std::string& name) { return path.ends_with(name); })) {
    return std::nullopt;
  }
  for (const auto& [name, id] : hiding_) {
    if (boost::iends_with(path, '/' + name)) return id;
  }
  for (const LibraryHeader& header : library_headers) {
    const std::string exact = fmt::format("{}/{}", supplied_folder, header.name);
    if (boost::iequals(path, exact)) return find_exactly(exact);
  }
  return find_exactly(respelt(path));
}

bool Files::is_folder(const std::string& path) const {
  std::error_code error;
  const auto is_within = [&](const auto& file) { return file.first.starts_with(path + '/'); };
  return path == supplied_folder || fs::is_directory(loosely_spelt_.empty() ? fs::path(path) : respelt(path), error) ||
         std::ranges::any_of(ids_, is_within);
}

void Files::open(const std::string& path) {
  if (!find_exactly(path)) add(path, lts::read_source(path), false);
}

void Files::throw_if_unreadable() const {
  if (!unreadable_.empty()) throw lts::InputError({unreadable_.front()});
}

std::vector<std::shared_ptr<const lts::Source>> Files::sources() const {
  std::vector<std::shared_ptr<const lts::Source>> all(files_.size());
  std::ranges::transform(files_, all.begin(), &File::source);
  return all;
}

}  // namespace proviso::program
