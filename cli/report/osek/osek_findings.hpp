#pragma once
#include "cli/output.hpp"
#include "osek/oil/reader.hpp"
#include "osek/report.hpp"
#include "osek/stubs/failure_model.hpp"

namespace proviso::cli {

/// What was found out about an OSEK application.
struct OsekFindings {
  /// The OIL file.
  std::string file;
  osek::Application application;
  osek::Report report;
  double seconds = 0;
  std::vector<osek::FailureModel> failure_models;
};

/// Such as "2 tasks, 1 ISR, 3 alarms".
[[nodiscard]] std::string census_of(const osek::Configuration& configuration);
/// Such as "Meter app.c:14: total = 3".
[[nodiscard]] std::string caption_of(const osek::Happening& happening, const program::Program& program);
/// The assertions that hold only because no run gets to them.
[[nodiscard]] std::vector<std::string> unreached_assertions(const osek::Report& report);
/// With the text of its line. Nothing for line 0.
[[nodiscard]] std::optional<lts::Diagnostic> locate(program::Place place, const program::Program& program);
/// Whether a step is only data or control inside one thread.
[[nodiscard]] bool is_detail(const osek::Happening& happening);

[[nodiscard]] std::string_view to_string(osek::Kind kind);
[[nodiscard]] std::string_view to_string(osek::Happening::Type type);
[[nodiscard]] std::string_view to_string(osek::Role::Kind role);

/// The objects of an OIL file, a line each.
[[nodiscard]] std::string describe_configuration(const osek::Configuration& configuration);
/// Long traces are shortened unless `whole_traces` is set.
void print_osek_text(const OsekFindings& findings, bool quiet, bool whole_traces);
void print_osek_json(const OsekFindings& findings);
/// `errors` are those of the input.
void write_osek_sarif(const std::string& path, const OsekFindings& findings,
                      const std::vector<lts::Diagnostic>& errors);
void write_osek_page(const std::string& path, const OsekFindings& findings);

}  // namespace proviso::cli
