#pragma once
#include "program/synth/spelling.hpp"

namespace proviso::program::synth {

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

}  // namespace proviso::program::synth
