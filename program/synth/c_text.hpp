#pragma once
#include "program/synth/log.hpp"
#include "program/synth/term.hpp"

namespace proviso::program::synth {

/// Whether a function may have this name, in a file that includes <stdint.h>.
[[nodiscard]] bool is_safe_identifier(const std::string& name);

/// Distinct safe identifiers for the columns of a log, none of which starts like the names that `function` takes.
[[nodiscard]] std::vector<std::string> identifiers_for(std::span<const std::string> titles,
                                                       const std::string& function);

/// Such as `uint8_t`.
[[nodiscard]] std::string type_name(Type type);

struct Definition {
  std::string name;
  Term body;
};

/// A C99 file in which each function returns its term, converted to the result's type. No argument leads to undefined
/// behaviour, and the width of `int` does not matter. Like all compilers for two's complement, the target must shift
/// negative values arithmetically and wrap when it converts. Helpers are named after the first function.
[[nodiscard]] std::string to_c(std::span<const Definition> functions, const Signature& signature,
                               std::span<const std::string> parameters);

/// For people, on unbounded integers: `raw > 900 and mode == 2`.
[[nodiscard]] std::string to_words(const Term& term, std::span<const std::string> names);

}  // namespace proviso::program::synth
