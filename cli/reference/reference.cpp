#include "cli/reference/reference.hpp"

#include <ranges>

namespace proviso::cli {

std::string program_version() { return "proviso " PROVISO_VERSION; }

std::vector<std::string> spellings(const Option& option) {
  std::vector<std::string> names;
  for (const auto name : std::views::split(option.names, ',')) names.emplace_back(name.begin(), name.end());
  return names;
}

bool is_repeatable(const Option& option) { return std::holds_alternative<std::vector<std::string>*>(option.target); }

}  // namespace proviso::cli
