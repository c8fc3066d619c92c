#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/output.hpp"
#include "cli/reference/reference.hpp"

namespace proviso::cli {
namespace {

/// Text as roff must be given it, so that it starts no request and a dash or quote can be copied from the page.
std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    constexpr std::string_view special = "\\-'`^~";
    constexpr std::array names{"\\e", "\\-", "\\(aq", "\\(ga", "\\(ha", "\\(ti"};
    const std::size_t found = special.find(c);
    escaped += found == std::string_view::npos ? std::string(1, c) : names[found];
  }
  return escaped;
}

std::string roff_heading(const Option& option) {
  const std::string value =
      option.choices.empty()
          ? fmt::format("\\fI{}\\fR", roff(option.value_name.empty() ? option.names : option.value_name))
          : roff(fmt::format("{}", fmt::join(option.choices, "|")));
  if (is_positional(option)) return is_repeatable(option) ? value + "..." : value;
  const std::string names = roff(fmt::format("{}", fmt::join(spellings(option), ", ")));
  return fmt::format("\\fB{}\\fR{}", names, std::holds_alternative<bool*>(option.target) ? "" : " " + value);
}

std::string manual_page(const std::vector<Command>& commands) {
  std::string synopsis, details, statuses;
  for (const Command& command : commands) {
    synopsis += fmt::format(".br\n\\fBproviso {}\\fR [\\fIOPTION\\fR]...", command.name);
    details += fmt::format(".SS {}\n{}.\n", command.name, roff(command.summary));
    for (const Option& option : command.options) {
      if (is_positional(option)) synopsis += " " + roff_heading(option);
      details += fmt::format(".TP\n{}\n{}.\n", roff_heading(option), roff(option.help));
    }
    synopsis += '\n';
    details += fmt::format(".PP\nExample:\n.IP\n.EX\n{}\n.EE\n", roff(command.example));
  }
  for (std::size_t status = 0; status < exit_meanings.size(); ++status) {
    statuses += fmt::format(".TP\n.B {}\n{}\n", status, exit_meanings[status]);
  }
  return fmt::format(R"(.TH PROVISO 1 "" "{}"
.nh
.ad l
.SH NAME
proviso \- {}
.SH SYNOPSIS
{}.SH DESCRIPTION
Results go to standard output, and progress and diagnostics to standard error.
An output file is replaced whole or not at all.
Every command takes \fB\-\-help\fR.
.SH COMMANDS
{}.SH EXIT STATUS
{}.SH FILES
These are under the prefix that Proviso is installed in.
.TP
.I share/doc/proviso
The full manual.
.TP
.I share/proviso/models
The models of the examples.
)",
                     program_version(), program_summary, synopsis, details, statuses);
}

}  // namespace

Command manual_command(const std::vector<Command>& commands) {
  return {"manual", "Print the man page", "proviso manual | man -l -", {}, [&commands] {
            print(manual_page(commands));
            return Exit::Done;
          }};
}

}  // namespace proviso::cli
