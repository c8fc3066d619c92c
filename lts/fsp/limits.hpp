#pragma once
#include <cstddef>

namespace proviso::lts::fsp {

/// Errors reported in one run.
inline constexpr std::size_t max_errors = 20;
/// Nesting of parentheses, conditionals and operators in one definition.
inline constexpr std::size_t max_nesting = 1000;
/// Tokens of other ranges within the bounds of a range, since each use of a range is a copy of its bounds.
inline constexpr std::size_t max_pasted_tokens = 5000;
/// Nesting of composites and sequences in one another, as recursion on a parameter gives.
inline constexpr std::size_t max_instance_depth = 4000;
/// Values in a range or set that is enumerated, and local processes or transitions of one primitive process.
inline constexpr std::size_t max_enumerated = 20'000'000;
inline constexpr std::size_t max_components = 1'000'000;
/// Operators and propositions of one formula, with its quantifiers expanded.
inline constexpr std::size_t max_formula_size = 5'000'000;

}  // namespace proviso::lts::fsp
