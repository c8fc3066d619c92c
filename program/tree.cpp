#include "program/tree.hpp"

#include <algorithm>
#include <utility>

namespace proviso::program::tree {

lts::Diagnostic diagnostic_in(const lts::Source& source, std::uint32_t line, std::size_t begin,
                              std::size_t bytes_before, std::string message) {
  begin = std::min(begin, source.text.size());
  const lts::Source excerpt{source.name, source.text.substr(begin, source.text.find_first_of("\r\n", begin) - begin)};
  lts::Diagnostic diagnostic = lts::Diagnostic::at(excerpt, bytes_before, std::move(message));
  diagnostic.line = line;
  return diagnostic;
}

lts::Diagnostic Tree::diagnostic(Place place, std::string message) const {
  if (place.line == 0) return {std::move(message)};
  const std::string& text = files[place.file]->text;
  std::vector<std::size_t>& starts = line_starts_.try_emplace(place.file, 1).first->second;
  while (starts.size() < place.line) {
    const std::size_t end = std::min(text.find_first_of("\r\n", starts.back()), text.size());
    starts.push_back(end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1));
  }
  return diagnostic_in(*files[place.file], place.line, starts[place.line - 1], place.column - 1, std::move(message));
}

bool is_assertion(std::string_view function) {
  return function == "assert" || function == "__proviso_assert" || function == "__VERIFIER_assert";
}

bool is_failed_assertion(std::string_view function) {
  return function == "__assert_fail" || function == "__assert_func" || function == "__assert" ||
         function == "__assert_rtn" || function == "__VERIFIER_error";
}

}  // namespace proviso::program::tree
