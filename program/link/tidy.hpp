#pragma once
#include "lts/base/budget.hpp"
#include "program/program.hpp"

namespace proviso::program {

/// The same thread with fewer statements: a temporary that is only copied gives way to the copy, and a Local is given
/// an indeterminate value only, but always, where it may be read without another.
[[nodiscard]] Thread tidied(const Thread& thread, std::span<const Variable> variables, lts::Budget& budget);

}  // namespace proviso::program
