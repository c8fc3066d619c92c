#pragma once
#include "lts/base/diagnostic.hpp"
#include "osek/configuration.hpp"

namespace proviso::osek {

/// os.h under each of its usual names, with the objects of `configuration` as constants. Throws lts::InputError if two
/// objects would need the same name.
[[nodiscard]] std::vector<lts::Source> supplied_headers(const Configuration& configuration);

}  // namespace proviso::osek
