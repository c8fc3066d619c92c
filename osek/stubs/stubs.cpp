#include "osek/stubs/stubs.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "osek/stubs/inlining.hpp"
#include "program/synth/summary.hpp"

namespace proviso::osek {
namespace {

std::string assumption_about(const Stub& stub) {
  const std::string learned =
      fmt::format("{} of size {} learned from {} ({})", stub.model.bounds ? "within the range" : "the function",
                  stub.model.size(), stub.log.file, accuracy_text(stub.model, stub.log));
  std::string text = fmt::format("the stub {} changes nothing else and returns {}", stub.name, learned);
  if (!stub.reference) return text;
  if (!stub.equivalence.is_proved)
    return fmt::format("{}; not proved equal to its reference: {}", text, stub.equivalence.detail);
  return fmt::format("{}; proved equal to its reference on {}{}", text, stub.equivalence.detail,
                     stub.reference->exclusions.empty() ? "" : "; on those it returns any value");
}

}  // namespace

const Check* counterpart(const Check& check, const Report& report) {
  const auto found = std::ranges::find_if(report.checks, [&](const Check& other) {
    return other.kind == check.kind && other.name == check.name &&
           (other.kind == Kind::Race || other.place == check.place);
  });
  return found == report.checks.end() ? nullptr : &*found;
}

StubbedApplication::StubbedApplication(Application application, std::vector<Stub> stubs, const VerifyOptions& options,
                                       solver::Queries& queries, const lts::Limits& limits)
    : application_(std::move(application)),
      stubs_(std::move(stubs)),
      options_(options),
      queries_(queries),
      limits_(limits) {
  lts::Budget budget(limits);
  for (Stub& stub : stubs_) {
    const program::synth::Signature signature = signature_of(application_.program, &stub - stubs_.data(), stub.name);
    stub.log.declare(stub.name, signature);
    if (!stub.reference) {
      stub.model = synthesise(stub.log, {}, budget);
      continue;
    }
    if (stub.reference->signature != signature) {
      throw lts::InputError(
          fmt::format("--reference: the types of {} differ from those with which the application calls {}",
                      stub.reference->name, stub.name));
    }
    std::tie(stub.model, stub.equivalence) = synthesise(stub.log, *stub.reference, {}, queries, budget);
  }
}

StubbedApplication::Restrictions StubbedApplication::logged_only() const {
  Restrictions restrictions(stubs_.size());
  for (std::size_t i = 0; i < stubs_.size(); ++i) {
    const program::synth::Examples& rows = stubs_[i].log.rows;
    if (!stubs_[i].equivalence.is_proved)
      restrictions[i] = rows.pick(program::synth::all_rows(std::min(rows.size(), most_rows)));
  }
  return restrictions;
}

Report StubbedApplication::run(const Restrictions& restrictions, bool is_certain, const VerifyOptions& options) const {
  Application application = application_;
  for (std::size_t i = 0; i < stubs_.size(); ++i)
    inline_stub(application.program, i, stubs_[i], restrictions[i], is_certain);
  return osek::verify(application, options, queries_, limits_);
}

std::optional<StubbedApplication::Call> StubbedApplication::call_in(const Happening& happening) const {
  const std::vector<program::Integer>& values = happening.values;
  if (happening.type != Happening::Type::Note || values.empty()) return std::nullopt;
  const program::Integer stub = values.front() - first_stub_note;
  if (stub < 0 || stub >= stubs_.size() || values.size() != stubs_[stub].log.names.size() + 1) return std::nullopt;
  return Call{static_cast<std::size_t>(stub),
              {values.begin() + 1, values.end() - 1},
              static_cast<program::synth::Value>(values.back())};
}

std::optional<std::string> StubbedApplication::annotate(std::vector<Happening>& trace, bool is_trusted) const {
  std::optional<std::string> first_guess;
  for (Happening& happening : trace) {
    const auto call = call_in(happening);
    if (!call) continue;
    const Stub& stub = stubs_[call->stub];
    const program::synth::Examples& rows = stub.log.rows;
    const auto seen = program::synth::rows_where(rows.size(), [&](program::synth::RowId row) {
      return rows.output[row] == call->result && rows.arguments(row) == call->arguments;
    });
    happening.values.erase(happening.values.begin());
    const std::string text = fmt::format("{}({}) = {}", stub.name,
                                         fmt::join(std::span(happening.values).first(call->arguments.size()), ", "),
                                         happening.values.back());
    if (!seen.empty()) {
      happening.text = fmt::format("{}, seen in the log at line {}", text, stub.log.lines[seen.front()]);
    } else if (stub.equivalence.is_proved && stub.reference->at(call->arguments)) {
      happening.text = text + ", not in the log, but what the reference gives";
    } else {
      happening.text = text + ", a guess: not in the log";
      if (!first_guess && (!is_trusted || stub.equivalence.is_proved)) first_guess = text;
    }
  }
  return first_guess;
}

Report StubbedApplication::verify(bool is_trusted) const {
  const Restrictions unrestricted(stubs_.size());
  Report report = run(unrestricted, false, options_);
  const bool is_exact =
      is_trusted || std::ranges::all_of(stubs_, [](const Stub& stub) { return stub.equivalence.is_proved; });
  std::optional<Report> certain;
  for (Check& check : report.checks) {
    if (check.verdict == lts::Verdict::Holds && !is_exact) {
      check.verdict = lts::Verdict::Unknown;
      check.message = "holds if the stubs are exact";
    }
    const auto guess = annotate(check.trace, is_trusted);
    if (check.verdict != lts::Verdict::Violated || !guess) continue;
    if (!certain) certain = run(is_trusted ? unrestricted : logged_only(), true, options_);
    const Check* again = counterpart(check, *certain);
    if (again != nullptr && again->verdict == lts::Verdict::Violated) {
      check = *again;
      if (!annotate(check.trace, is_trusted)) continue;
    }
    check.verdict = lts::Verdict::Unknown;
    check.message =
        fmt::format("{}, if {}; but that is a guess, and no run on logged calls was found", check.message, *guess);
  }
  for (const Stub& stub : stubs_) {
    report.assumptions.push_back(assumption_about(stub));
    std::ranges::move(conflict_warnings(stub.model, stub.log), std::back_inserter(report.warnings));
  }
  return report;
}

}  // namespace proviso::osek
