#pragma once
#include <filesystem>
#include <string>

namespace proviso::cli {

/// The path of a file in the folder of the running program, wherever that has been moved or linked from.
[[nodiscard]] inline std::string beside_program(const std::string& name) {
  std::error_code unknown;
  return std::filesystem::read_symlink("/proc/self/exe", unknown).replace_filename(name);
}

}  // namespace proviso::cli
