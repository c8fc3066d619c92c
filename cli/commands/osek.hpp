#pragma once
#include "cli/c_options.hpp"
#include "cli/report/osek_findings.hpp"
#include "cli/run_options.hpp"
#include "cli/solver_options.hpp"
#include "cli/stub_options.hpp"
#include "osek/load.hpp"
#include "osek/verify.hpp"

namespace proviso::cli {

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

}  // namespace proviso::cli
