#pragma once
#include "lts/fsp/evaluator.hpp"

namespace proviso::lts::fsp {

/// How many states and transitions enumerating a process makes if all its guards hold. It comes from the sizes of
/// the ranges, in time that does not depend on them. Faults in the process are left for its builder to report.
[[nodiscard]] double estimate_size(const ProcessDefinition& definition, Environment parameters, Evaluator& evaluator);

}  // namespace proviso::lts::fsp
