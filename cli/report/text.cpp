#include "cli/report/text.hpp"

#include <fmt/format.h>

#include "cli/output.hpp"
#include "cli/report/proof_text.hpp"
#include "cli/report/trace_text.hpp"

namespace proviso::cli {
namespace {

/// The trace of a violated check, and what starves.
std::string describe_violation(const lts::Check& check, const Terminal& terminal) {
  constexpr std::size_t most_starved = 20;
  std::string text = headline_of(check) + "\n" + indented(trace_table(Story(check), terminal), 2);
  if (check.starved.empty()) return text;
  const std::string starved = first_few(labels_of(check.starved, *check.traced->actions), most_starved);
  return text + "never again: " + terminal.paint(Ink::Red, starved) + "\n";
}

}  // namespace

std::string painted(lts::Verdict verdict, const Terminal& terminal) {
  constexpr std::array inks{Ink::Green, Ink::Red, Ink::Yellow};
  return terminal.paint(inks[static_cast<std::size_t>(verdict)], to_string(verdict));
}

std::string describe_effort(const lts::Statistics& statistics, double seconds) {
  std::string text = counted(statistics.states, "state");
  if (statistics.transitions != 0) text += ", " + counted(statistics.transitions, "transition");
  if (statistics.membership_queries != 0) {
    text += fmt::format(", {} of which {} reached the teacher", counted(statistics.membership_queries, "query"),
                        grouped(statistics.path_queries));
  }
  if (statistics.solver_calls != 0) text += ", " + counted(statistics.solver_calls, "solver call");
  if (statistics.reductions + statistics.reused != 0) {
    text += fmt::format(", {} and {} reused", counted(statistics.reductions, "reduction"), grouped(statistics.reused));
  }
  return fmt::format("{}, {:.3f} s", text, seconds);
}

void TextReport::begin() const {
  if (quiet_) return;
  print(fmt::format("target {}: {}\n", terminal_.paint(Ink::Bold, network_.name),
                    counted(network_.components.size(), "component")));
}

void TextReport::add(const lts::Check& check) {
  constexpr std::size_t most_proofs_shown = 3;
  std::string text = fmt::format("{} {}: {} ({})\n", to_string(check.kind), terminal_.paint(Ink::Plain, check.name),
                                 painted(check.verdict, terminal_), remark_of(check));
  if (check.verdict == lts::Verdict::Violated) {
    if (const auto place = place_of(check, network_)) {
      text += fmt::format("  {} {}\n", terminal_.paint(Ink::Faint, fmt::format("{}:{}:", place->file, place->line)),
                          terminal_.paint(Ink::Plain, place->source_line));
    }
    text += indented(describe_violation(check, terminal_), 2);
  }
  if (check.proof && !quiet_ && proofs_shown_++ < most_proofs_shown) {
    text += indented(describe_proof(*check.proof, network_), 2) + "\n";
  }
  print(text);
}

void TextReport::end(const lts::Result& result, double seconds) const {
  for (const std::string& assumption : result.assumptions) print("assuming that " + assumption + "\n");
  if (quiet_) return;
  print(fmt::format("verdict: {} ({})\n", painted(result.verdict(), terminal_),
                    describe_effort(result.statistics, seconds)));
}

void print_summary(const std::vector<Findings>& targets) {
  const Terminal terminal = Terminal::of_stdout();
  std::string text;
  for (const Findings& findings : targets) {
    text += fmt::format(
        "{}: {}\n", terminal.paint(Ink::Plain, findings.file + " " + findings.network.name),
        findings.errors.empty() ? painted(findings.result.verdict(), terminal) : terminal.paint(Ink::Red, "error"));
  }
  print(fmt::format("{}{}: {}\n", text, counted(targets.size(), "target"), painted(verdict_of(targets), terminal)));
}

}  // namespace proviso::cli
