#pragma once
#include "lts/fsp/process_builder.hpp"
#include "lts/guarded/lowering.hpp"

namespace proviso::lts::fsp {

/// If a process is too large to enumerate, makes `component` its guarded automaton, with relabelling, hiding and
/// modifiers applied, and returns true. The component must have its name and origin.
[[nodiscard]] bool lower_if_large(const ProcessDefinition& definition, Environment parameters,
                                  const ProcessContext& context, const guarded::Lowering& lowering,
                                  Component& component);

}  // namespace proviso::lts::fsp
