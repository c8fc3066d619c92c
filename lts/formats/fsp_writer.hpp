#pragma once
#include <string>

#include "lts/lts.hpp"

namespace proviso::lts {

/// A label as FSP spells it: `a.1.b` is `a[1].b`. One that FSP cannot spell is put in quotes.
[[nodiscard]] std::string fsp_label(std::string_view name);

/// One FSP process that compiles back to the same LTS, its alphabet and END included. `name` is made a valid name.
[[nodiscard]] std::string to_fsp(const Lts& lts, const Actions& actions, std::string name);

}  // namespace proviso::lts
