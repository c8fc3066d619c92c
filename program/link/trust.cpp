#include "program/link/trust.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace proviso::program {

std::vector<std::string> Trust::sentences() const {
  constexpr std::string_view claims[] = {
      "These undefined functions return, call no service, and write only to objects whose addresses have escaped",
      "Undefined code writes to these locals only when their own thread calls it",
      "Undefined code is given the addresses of these functions, but does not call them",
      "Nothing defines these variables, so each read yields any value and writes have no effect",
      "Nothing defines these constants, so each has any value, and keeps it",
      "Nothing defines these variables or gives their size, so each read yields any value, and no index is checked",
      "These registers lie apart from all variables, each read yields any value, and writes have no effect",
      "These accesses, through pointers from undefined code, are valid",
      "These parameters are null, or point to objects that are apart from all others and large enough",
      "The assembly code here does not jump, and writes only to its outputs and to escaped objects",
      "The count of these shifts is less than the width, or else is taken modulo the width",
      "Memory from these allocations is not used after it is freed",
      "These inputs stay in their stated ranges",
      "These stated assumptions hold"};
  std::vector<std::string> all;
  all.reserve(names_.size());
  for (const auto& [kind, names] : names_) {
    all.push_back(fmt::format("{}: {}.", claims[static_cast<std::size_t>(kind)], fmt::join(names, ", ")));
  }
  return all;
}

}  // namespace proviso::program
