#pragma once
#include "cli/output.hpp"
#include "lts/result.hpp"

namespace proviso::cli {

void print_result_json(const lts::Result& result, const lts::Network& network);

}  // namespace proviso::cli
