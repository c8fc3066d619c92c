#pragma once
#include "program/sources.hpp"
#include "program/tree.hpp"

namespace proviso::program {

/// Throws lts::InputError, and MissingDeclarations if headers or names are among the causes.
[[nodiscard]] tree::Tree parse(BuildOptions options);

}  // namespace proviso::program
