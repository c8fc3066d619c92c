#pragma once
#include <functional>
#include <map>
#include <string>

namespace proviso::lts::fsp {

/// Replacements for constants, as given by `-D NAME=VALUE`.
using Overrides = std::map<std::string, std::string, std::less<>>;

}  // namespace proviso::lts::fsp
