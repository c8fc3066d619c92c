#pragma once
#include "program/synth/synthesis.hpp"

namespace proviso::program::synth {

/// Such as "accuracy 99.5% on 200 rows held back; fits all 1000 rows".
[[nodiscard]] std::string accuracy_text(const Model& model, const Log& log);

[[nodiscard]] std::vector<std::uint32_t> lines_of(std::span<const RowId> rows, const Log& log);

/// Names the first few conflicts, and counts the rest.
[[nodiscard]] std::vector<lts::Diagnostic> conflict_warnings(const Model& model, const Log& log);

}  // namespace proviso::program::synth
