#pragma once
#include <string>

#include "program/synth/log.hpp"
#include "program/synth/term.hpp"

namespace proviso::program::synth {

/// How tightly a piece of text holds together. Operators of the kind Other always get parentheses when mixed.
enum class Binding : std::uint8_t { Choice, Either, Both, Test, Other, Sum, Product, Atom };

struct Phrase {
  std::string text;
  Binding binding = Binding::Atom;
  /// The outermost operator, if the binding is Other.
  Op op = Op::Constant;

  /// In parentheses, unless it binds at least this tightly.
  [[nodiscard]] std::string at_least(Binding needed) const { return binding >= needed ? text : "(" + text + ")"; }
};

/// A binary operator of C between two phrases. With `is_mirrored`, `a < b` is written `b > a`.
[[nodiscard]] Phrase infix(Op op, const Phrase& a, const Phrase& b, bool is_mirrored = false);
/// The name of an operation that is written like a call.
[[nodiscard]] std::string_view function_name(Op op);
/// Whether the constant operand of this operation reads better in hexadecimal.
[[nodiscard]] bool is_mask(Op op, const Term& operand);
/// `x + -3`, which is written `x - 3`.
[[nodiscard]] bool subtracts_constant(const Term& term);

/// For people, on unbounded integers: `raw > 900 and mode == 2`.
[[nodiscard]] std::string to_words(const Term& term, std::span<const std::string> names);

/// Whether a function may have this name, in a file that includes <stdint.h>.
[[nodiscard]] bool is_safe_identifier(const std::string& name);

/// Distinct safe identifiers for the columns of a log, none of which starts like the names that `function` takes.
[[nodiscard]] std::vector<std::string> identifiers_for(std::span<const std::string> titles,
                                                       const std::string& function);

}  // namespace proviso::program::synth
