#include "solver/training/corpus.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <boost/crc.hpp>

namespace proviso::solver {
namespace {

std::vector<std::string> scripts_in(const std::string& folder) {
  std::vector<std::string> paths;
  try {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == ".smt2") paths.push_back(entry.path().string());
    }
  } catch (const std::filesystem::filesystem_error& error) {
    throw lts::InputError("cannot read the folder: " + error.code().message(), folder);
  }
  if (paths.empty()) throw lts::InputError("the folder holds no .smt2 file", folder);
  std::ranges::sort(paths);
  return paths;
}

}  // namespace

std::uint64_t digest_of(std::string_view text) {
  constexpr std::uint64_t ecma_182 = 0x42F0E1EBA9EA3693;
  return boost::crc<64, ecma_182, ~0ULL, ~0ULL, true, true>(text.data(), text.size());
}

std::vector<Formula> read_corpus(std::span<const std::string> folders) {
  std::vector<Formula> corpus;
  std::set<std::uint64_t> seen;
  for (std::size_t folder = 0; folder < folders.size(); ++folder) {
    for (const std::string& path : scripts_in(folders[folder])) {
      auto source = lts::read_source(path);
      const std::uint64_t digest = digest_of(source->text);
      if (seen.insert(digest).second) corpus.push_back({std::move(source), digest, folder});
    }
  }
  return corpus;
}

}  // namespace proviso::solver
