#include "cli/commands/commands.hpp"
#include "cli/reference/reference.hpp"

int main(int argc, char** argv) {
  using namespace proviso::cli;
  const std::vector<std::function<Command()>> makers{
      check_command,   compose_command,  savings_command, assume_command,
      recheck_command, simulate_command, solve_command,   [argv] { return train_command(argv); },
#ifdef PROVISO_CLANG
      osek_command,    paths_command,    synth_command,
#endif
  };
  std::vector<Command> commands;
  commands.reserve(makers.size() + 2);
  for (const auto& make : makers) {
    commands.push_back(make());
    // To make the others too would add 4% to the time that `check` takes on a small model.
    if (argc > 1 && commands.back().name == argv[1]) return dispatch("proviso", commands, argc, argv);
  }
  commands.insert(commands.end(), {completion_command(commands), manual_command(commands)});
  return dispatch("proviso", commands, argc, argv);
}
