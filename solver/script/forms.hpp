#pragma once
#include <optional>
#include <string_view>
#include <vector>

#include "lts/base/diagnostic.hpp"

namespace proviso::solver {

/// One S-expression of an SMT-LIB script, as a view into its source: an atom, or a list with its parentheses.
using Form = std::string_view;

/// Splits a script into forms without looking at their meaning. Throws lts::InputError.
class FormReader {
 public:
  explicit FormReader(const lts::Source& source) : source_(source), rest_(source.text) {}

  /// The next form at the top level.
  [[nodiscard]] std::optional<Form> next() { return take(rest_); }
  [[nodiscard]] std::vector<Form> elements(Form list) const;

  /// These point at the first character of `place`, a part of the source.
  [[nodiscard]] lts::Diagnostic diagnostic(Form place, std::string message) const;
  [[noreturn]] void fail(Form place, std::string message) const;

 private:
  std::optional<Form> take(std::string_view& text) const;
  [[nodiscard]] std::size_t atom_length(std::string_view text) const;

  const lts::Source& source_;
  std::string_view rest_;
};

}  // namespace proviso::solver
