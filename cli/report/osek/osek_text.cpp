#include <algorithm>
#include <numeric>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/report/osek/osek_findings.hpp"
#include "cli/report/proof_text.hpp"
#include "cli/report/text.hpp"
#include "cli/report/trace_text.hpp"

namespace proviso::cli {
namespace {

std::string failure_models_text(const std::vector<osek::FailureModel>& models) {
  constexpr std::size_t most_lines = 8;
  std::string text;
  for (const osek::FailureModel& model : models) {
    const std::string subject = fmt::format("{} {}", to_string(model.kind), model.check);
    if (model.condition.empty()) {
      text += fmt::format("{} has no failure model over {}: {}\n", subject, model.stub, model.reason);
      continue;
    }
    const std::size_t failing = model.failing_lines.size();
    text += fmt::format("{} fails when {}\n  in a call of {}: {} of {}, at line{} {}{}; it holds on the rest ({})\n",
                        subject, model.condition, model.stub, grouped(failing), counted(model.rows, "row"),
                        failing == 1 ? "" : "s",
                        fmt::join(std::span(model.failing_lines).first(std::min(failing, most_lines)), ", "),
                        failing > most_lines ? ", ..." : "", counted(model.runs, "check"));
    if (model.unconfirmed != 0)
      text += fmt::format("  {} of them meet the condition but were not checked\n", grouped(model.unconfirmed));
    if (model.misjudged != 0) text += fmt::format("  the condition is wrong on {}\n", counted(model.misjudged, "row"));
  }
  return text;
}

class OsekText {
 public:
  OsekText(const OsekFindings& findings, bool quiet, bool whole_traces)
      : findings_(findings), program_(findings.application.program), quiet_(quiet), whole_traces_(whole_traces) {}

  /// The worst comes last, where a terminal leaves it in sight.
  std::string run() {
    const osek::Report& report = findings_.report;
    if (!quiet_) {
      line(fmt::format("{}: {}", findings_.file, census_of(findings_.application.configuration)));
    }
    add_holding();
    for (const lts::Verdict verdict : {lts::Verdict::Unknown, lts::Verdict::Violated}) {
      for (const osek::Check& check : report.checks) {
        if (check.verdict == verdict) add(check);
      }
    }
    const std::vector<std::string> unreached = unreached_assertions(report);
    if (!unreached.empty())
      line("assertions that no run reaches: " + first_few(unreached, unreached.size()), Ink::Yellow);
    for (const std::string& assumption : report.assumptions) line("assumption: " + assumption);
    if (quiet_) return text_;
    return fmt::format("{}verdict: {} ({}, {})\n", text_, painted(report.verdict(), terminal_),
                       counted(report.refinements, "refinement"),
                       describe_effort(report.statistics, findings_.seconds));
  }

 private:
  static constexpr std::size_t most_assertions = 20, most_traces = 5, most_proofs = 3;

  void line(std::string_view text, Ink ink = Ink::Plain) { text_ += terminal_.paint(ink, text) + "\n"; }

  void add_holding() {
    const std::vector<osek::Check>& checks = findings_.report.checks;
    const auto is_plain_assertion = [](const osek::Check& check) {
      return check.kind == osek::Kind::Assert && check.verdict == lts::Verdict::Holds && !check.proof;
    };
    const std::size_t assertions = std::ranges::count_if(checks, is_plain_assertion);
    const bool are_many = assertions > most_assertions;
    if (are_many) {
      text_ +=
          fmt::format("assert: {} ({})\n", painted(lts::Verdict::Holds, terminal_), counted(assertions, "assertion"));
    }
    for (const osek::Check& check : checks) {
      if (check.verdict == lts::Verdict::Holds && !(are_many && is_plain_assertion(check))) add(check);
    }
  }

