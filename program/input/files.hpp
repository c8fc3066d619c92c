#pragma once
#include <deque>
#include <map>
#include <set>

#include "program/sources.hpp"

namespace proviso::program {

/// The folder, which exists only in memory, of the headers that Proviso supplies.
inline constexpr std::string_view supplied_folder = "/<proviso>";

/// The files that one build reads, from memory or from disk, each once.
class Files {
 public:
  struct File {
    std::shared_ptr<const lts::Source> source;
    bool is_supplied = false;
    /// If the text has to be changed for Clang. All offsets stay as they are.
    std::string rewritten;

    [[nodiscard]] std::string_view compiled() const { return rewritten.empty() ? source->text : rewritten; }
  };

  /// The headers named in `loosely_spelt` are found in any letter case, and with backslashes for slashes.
  Files(const BuildOptions& options, const std::set<std::string>& loosely_spelt);

  [[nodiscard]] std::optional<std::uint32_t> find(const std::string& path);
  [[nodiscard]] bool is_folder(const std::string& path) const;
  /// For a file that must exist. Throws lts::InputError.
  void open(const std::string& path);
  /// Exceptions must not pass through Clang, so find() keeps them for this.
  void throw_if_unreadable() const;

  [[nodiscard]] const File& operator[](std::uint32_t id) const { return files_[id]; }
  [[nodiscard]] std::vector<std::shared_ptr<const lts::Source>> sources() const;

 private:
  std::uint32_t add(const std::string& key, std::shared_ptr<const lts::Source> source, bool is_supplied);
  [[nodiscard]] std::optional<std::uint32_t> find_exactly(const std::string& path);

  const std::set<std::string>& loosely_spelt_;
  std::deque<File> files_;
  /// By canonical path, or for what is in memory by the path that it is given.
  std::map<std::string, std::uint32_t> ids_;
  /// Headers that hide others of their name.
  std::map<std::string, std::uint32_t> hiding_;
  std::vector<lts::Diagnostic> unreadable_;
};

}  // namespace proviso::program
