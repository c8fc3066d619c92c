#include "cli/commands/commands.hpp"
#include "cli/reference/reference.hpp"

int main(int argc, char** argv) {
  using namespace proviso::cli;
  std::vector commands{
      check_command(),   compose_command(),  savings_command(), assume_command(),
      recheck_command(), simulate_command(), solve_command(),   train_command(argv),
#ifdef PROVISO_CLANG
      osek_command(),    paths_command(),    synth_command(),
#endif
  };
  commands.insert(commands.end(), {completion_command(commands), manual_command(commands)});
  return dispatch("proviso", commands, argc, argv);
}
