#include "program/tree.hpp"

#include <algorithm>

namespace proviso::program::tree {

lts::Diagnostic Tree::diagnostic(Place place, std::string message) const {
  if (place.line == 0) return {std::move(message)};
  const std::string& text = files[place.file]->text;
  std::size_t offset = 0;
  for (std::uint32_t line = 1; line < place.line && offset < text.size(); ++line) {
    offset = std::min(text.find_first_of("\r\n", offset), text.size());
    offset += text.compare(offset, 2, "\r\n") == 0 ? 2 : 1;
  }
  return lts::Diagnostic::at(*files[place.file], offset + place.column - 1, std::move(message));
}

bool is_assertion(std::string_view function) {
  return function == "assert" || function == "__proviso_assert" || function == "__VERIFIER_assert";
}

bool is_failed_assertion(std::string_view function) {
  return function == "__assert_fail" || function == "__assert_func" || function == "__assert" ||
         function == "__assert_rtn" || function == "__VERIFIER_error";
}

}  // namespace proviso::program::tree
