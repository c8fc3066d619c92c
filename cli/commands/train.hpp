#pragma once
#include "cli/command.hpp"
#include "cli/run_options.hpp"

namespace proviso::cli {

struct TrainOptions {
  std::vector<std::string> folders;
  std::string output = "tactics.policy";
  std::string preset = "default";
  std::uint64_t seed = 1;
  std::uint64_t episodes = 40'000;
  std::optional<double> limit;
  std::uint64_t held_out_percent = 0;
  std::string memo;
  bool resume = false;
  bool best_fixed = false;
  RunOptions run;
};

/// The options and help that `proviso train` and `proviso-train` share.
[[nodiscard]] Command describe_train(std::function<Exit(const TrainOptions&)> run);

}  // namespace proviso::cli
