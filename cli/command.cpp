#include "cli/command.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <csignal>
#include <cstdlib>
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

// What CLI11 asks of a validator: the complaint, or nothing.
std::string not_negative(const std::string& value) { return value.starts_with('-') ? value + " is negative" : ""; }

std::string is_quantity(const std::string& value) {
  return std::isnan(std::strtod(value.c_str(), nullptr)) ? value + " is not a number" : not_negative(value);
}

std::string is_useful_size(const std::string& bytes) {
  constexpr std::uint64_t least = 1 << 20;
  return whole_number(bytes).value_or(least) < least ? bytes + " bytes is too little; give a unit, as in 500M" : "";
}

CLI::Option* bind_option(CLI::App& app, const Option& option) {
  return std::visit(
      [&]<class Value>(Value* target) {
        if constexpr (std::is_same_v<Value, bool>) {
          return app.add_flag(option.names, *target, option.help);
        } else if constexpr (std::is_same_v<Value, Bytes>) {
          return app.add_option(option.names, target->count, option.help)
              ->transform(CLI::AsSizeValue(false).description(""))
              ->transform(CLI::Validator(not_negative, ""))
              ->check(is_useful_size);
        } else if constexpr (std::is_same_v<Value, std::optional<double>>) {
          const auto store = [target](const double& value) { *target = value; };
          return app.add_option_function<double>(option.names, store, option.help)->check(is_quantity);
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

/// Refuses bad ones before the work, which may take hours, and not after it.
void prepare_outputs(const Command& command) {
  std::vector<std::string> operands, outputs;
  int standard_outputs = 0;
  for (const Option& option : command.options) {
    if (option.names == "--json" && *std::get<bool*>(option.target)) ++standard_outputs;
    const auto* one = std::get_if<std::string*>(&option.target);
    if (one != nullptr && (*one)->empty()) continue;
    if (one != nullptr && option.value_name.starts_with("OUT")) outputs.push_back(**one);
    if (!is_positional(option)) continue;
    std::ranges::copy(one != nullptr ? std::vector{**one} : *std::get<std::vector<std::string>*>(option.target),
                      std::back_inserter(operands));
  }
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    require_writable(*output);
    if (is_standard_output(*output)) {
      if (++standard_outputs > 1) throw lts::InputError("two options would write to standard output");
      take_standard_output();
    }
    const auto is_replaced = [&](const std::string& other) { return would_replace(*output, other); };
    if (std::ranges::any_of(operands, is_replaced)) throw lts::InputError("cannot write: this is an input", *output);
    if (std::any_of(outputs.begin(), output, is_replaced)) {
      throw lts::InputError("cannot write: two options name this file", *output);
    }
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
  if (argc > 1 && argv[1][0] != '-' && !std::ranges::contains(names, argv[1])) {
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
  prepare_outputs(command);
  return command.run();
}

}  // namespace

std::optional<std::uint64_t> whole_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && rest == text.end() ? std::optional(number) : std::nullopt;
}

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
  } catch (const OutputLost& error) {
    print_note(error.what());
    status = Exit::BadInput;
  } catch (const std::exception& error) {
    print_note(program + ": internal error: " + error.what() + "\n");
  }
  return static_cast<int>(status);
}

}  // namespace proviso::cli
