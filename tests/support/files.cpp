#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <sys/wait.h>

namespace proviso::testing {

std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(PROVISO_SOURCE_DIR) / relative;
}

std::filesystem::path shared_path(const std::string& relative) {
  const std::filesystem::path folder(PROVISO_SHARED_DIR);
  return folder.empty() ? folder : folder / relative;
}

std::string read_text(const std::filesystem::path& path) { return lts::read_source(path)->text; }

std::vector<std::map<std::string, std::string>> read_table(const std::filesystem::path& path) {
  std::istringstream text(read_text(path));
  std::string header;
  std::getline(text, header);
  std::vector<std::map<std::string, std::string>> rows;
  for (std::string line; std::getline(text, line);) {
    std::istringstream names(header), cells(line);
    auto& row = rows.emplace_back();
    for (std::string name; std::getline(names, name, '\t');) std::getline(cells, row[name], '\t');
  }
  return rows;
}

std::shared_ptr<const lts::Source> source_of(std::string text, std::string name) {
  return std::make_shared<const lts::Source>(lts::Source{std::move(name), std::move(text)});
}

lts::Network network_of(const std::string& fsp, const std::string& target) {
  lts::Budget budget;
  return lts::load_model({.files = {source_of(fsp)}, .target = target}, budget).network;
}

lts::Network load_network(const std::filesystem::path& file, const std::string& target,
                          const lts::fsp::Overrides& constants) {
  lts::Budget budget;
  return lts::load_model({.files = {lts::read_source(file)}, .target = target, .constants = constants}, budget).network;
}

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "proviso-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a scratch folder");
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& text) const {
  std::ofstream(path(name), std::ios::binary) << text;
  return path(name);
}

Run run_proviso(const std::string& arguments, const std::string& wrapper) {
  const Scratch scratch;
  const std::string command = fmt::format("cd '{}' && {} '{}/proviso' >'{}' 2>'{}' {}", PROVISO_SOURCE_DIR, wrapper,
                                          PROVISO_BIN_DIR, scratch.path("out"), scratch.path("err"), arguments);
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_text(scratch.path("out")), read_text(scratch.path("err"))};
}

}  // namespace proviso::testing
