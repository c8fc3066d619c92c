#include "cli/command.hpp"

#include <csignal>
#include <sstream>
#include <type_traits>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "cli/output.hpp"
#include "cli/reference/reference.hpp"
#include "lts/base/budget.hpp"
#include "lts/base/diagnostic.hpp"
#include "solver/version.hpp"

namespace proviso::cli {
namespace {

CLI::Option* bind_option(CLI::App& app, const Option& option) {
  const CLI::Validator not_negative(
      [](const std::string& value) { return value.starts_with('-') ? value + " is negative" : std::string(); }, "");
  return std::visit(
      [&]<class Value>(Value* target) {
        if constexpr (std::is_same_v<Value, bool>) {
          return app.add_flag(option.names, *target, option.help);
        } else if constexpr (std::is_same_v<Value, Bytes>) {
          return app.add_option(option.names, target->count, option.help)
              ->transform(CLI::AsSizeValue(false).description(""))
              ->transform(not_negative);
        } else if constexpr (std::is_same_v<Value, std::optional<double>>) {
          const auto store = [target](const double& value) { *target = value; };
          return app.add_option_function<double>(option.names, store, option.help)->check(not_negative);
        } else if constexpr (std::is_same_v<Value, std::uint64_t>) {
          return app.add_option(option.names, *target, option.help)->check(not_negative);
        } else {
          return app.add_option(option.names, *target, option.help);
        }
      },
      option.target);
}

void declare(CLI::App& app, const Command& command) {
  CLI::App* subcommand = app.add_subcommand(command.name, command.summary);
  subcommand->footer("Example: " + command.example);
  for (const Option& option : command.options) {
    CLI::Option* bound = bind_option(*subcommand, option);
    if (is_positional(option)) {
      bound->required();
    } else {
      bound->allow_extra_args(false);
    }
    bound->type_name(option.value_name);
    if (!option.choices.empty()) bound->transform(CLI::IsMember(option.choices, CLI::ignore_case));
  }
}

/// Before the work, which may take hours, and not after it.
void refuse_bad_outputs(const Command& command) {
  for (const Option& option : command.options) {
    const auto* path = std::get_if<std::string*>(&option.target);
    if (option.value_name.starts_with("OUT") && path != nullptr && !(*path)->empty()) require_writable(**path);
  }
}

Exit parse_and_run(const std::string& program, const std::vector<Command>& commands, int argc,
                   const char* const* argv) {
  CLI::App app(fmt::format("Proviso, {}", program_summary), program);
  app.set_version_flag("--version", [] { return fmt::format("{} (Z3 {})", program_version(), solver::z3_version()); });
  const auto [done, violated, bad_input, no_verdict] = exit_meanings;
  app.footer(fmt::format("Exit status: 0 {}, 1 {}, 2 {}, 3 {}.", done, violated, bad_input, no_verdict));
  app.require_subcommand(1);
  std::vector<std::string> names;
  for (const Command& command : commands) {
    // Declaring the options of every command would take longer than checking a small model.
    if (argc < 2 || argv[1][0] == '-' || argv[1] == command.name) declare(app, command);
    names.push_back(command.name);
  }
  if (argc > 1 && argv[1][0] != '-' && std::ranges::find(names, argv[1]) == names.end()) {
    throw lts::InputError("there is no command '" + std::string(argv[1]) + "'" + lts::did_you_mean(argv[1], names));
  }
  if (argc < 2) {
    print_note(app.help());
    return Exit::BadInput;
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return Exit::Done;
  } catch (const CLI::ParseError& error) {
    throw lts::InputError(std::string(error.what()) + "; see --help");
  }
  const Command& command = *std::ranges::find(commands, app.get_subcommands().front()->get_name(), &Command::name);
  refuse_bad_outputs(command);
  return command.run();
}

}  // namespace

int dispatch(const std::string& program, const std::vector<Command>& commands, int argc, const char* const* argv) {
  // A closed pipe or a file size limit then fails the write, which is reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  Exit status = Exit::NoVerdict;
  try {
    const auto stop = lts::run_until_stopped([&] { status = parse_and_run(program, commands, argc, argv); });
    if (stop) print_note(program + ": stopped: " + *stop + "\n");
  } catch (const lts::InputError& error) {
    print_note(error.what());
    status = Exit::BadInput;
  } catch (const std::exception& error) {
    print_note(program + ": internal error: " + error.what() + "\n");
  }
  return static_cast<int>(status);
}

}  // namespace proviso::cli
