#pragma once
#include <iosfwd>
#include <optional>
#include <vector>

#include "lts/base/diagnostic.hpp"
#include "lts/lts.hpp"

namespace proviso::lts {

struct AutFile {
  Lts lts;
  /// Where the label `i` first stands. It is read as a visible action; CADP means tau by it.
  std::optional<std::size_t> first_i;
  std::vector<Diagnostic> warnings;
};

/// Whether the text starts as an Aldebaran file does.
[[nodiscard]] bool is_aut(std::string_view text);

/// By its text or its name.
[[nodiscard]] bool is_aut_file(const Source& file);

/// Reads the Aldebaran format of CADP, mCRL2 and LTSA. Throws InputError.
[[nodiscard]] AutFile read_aut(const Source& source, Actions& actions);

/// ERROR is written as -1. The format has no place for END, nor for actions that label no transition.
void write_aut(std::ostream& out, const Lts& lts, const Actions& actions);

}  // namespace proviso::lts
