#include "cli/report/text.hpp"

#include <fmt/format.h>

#include "cli/output.hpp"
#include "cli/report/proof_text.hpp"
#include "cli/report/values.hpp"

namespace proviso::cli {
namespace {

std::string describe_trace(const lts::Check& check) {
  const lts::Network& network = *check.traced;
  std::string text = fmt::format("trace to {}, {}\n", check.kind == lts::CheckKind::Deadlock ? "deadlock" : "ERROR",
                                 counted(check.trace.size(), "step"));
  if (network.has_guarded()) return text + describe_values(network, check.trace);
  for (const lts::Step& step : check.trace) {
    text += "  " + network.shown_name(step.action);
    if (step.action != lts::tau && network.is_silent(step.action))
      text += fmt::format(" ({})", network.actions->label(step.action));
    text += '\n';
  }
  return text;
}

}  // namespace

void TextReport::begin() const {
  if (!quiet_) print(fmt::format("target {}: {}\n", network_.name, counted(network_.components.size(), "component")));
}

void TextReport::add(const lts::Check& check) {
  constexpr std::size_t most_proofs_shown = 3;
  const std::string remark = check.verdict == lts::Verdict::Unknown ? check.reason
                             : check.engine == "static"             ? "no component can enter ERROR"
                                                                    : check.engine;
  std::string text =
      fmt::format("{} {}: {} ({})\n", to_string(check.kind), check.name, to_string(check.verdict), remark);
  if (check.verdict == lts::Verdict::Violated) text += indented(describe_trace(check), 2);
  if (check.proof && !quiet_ && proofs_shown_++ < most_proofs_shown)
    text += indented(describe_proof(*check.proof, network_), 2) + "\n";
  print(text);
}

void TextReport::end(const lts::Result& result, double seconds) const {
  for (const std::string& assumption : result.assumptions) print("assuming that " + assumption + "\n");
  if (quiet_) return;
  const lts::Statistics& statistics = result.statistics;
  std::string text = fmt::format("verdict: {} ({}", to_string(result.verdict()), counted(statistics.states, "state"));
  if (statistics.transitions != 0) text += ", " + counted(statistics.transitions, "transition");
  if (statistics.membership_queries != 0) {
    text += fmt::format(", {} of which {} reached the teacher", counted(statistics.membership_queries, "query"),
                        grouped(statistics.path_queries));
  }
  if (statistics.solver_calls != 0) text += ", " + counted(statistics.solver_calls, "solver call");
  if (statistics.reductions + statistics.reused != 0) {
    text += fmt::format(", {} and {} reused", counted(statistics.reductions, "reduction"), grouped(statistics.reused));
  }
  print(fmt::format("{}, {:.3f} s)\n", text, seconds));
}

}  // namespace proviso::cli
