#pragma once
#include "osek/refinement/counterexample.hpp"

namespace proviso::osek {

/// The variables on which the guards of some strides depend, along the path.
[[nodiscard]] std::set<VariableId> variables_behind(const Counterexample& path, std::span<const std::size_t> strides);

/// Adds to the precision what rules out an infeasible path: values where intervals refute it, and else lemmas.
/// Returns false if there is nothing new to add.
[[nodiscard]] bool learn_from_clash(const System& system, const Counterexample& path, const program::PathAnswer& answer,
                                    const Values& values, Precision& precision);

}  // namespace proviso::osek
