#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/output.hpp"
#include "cli/reference/reference.hpp"

namespace proviso::cli {
namespace {

/// What a shell can offer as the value of an option.
enum class Offer { NoValue, Choices, Files, Folders, Nothing };

Offer offer_for(const Option& option) {
  if (std::holds_alternative<bool*>(option.target)) return Offer::NoValue;
  if (!option.choices.empty()) return Offer::Choices;
  if (option.value_name == "DIR") return Offer::Folders;
  const bool is_file =
      is_positional(option) || option.value_name.starts_with("OUT") || option.value_name.starts_with("FILE");
  return is_file ? Offer::Files : Offer::Nothing;
}

/// With a backslash before each of the `special` characters.
std::string backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char c : text) {
    if (special.contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

/// Double quotes mean the same in bash and zsh. In fish a backtick is not special.
std::string shell_word(std::string_view text, std::string_view special = "\\\"$`") {
  return fmt::format("\"{}\"", backslashed(text, special));
}

constexpr std::string_view bash_layout = R"(_proviso() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} options='' words=''
  # Bash splits --engine=ag into three words.
  [[ $word == = ]] && word=
  [[ $before == = ]] && before=${{COMP_WORDS[COMP_CWORD - 2]}}
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    words='{} --help --version'
  else
    case ${{COMP_WORDS[1]}}:$before in
{}    esac
  fi
  [[ $word == -* && -n $options ]] && words=$options
  [[ -z $words ]] || mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _proviso proviso
)";

std::string bash_completion(const std::vector<Command>& commands) {
  std::vector<std::string> names;
  names.reserve(commands.size());
  std::string cases;
  for (const Command& command : commands) {
    names.push_back(command.name);
    std::string options = "--help", operands;
    for (const Option& option : command.options) {
      const std::string choices = fmt::format("{}", fmt::join(option.choices, " "));
      if (is_positional(option)) {
        operands += choices;
        continue;
      }
      for (const std::string& name : spellings(option)) {
        options += " " + name;
        if (offer_for(option) == Offer::NoValue) continue;
        const std::string action =
            offer_for(option) == Offer::Nothing ? "compopt +o default 2>/dev/null" : fmt::format("words='{}'", choices);
        cases += fmt::format("      {}:{}) {} ;;\n", command.name, name, action);
      }
    }
    cases += fmt::format("      {}:*) options='{}' words='{}' ;;\n", command.name, options, operands);
  }
  return fmt::format(bash_layout, fmt::join(names, " "), cases);
}

constexpr std::string_view zsh_layout = R"(#compdef proviso
_proviso() {{
  local context state state_descr line
  local -A opt_args
  local -a listed=({}
  )
  _arguments '(- *)--help[List the commands]' '(- *)--version[Print the version]' '1: :->command' '*:: :->option'
  case $state:$words[1] in
    command:*) _describe command listed ;;
{}  esac
}}
if [[ $funcstack[1] == _proviso ]]; then _proviso "$@"; else compdef _proviso proviso; fi
)";

std::string zsh_value(const Option& option) {
  const std::string name = backslashed(option.value_name.empty() ? option.names : option.value_name, ":");
  switch (offer_for(option)) {
    case Offer::NoValue:
      return "";
    case Offer::Choices:
      return fmt::format(":{}:({})", name, fmt::join(option.choices, " "));
    case Offer::Files:
      return fmt::format(":{}:_files", name);
    case Offer::Folders:
      return fmt::format(":{}:_files -/", name);
    default:
      return fmt::format(":{}: ", name);
  }
}

std::string zsh_completion(const std::vector<Command>& commands) {
  std::string listed, cases;
  for (const Command& command : commands) {
    listed += "\n    " + shell_word(fmt::format("{}:{}", command.name, command.summary));
    cases += fmt::format("    option:{}) _arguments '(- *)--help[List the options]'", command.name);
    for (const Option& option : command.options) {
      const auto add = [&](const std::string& head) {
        cases += " \\\n      " +
                 shell_word(fmt::format("{}{}{}", is_repeatable(option) ? "*" : "", head, zsh_value(option)));
      };
      if (is_positional(option)) add("");
      for (const std::string& name : is_positional(option) ? std::vector<std::string>() : spellings(option)) {
        const char* joint = offer_for(option) == Offer::NoValue ? "" : name.starts_with("--") ? "=" : "+";
        add(fmt::format("{}{}[{}]", name, joint, backslashed(option.help, "\\[]")));
      }
    }
    cases += " ;;\n";
  }
  return fmt::format(zsh_layout, listed, cases);
}

std::string fish_completion(const std::vector<Command>& commands) {
  const auto word = [](std::string_view text) { return shell_word(text, "\\\"$"); };
  std::string script =
      "complete -c proviso -s h -l help -d 'List the commands or options'\n"
      "complete -c proviso -n __fish_use_subcommand -l version -d 'Print the version'\n";
  for (const Command& command : commands) {
    script += fmt::format("complete -c proviso -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                          word(command.summary));
    for (const Option& option : command.options) {
      const Offer offer = offer_for(option);
      if (is_positional(option) && offer != Offer::Choices) continue;
      script += fmt::format("complete -c proviso -n '__fish_seen_subcommand_from {}'", command.name);
      for (const std::string& name : spellings(option)) {
        if (name.starts_with('-')) script += name[1] == '-' ? " -l " + name.substr(2) : " -s " + name.substr(1);
      }
      if (offer != Offer::NoValue) script += offer == Offer::Files || offer == Offer::Folders ? " -r" : " -x";
      if (offer == Offer::Choices) script += fmt::format(" -a '{}'", fmt::join(option.choices, " "));
      script += fmt::format(" -d {}\n", word(option.help));
    }
  }
  return script;
}

}  // namespace

Command completion_command(const std::vector<Command>& commands) {
  const auto shell = std::make_shared<std::string>();
  return {"completion",
          "Print the script that completes commands and options in a shell",
          "source <(proviso completion bash)",
          {{"SHELL", "", "The shell", shell.get(), {"bash", "zsh", "fish"}}},
          [shell, &commands] {
            print((*shell == "bash" ? bash_completion : *shell == "zsh" ? zsh_completion : fish_completion)(commands));
            return Exit::Done;
          }};
}

}  // namespace proviso::cli
