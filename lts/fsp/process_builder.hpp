#pragma once
#include "lts/fsp/evaluator.hpp"
#include "lts/lts.hpp"

namespace proviso::lts::fsp {

/// What building a primitive process needs from the rest of the compiler.
struct ProcessContext {
  Evaluator& evaluator;
  Actions& actions;
  /// The finished LTS of a part of a sequence.
  std::function<SharedLts(const Call&, Environment)> sequence_part;
  /// `message` is asked for only the first time that a place is warned of.
  std::function<void(std::uint32_t offset, const std::function<std::string()>& message)> warn;
};

/// The LTS of a process's local definitions and alphabet extension, before relabelling, hiding and modifiers.
[[nodiscard]] Lts build_process(const ProcessDefinition& definition, Environment parameters,
                                const ProcessContext& context);

}  // namespace proviso::lts::fsp
