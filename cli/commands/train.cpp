#include "cli/commands/train.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <fmt/format.h>
#include <unistd.h>

#include "cli/commands/commands.hpp"
#include "cli/commands/z3_support.hpp"
#include "cli/companions.hpp"
#include "lts/base/diagnostic.hpp"

namespace proviso::cli {

Command describe_train(std::function<Exit(const TrainOptions&)> run) {
  const auto options = std::make_shared<TrainOptions>();
  Command command{
      .name = "train",
      .summary = "Learn a tactic policy from folders of SMT-LIB files",
      .example = "proviso train queries/ --hold-out 20 -o mine.policy",
      .options =
          {
              {"folders", "DIR", "Folders with .smt2 files, at any depth", &options->folders},
              {"-o,--output", "OUT", "The policy (default: tactics.policy); OUT.csv gets the learning curve",
               &options->output},
              {"--preset", "NAME", "Actions, state and reward", &options->preset, {"default", "paper"}},
              {"--seed", "N", "Seed of the weights, the episodes and the held-out files (default: 1)", &options->seed},
              {"--episodes", "N", "Episodes to play (default: 40000)", &options->episodes},
              {"--limit", "SECONDS", "Processor time for one formula (default: 2)", &options->limit},
              {"--hold-out", "PERCENT", "Score this share of the files without learning from it",
               &options->held_out_percent},
              {"--memo", "FILE", "Where measurements are kept between runs (default: the output's name + .memo)",
               &options->memo},
              {"--resume", "", "Go on from the checkpoint of a run with the same options", &options->resume},
              {"--best-fixed", "", "Also search for the best fixed strategy, as a baseline", &options->best_fixed},
          },
      .run = [options, run = std::move(run)] { return run(*options); },
  };
  command.add(z3_run_options(options->run, "Stop after this long, save a checkpoint, and exit 3"));
  return command;
}

Command train_command(char** argv) {
  // Loading libtorch takes a quarter of a second, which no other command should pay.
  return describe_train([argv](const TrainOptions&) -> Exit {
    std::string trainer = beside_program("proviso-train");
    argv[1] = trainer.data();
    // Each thread of its BLAS would map 128 MB as the library loads, and the matrices are too small to share out.
    for (const char* threads : {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"}) setenv(threads, "1", 1);
    execv(trainer.c_str(), argv + 1);
    throw lts::InputError(
        fmt::format("cannot run the trainer: {}; it is built with PROVISO_TORCH=ON, and installed with "
                    "--component train",
                    std::strerror(errno)),
        trainer);
  });
}

}  // namespace proviso::cli
