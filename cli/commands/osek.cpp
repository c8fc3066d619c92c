#ifdef PROVISO_CLANG
#include <algorithm>
#include <charconv>
#include <chrono>
#include <filesystem>
#include <ostream>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "cli/c_options.hpp"
#include "cli/commands/commands.hpp"
#include "cli/report/findings.hpp"
#include "cli/report/osek/osek_findings.hpp"
#include "cli/report/trace_text.hpp"
#include "cli/run_options.hpp"
#include "cli/solver_options.hpp"
#include "cli/stub_options.hpp"
#include "osek/load.hpp"
#include "osek/verify.hpp"

namespace proviso::cli {
namespace {

/// NAME[=TICKS[@COUNTER]]
osek::Timing::Deadline timing_statement(std::string_view text, std::string_view option, bool needs_ticks) {
  const std::size_t equals = text.find('='), at = text.find('@', equals);
  osek::Timing::Deadline statement{std::string(text.substr(0, equals))};
  bool is_valid = !statement.task.empty() && (equals != std::string_view::npos || !needs_ticks);
  if (equals != std::string_view::npos) {
    const std::string_view digits = text.substr(0, at).substr(equals + 1);
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), statement.ticks.emplace());
    is_valid &= error == std::errc() && end == digits.end() && *statement.ticks != 0 && !text.ends_with('@');
  }
  if (!is_valid) {
    throw lts::InputError(fmt::format("{} {}: expected {}, with at least one tick", option, text,
                                      needs_ticks ? "ISR=TICKS[@COUNTER]" : "TASK[=TICKS[@COUNTER]]"));
  }
  if (at != std::string_view::npos) statement.counter = text.substr(at + 1);
  return statement;
}

/// Takes the OIL file out of `files`, wherever it stands.
std::string take_oil_file(std::vector<std::string>& files) {
  const auto is_oil = [](const std::string& file) { return boost::iends_with(file, ".oil"); };
  if (std::ranges::count_if(files, is_oil) > 1) {
    throw lts::InputError("give one OIL file; it can #include the others");
  }
  auto found = std::ranges::find_if(files, is_oil);
  if (found == files.end()) found = files.begin();
  if (boost::iends_with(*found, ".c")) throw lts::InputError("the OIL file is missing: proviso osek APP.oil FILE.c...");
  std::string file = std::move(*found);
  files.erase(found);
  return file;
}

std::vector<std::string> absent_files(std::vector<std::string> files) {
  std::error_code unreadable;
  std::erase_if(files, [&](const std::string& file) { return std::filesystem::exists(file, unreadable); });
  return files;
}

osek::Check undecided(std::string reason) {
  return {.kind = osek::Kind::Service, .name = "all", .engine = "none", .message = std::move(reason)};
}

/// The options of `proviso osek`, and its steps.
class OsekCommand {
 public:
  [[nodiscard]] std::vector<Option> table();
  [[nodiscard]] Exit run();

 private:
  [[nodiscard]] osek::VerifyOptions verify_options() const;
  /// Reads the files and decides the checks.
  [[nodiscard]] OsekFindings examine();
  /// Compiles and verifies once. A limit leaves unknown checks.
  [[nodiscard]] OsekFindings verify(const osek::oil::Description& description, const osek::LoadOptions& load_options,
                                    const osek::VerifyOptions& options, solver::Queries& queries,
                                    const lts::Limits& limits) const;
  /// For an OIL file without its code.
  [[nodiscard]] OsekFindings describe(const osek::oil::Description& description) const;
  void warn(const std::vector<lts::Diagnostic>& warnings) const;
  void report(const OsekFindings& findings) const;

  COptions c_options_;
  StubOptions stub_options_;
  SolverOptions solver_options_;
  RunOptions run_options_;
  std::vector<std::string> files_, only_, properties_, isrs_, startup_, spacings_, deadlines_;
  std::string oil_file_, engine_ = "auto", fsp_file_, sarif_file_, html_file_;
  bool on_request_ = false, overrun_is_error_ = false, whole_traces_ = false;
};

std::vector<Option> OsekCommand::table() {
  std::vector<Option> options{
      {"files", "APP.oil FILE.c", "The OIL file and the C files (default: those of its APP_SRC)", &files_},
      {"--only",
       "KIND",
       "Run only checks of this kind; may be repeated",
       &only_,
       {osek::kind_names.begin(), osek::kind_names.end()}},
      {"--property", "FILE", "Check the FSP properties of this file, over service calls and task switches",
       &properties_},
      {"--isr", "FUNCTION", "The runtime calls this function from an interrupt of category 2", &isrs_},
      {"--startup", "FUNCTION", "The runtime calls this function before the kernel starts", &startup_},
      {"--spacing", "ISR=TICKS[@COUNTER]", "Take it that so many ticks lie between two interrupts", &spacings_},
      {"--deadline", "TASK[=TICKS[@COUNTER]]", "Take it that the task ends within so many ticks, or within its period",
       &deadlines_},
      {"--overrun-is-error", "", "An activation that a cyclic alarm loses is a violation", &overrun_is_error_},
      {"--on-request", "", "Interrupts and ticks come only when the code asks, and ticks also when idle", &on_request_},
      {"--engine", "ENGINE", "ag learns what each task assumes of the rest (default: auto)", &engine_, {"auto", "ag"}},
      {"-o,--output", "OUT.lts", "Write the abstract networks as FSP", &fsp_file_},
      {"--full-trace", "", "Print every step of every trace", &whole_traces_},
      {"--html", "OUT", "Write a page with the verdicts, and each trace as a timeline beside the source", &html_file_},
      {"--sarif", "OUT", "Write the findings as SARIF, for annotations in CI", &sarif_file_},
  };
  for (const auto& more :
       {stub_options_.table(), c_options_.table(), solver_options_.query_table(), run_options_.table()}) {
    options.append_range(more);
  }
  return options;
}

