#pragma once
#include <string>

#include "lts/base/budget.hpp"
#include "lts/base/diagnostic.hpp"
#include "lts/guarded/expression.hpp"
#include "program/synth/examples.hpp"

namespace proviso::program::synth {

using lts::guarded::Integer;
using lts::guarded::Range;
using lts::guarded::Type;

/// The C types of a function.
struct Signature {
  std::vector<Type> parameters;
  Type result;
  bool operator==(const Signature&) const = default;
};

/// The number that a value of this type stands for.
[[nodiscard]] inline Integer number_of(Value value, Type type) {
  return type == Type{64, false} ? Integer{static_cast<std::uint64_t>(value)} : Integer{value};
}

/// Recorded calls of a function. It has at least one row.
struct Log {
  std::string file;
  /// Of the inputs and then the output, as the header has them. Empty ones if there is no header.
  std::vector<std::string> names;
  /// For each column, the first of int32_t, uint32_t, int64_t and uint64_t that holds it.
  Signature signature;
  Examples rows;
  /// Where each row stands in the file.
  std::vector<std::uint32_t> lines;

  /// Gives it the types that `function` is declared with. Throws lts::InputError unless all rows suit them.
  void declare(const std::string& function, const Signature& declared);
};

inline constexpr std::size_t max_inputs = 32;

/// Reads a table of integers whose last column is the output. `columns` chooses and orders others, by name or by
/// number from 1. Throws lts::InputError and lts::Stopped.
[[nodiscard]] Log read_log(const lts::Source& source, std::span<const std::string> columns = {},
                           const lts::Limits& limits = {});

/// An integer as a log may spell it. Throws lts::InputError.
[[nodiscard]] Value read_integer(const std::string& text);

}  // namespace proviso::program::synth
