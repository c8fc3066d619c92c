#include "program/synth/summary.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace proviso::program::synth {

std::string accuracy_text(const Model& model, const Log& log) {
  const auto rows = [](std::size_t count) { return fmt::format("{} row{}", count, count == 1 ? "" : "s"); };
  const std::size_t count = log.rows.size();
  const std::string fit = model.errors == 0 ? fmt::format("fits all of the log's {}", rows(count))
                                            : fmt::format("fits {} of the log's {}", count - model.errors, rows(count));
  if (model.tested == 0) return "accuracy unknown, with no row to hold back; " + fit;
  // Rounded down, so that 100% means all.
  const std::size_t tenths = model.passed * 1000 / model.tested;
  return fmt::format("accuracy {:g}% on {} held back; {}", static_cast<double>(tenths) / 10, rows(model.tested), fit);
}

std::vector<std::uint32_t> lines_of(std::span<const RowId> rows, const Log& log) {
  std::vector<std::uint32_t> lines(rows.size());
  std::ranges::transform(rows, lines.begin(), [&](RowId row) { return log.lines[row]; });
  return lines;
}

std::vector<lts::Diagnostic> conflict_warnings(const Model& model, const Log& log) {
  constexpr std::size_t most_conflicts = 5, most_rows = 6;
  std::vector<lts::Diagnostic> warnings;
  for (const Conflict& conflict : std::span(model.conflicts).first(std::min(model.conflicts.size(), most_conflicts))) {
    const auto shown = std::span(conflict).first(std::min(conflict.size(), most_rows));
    std::vector<Integer> outputs(shown.size());
    std::ranges::transform(shown, outputs.begin(),
                           [&](RowId row) { return number_of(log.rows.output[row], log.signature.result); });
    warnings.push_back({fmt::format("the rows at lines {0}{2} have equal inputs and the different outputs {1}{2}",
                                    fmt::join(lines_of(shown, log), ", "), fmt::join(outputs, ", "),
                                    shown.size() < conflict.size() ? ", ..." : ""),
                        log.file});
  }
  if (model.conflicts.size() > most_conflicts) {
    warnings.push_back(
        {fmt::format("{} more inputs have different outputs", model.conflicts.size() - most_conflicts), log.file});
  }
  return warnings;
}

}  // namespace proviso::program::synth
