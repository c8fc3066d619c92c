#pragma once
#include "cli/command.hpp"

namespace proviso::cli {

[[nodiscard]] Command check_command();
[[nodiscard]] Command compose_command();
[[nodiscard]] Command savings_command();
[[nodiscard]] Command assume_command();
[[nodiscard]] Command recheck_command();
[[nodiscard]] Command simulate_command();
[[nodiscard]] Command solve_command();
[[nodiscard]] Command osek_command();
[[nodiscard]] Command paths_command();
[[nodiscard]] Command synth_command();
/// Hands `argv`, the arguments of this process, on to proviso-train.
[[nodiscard]] Command train_command(char** argv);

}  // namespace proviso::cli
