#pragma once
#include "lts/fsp/syntax.hpp"

namespace proviso::lts::fsp {

/// Throws InputError, with one diagnostic for each definition that does not parse.
[[nodiscard]] Specification parse(std::shared_ptr<const Source> source);

}  // namespace proviso::lts::fsp