  void add(const osek::Check& check) {
    text_ += fmt::format("{} {}: {}", to_string(check.kind), terminal_.paint(Ink::Plain, check.name),
                         painted(check.verdict, terminal_));
    line(check.message.empty() ? "" : fmt::format(" ({})", check.message));
    const auto place = check.verdict == lts::Verdict::Holds ? std::nullopt : locate(check.place, program_);
    if (place) {
      text_ += fmt::format("  {} ", terminal_.paint(Ink::Faint, program_.where(check.place) + ":"));
      line(boost::trim_copy(place->source_line));
    }
    if (!check.trace.empty()) {
      if (whole_traces_ || traces_++ < most_traces) {
        add_trace(check.trace);
      } else {
        line(fmt::format("  a run of {}; see --full-trace", counted(check.trace.size(), "step")), Ink::Faint);
      }
    }
    if (check.proof && check.network && !quiet_ && proofs_++ < most_proofs) {
      text_ += indented(describe_proof(*check.proof, *check.network), 2) + "\n";
    }
  }

  /// A long run loses its early details first, and then its middle.
  [[nodiscard]] std::vector<std::size_t> steps_to_show(const std::vector<osek::Happening>& trace) const {
    constexpr std::size_t most = 80, beginning = 15, detailed_end = 35;
    std::vector<std::size_t> steps(trace.size());
    std::ranges::iota(steps, 0);
    if (whole_traces_ || steps.size() <= most) return steps;
    std::erase_if(steps,
                  [&](std::size_t step) { return step + detailed_end < trace.size() && is_detail(trace[step]); });
    if (steps.size() > most) steps.erase(steps.begin() + beginning, steps.end() - (most - beginning));
    return steps;
  }

  static Ink ink_of(const osek::Happening& step) {
    using Type = osek::Happening::Type;
    if (step.type == Type::Failure) return Ink::Red;
    if (step.type == Type::Preempt || (step.type == Type::Enter && step.role == osek::Role::Kind::Isr))
      return Ink::Yellow;
    return step.type == Type::Branch ? Ink::Faint : Ink::Plain;
  }

  void add_trace(const std::vector<osek::Happening>& trace) {
    const std::vector<std::size_t> steps = steps_to_show(trace);
    // The folder is in the line above, and would push the text aside.
    const auto where = [&](std::size_t step) {
      const std::string full = trace[step].place.line == 0 ? "" : program_.where(trace[step].place);
      return full.substr(full.find_last_of('/') + 1);
    };
    std::size_t actor_width = 0, place_width = 0, next = 0;
    for (const std::size_t step : steps) {
      actor_width = std::max(actor_width, trace[step].actor.size());
      place_width = std::max(place_width, text_width(where(step)));
    }
    const std::size_t number_width = fmt::formatted_size("{}", trace.size()) + 2;
    for (const std::size_t step : steps) {
      if (!std::all_of(trace.begin() + next, trace.begin() + step, is_detail)) {
        line(fmt::format("{:>{}}  {}", "...", number_width, counted(step - next, "step")), Ink::Faint);
      }
      next = step + 1;
      line(
          fmt::format("{:>{}}  {:<{}}  {:<{}}  {}{}", next, number_width, trace[step].actor, actor_width, where(step),
                      place_width, trace[step].type == osek::Happening::Type::Branch ? "since " : "", trace[step].text),
          ink_of(trace[step]));
    }
    if (steps.size() < trace.size()) {
      line(fmt::format("  {} of {} are shown; see --full-trace or --html", steps.size(), counted(trace.size(), "step")),
           Ink::Faint);
    }
  }

  const OsekFindings& findings_;
  const program::Program& program_;
  bool quiet_, whole_traces_;
  Terminal terminal_ = Terminal::of_stdout();
  std::string text_;
  std::size_t traces_ = 0, proofs_ = 0;
};

}  // namespace

void print_osek_text(const OsekFindings& findings, bool quiet, bool whole_traces) {
  print(OsekText(findings, quiet, whole_traces).run() + failure_models_text(findings.failure_models));
}

}  // namespace proviso::cli
