#pragma once
#include "agreason/session.hpp"

namespace proviso::cli {

/// One round of learning, as --verbose shows it.
[[nodiscard]] std::string describe_round(const agreason::Round& round, int number, const lts::Actions& actions);

}  // namespace proviso::cli
