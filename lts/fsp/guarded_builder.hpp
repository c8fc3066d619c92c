#pragma once
#include "lts/fsp/process_builder.hpp"
#include "lts/guarded/automaton.hpp"

namespace proviso::lts::fsp {

/// As build_process(), with local processes as locations, their indices as variables, and the ranges in a label as
/// inputs. A label with open values becomes a Family, unless `is_enumerated` says otherwise of its offset.
/// Throws InputError and NotSymbolic.
[[nodiscard]] guarded::Automaton build_guarded(const ProcessDefinition& definition, Environment parameters,
                                               const ProcessContext& context, const guarded::Satisfiable& satisfiable,
                                               const std::function<bool(std::uint32_t)>& is_enumerated);

}  // namespace proviso::lts::fsp
