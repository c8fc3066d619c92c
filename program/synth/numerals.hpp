#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "program/arithmetic.hpp"

/// Integers as programs and spreadsheets write them into the cells of a log.
namespace proviso::program::synth {

/// Without the blanks around it.
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// Nothing but digits, of at most 64 bits.
[[nodiscard]] std::optional<Integer> digits_in(std::string_view text, int base);
/// Nothing unless it is plainly an integer of at most 64 bits. The `separator` of the cells hints at the locale.
[[nodiscard]] std::optional<Integer> integer_in(std::string_view text, char separator);
/// Whether it was meant as a number, even if it is no integer.
[[nodiscard]] bool looks_numeric(const std::string& cell);

}  // namespace proviso::program::synth