osek::VerifyOptions OsekCommand::verify_options() const {
  osek::VerifyOptions options{.compositional = engine_ == "ag", .export_fsp = !fsp_file_.empty()};
  for (const std::string& kind : only_) {
    options.only.insert(static_cast<osek::Kind>(std::ranges::find(osek::kind_names, kind) - osek::kind_names.begin()));
  }
  for (const std::string& text : spacings_) {
    const auto [isr, ticks, counter] = timing_statement(text, "--spacing", true);
    options.timing.spacings.push_back({isr, *ticks, counter});
  }
  for (const std::string& text : deadlines_)
    options.timing.deadlines.push_back(timing_statement(text, "--deadline", false));
  options.timing.overrun_is_error = overrun_is_error_;
  options.timing.on_request = on_request_;
  std::ranges::transform(properties_, std::back_inserter(options.properties), lts::read_source);
  return options;
}

void OsekCommand::warn(const std::vector<lts::Diagnostic>& warnings) const {
  if (run_options_.quiet) return;
  for (const lts::Diagnostic& warning : warnings) print_note(warning.render("warning"));
}

OsekFindings OsekCommand::describe(const osek::oil::Description& description) const {
  constexpr std::size_t most_named = 10;
  warn(description.obstacles);
  if (!run_options_.json && !run_options_.quiet) print(describe_configuration(description.configuration));
  OsekFindings findings{oil_file_, {description.configuration}};
  findings.report.assumptions = description.remarks.assumptions;
  findings.report.checks = {undecided(description.sources.empty()
                                          ? "the OIL file loads, but no C file is given"
                                          : "the OIL file loads, but files of its APP_SRC are missing: " +
                                                first_few(absent_files(description.sources), most_named))};
  return findings;
}

OsekFindings OsekCommand::verify(const osek::oil::Description& description, const osek::LoadOptions& load_options,
                                 const osek::VerifyOptions& options, solver::Queries& queries,
                                 const lts::Limits& limits) const {
  OsekFindings findings{oil_file_, {description.configuration}};
  const auto stop = lts::run_until_stopped([&] {
    c_options_.offering_starter([&] { findings.application = osek::load(description, load_options); });
    stub_options_.verify(findings, c_options_, options, queries, limits);
  });
  if (stop) findings.report.checks = {undecided(*stop)};
  return findings;
}

OsekFindings OsekCommand::examine() {
  const osek::VerifyOptions options = verify_options();
  const lts::Limits limits = run_options_.start();
  const osek::LoadOptions load_options{c_options_.build(files_, limits), c_options_.ranges(), isrs_, startup_,
                                       stub_options_.names()};
  const program::BuildOptions& build = load_options.build;
  osek::oil::Description description =
      osek::oil::read(lts::read_source(oil_file_), build.include_folders, build.defines);
  // They may explain an error in the C files, so they do not wait for those.
  warn(std::exchange(description.remarks.warnings, {}));
  const bool has_own_sources = !description.sources.empty() && absent_files(description.sources).empty();
  if (build.files.empty() && build.compile_commands.empty() && !has_own_sources) return describe(description);
  solver::Queries& queries = solver_options_.start(limits);
  OsekFindings findings = verify(description, load_options, options, queries, limits);
  if (findings.report.checks.empty()) throw lts::InputError("the application has nothing that --only asks for");
  return findings;
}

void OsekCommand::report(const OsekFindings& findings) const {
  std::vector<lts::Diagnostic> warnings = findings.application.program.warnings;
  for (const lts::Diagnostic& warning : findings.report.warnings) {
    if (!std::ranges::contains(warnings, warning)) warnings.push_back(warning);
  }
  if (!fsp_file_.empty() && findings.report.fsp.empty()) {
    warnings.push_back({"the file is not written, since no check got as far as a network", fsp_file_});
  }
  warn(warnings);
  if (run_options_.json) {
    print_osek_json(findings);
  } else {
    print_osek_text(findings, run_options_.quiet, whole_traces_);
  }
  if (!findings.report.fsp.empty()) replace_file(fsp_file_, [&](std::ostream& out) { out << findings.report.fsp; });
  if (!sarif_file_.empty()) write_osek_sarif(sarif_file_, findings, {});
  if (!html_file_.empty()) write_osek_page(html_file_, findings);
}

Exit OsekCommand::run() {
  const auto start = std::chrono::steady_clock::now();
  oil_file_ = take_oil_file(files_);
  OsekFindings findings{oil_file_};
  try {
    findings = examine();
  } catch (const lts::InputError& error) {
    if (!sarif_file_.empty()) write_osek_sarif(sarif_file_, findings, error.diagnostics());
    throw;
  }
  findings.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  report(findings);
  return exit_for(findings.report.verdict());
}

}  // namespace

Command osek_command() {
  const auto self = std::make_shared<OsekCommand>();
  return {"osek", "Verify an OSEK application, from its OIL file and its C files",
          "proviso osek models/osek/power_window/app.oil -D BUG=1", self->table(), [self] { return self->run(); }};
}

}  // namespace proviso::cli
#endif
