#pragma once
#include "cli/report/findings.hpp"
#include "cli/report/terminal.hpp"

namespace proviso::cli {

/// Prints each verdict as it arrives. Only the first few proofs are shown.
class TextReport {
 public:
  TextReport(const lts::Network& network, bool quiet) : network_(network), quiet_(quiet) {}

  void begin() const;
  void add(const lts::Check& check);
  void end(const lts::Result& result, double seconds) const;

 private:
  const lts::Network& network_;
  bool quiet_;
  Terminal terminal_ = Terminal::of_stdout();
  std::size_t proofs_shown_ = 0;
};

[[nodiscard]] std::string painted(lts::Verdict verdict, const Terminal& terminal);

/// "12 states, 30 transitions, 0.001 s".
[[nodiscard]] std::string describe_effort(const lts::Statistics& statistics, double seconds);

/// A line for the verdict of each target.
void print_summary(const std::vector<Findings>& targets);

}  // namespace proviso::cli
