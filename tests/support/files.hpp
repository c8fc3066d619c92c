#pragma once
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "lts/model.hpp"

namespace proviso::testing {

[[nodiscard]] std::filesystem::path source_path(const std::string& relative);
/// Empty if the public test files were not given to CMake; the test then skips itself.
[[nodiscard]] std::filesystem::path shared_path(const std::string& relative);

[[nodiscard]] std::string read_text(const std::filesystem::path& path);
/// The rows of a tab-separated file, by the names in its first line.
[[nodiscard]] std::vector<std::map<std::string, std::string>> read_table(const std::filesystem::path& path);

[[nodiscard]] std::shared_ptr<const lts::Source> source_of(std::string text, std::string name = "test.lts");
[[nodiscard]] lts::Network network_of(const std::string& fsp, const std::string& target = {});
[[nodiscard]] lts::Network load_network(const std::filesystem::path& file, const std::string& target = {},
                                        const lts::fsp::Overrides& constants = {});

/// A folder that is removed with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }
  /// Returns the file's path.
  [[nodiscard]] std::string write(const std::string& name, const std::string& text) const;

 private:
  std::filesystem::path folder_;
};

struct Run {
  int status;
  std::string out, err;
};

/// Runs the built `proviso` in the project's folder. `arguments` is read by the shell, and `wrapper` stands before it.
[[nodiscard]] Run run_proviso(const std::string& arguments, const std::string& wrapper = {});

}  // namespace proviso::testing
