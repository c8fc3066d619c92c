#pragma once
#include <iostream>

#include "cli/run_options.hpp"

namespace proviso::cli {

/// The run options, worded for a command whose work is all Z3's.
[[nodiscard]] inline std::vector<Option> z3_run_options(RunOptions& run, const std::string& timeout_help) {
  std::vector<Option> table = run.table();
  for (Option& option : table) {
    if (option.names == "--timeout") option.help = timeout_help;
    if (option.names == "--threads") option.help = "Has no effect: Z3 runs on one thread";
  }
  return table;
}

/// Z3's parser and local search write remarks to std::cerr, whatever the verbosity. Our own output does not use it.
inline void silence_z3() { std::cerr.setstate(std::ios::failbit); }

}  // namespace proviso::cli
