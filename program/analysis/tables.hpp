#pragma once
#include "program/program.hpp"

namespace proviso::program {

/// Turns each look-up in a short array that nothing writes into a choice among constants, which intervals and the
/// theory of integers can both follow.
void spell_out_tables(Program& program);

}  // namespace proviso::program
