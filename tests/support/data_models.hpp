#pragma once
#include <random>
#include <string>

#include "lts/guarded/automaton.hpp"
#include "lts/model.hpp"

namespace proviso::testing {

/// FSP with one or two processes over small ranges, a controller and a property; the target is the last composite.
/// It has hidden, unshared and shared inputs, dependent ranges, wrapping, indices out of range, STOP and END.
[[nodiscard]] std::string random_data_model(std::uint32_t seed);

/// An integer expression of `type` over `variables`, with every operation.
[[nodiscard]] lts::guarded::Expr random_expression(std::mt19937& random, lts::guarded::Type type,
                                                   std::span<const lts::guarded::Variable> variables, int depth,
                                                   bool with_bit_operations);

/// Calls `visit` with each choice of values for the variables.
void for_each_valuation(std::span<const lts::guarded::Expr> variables,
                        const std::function<void(const std::vector<lts::guarded::Integer>&)>& visit);

/// The solver's naive twin: it tries all values.
[[nodiscard]] std::optional<bool> satisfiable_by_trial(const lts::guarded::Expr& condition);

/// Loads FSP, and keeps each process symbolic that may have more than `threshold` transitions.
[[nodiscard]] lts::Network guarded_network_of(const std::string& fsp, const lts::guarded::Satisfiable& satisfiable,
                                              double threshold = 0);

}  // namespace proviso::testing
