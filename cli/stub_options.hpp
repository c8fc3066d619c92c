#pragma once
#include "cli/c_options.hpp"
#include "cli/report/osek/osek_findings.hpp"
#include "osek/verify.hpp"

namespace proviso::cli {

/// The options of `proviso osek` that replace functions by models learned from logs.
class StubOptions {
 public:
  [[nodiscard]] std::vector<Option> table();

  /// The functions that are replaced. Throws lts::InputError if the options do not go together.
  [[nodiscard]] std::vector<std::string> names() const;

  /// Fills in the report and the failure models, for an application that was loaded with names() as its stubs.
  void verify(OsekFindings& findings, const COptions& c_options, const osek::VerifyOptions& options,
              solver::Queries& queries, const lts::Limits& limits) const;

 private:
  /// The file that --reference gives for this stub, or nothing.
  [[nodiscard]] std::string reference_of(const std::string& name) const;

  std::vector<std::string> stubs_, references_;
  bool is_trusted_ = false, explains_ = false;
};

}  // namespace proviso::cli
