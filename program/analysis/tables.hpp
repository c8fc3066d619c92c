#pragma once
#include "program/program.hpp"

namespace proviso::program {

/// Turns each look-up in a short array that nothing writes into a choice among constants, which intervals and the
/// theory of integers can both follow.
void spell_out_tables(Program& program);

/// Select(array, index). Over many Stores at constant indices it is a balanced tree of tests instead, which Z3 decides
/// far sooner.
[[nodiscard]] Expr selected(const Expr& array, const Expr& index);

/// Equal(value, constant), moved down to the leaves if `value` is a tree of choices. Their ranges decide most of those,
/// whereas Z3 takes time for each leaf and each constant.
[[nodiscard]] Expr equal_by_cases(const Expr& value, Integer constant);

}  // namespace proviso::program
