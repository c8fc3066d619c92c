#pragma once
#include <string>

#include "lts/lts.hpp"

namespace proviso::cli {

/// Throws lts::InputError unless the ending of `path` names a format, so that a typo is met before the work.
void require_lts_format(const std::string& path);

void write_lts(const std::string& path, const lts::Lts& lts, const lts::Actions& actions, const std::string& name);

}  // namespace proviso::cli
