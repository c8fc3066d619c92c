#include "program/synth/repair.hpp"

#include <functional>

#include "program/synth/search.hpp"

namespace proviso::program::synth {
namespace {

using Attempt = std::function<bool(const Term&)>;

bool try_widths(const Term& term, const Attempt& attempt) {
  for (const int width : {8, 16, 32}) {
    if (attempt(term & low_mask(width)) || attempt(Term::make(Op::SignExtend, {term, width}))) return true;
  }
  return false;
}

/// A fraction in lowest terms overflows later than the one that the code has.
bool try_expansions(const Term& quotient, const Attempt& attempt) {
  constexpr Value largest_factor = 1024;
  const bool is_shift = quotient.op() == Op::ShiftRight;
  if ((!is_shift && quotient.op() != Op::Divide) || !quotient[1].is_constant()) return false;
  const Term divisor = is_shift ? 1 << quotient[1] : quotient[1];
  const Term& numerator = quotient[0];
  for (Value factor = 1; factor <= largest_factor; ++factor) {
    const Term expanded =
        numerator.op() == Op::Add ? numerator[0] * factor + numerator[1] * factor : numerator * factor;
    if (try_widths(expanded, [&](const Term& cut) { return attempt(cut / (divisor * factor)); })) return true;
  }
  return false;
}

bool try_everywhere(const Term& term, const Attempt& attempt) {
  if (term.is_constant()) return false;
  if (!is_test(term.op()) && try_widths(term, attempt)) return true;
  for (std::size_t i = 0; i < term.operands().size(); ++i) {
    const auto in_place = [&](const Term& changed) {
      std::vector<Term> operands = term.operands();
      operands[i] = changed;
      return attempt(term.with(std::move(operands)));
    };
    if (try_everywhere(term[i], in_place)) return true;
  }
  return try_expansions(term, attempt);
}

}  // namespace

std::optional<Term> with_truncation(const Term& term, const Examples& examples, lts::Budget& budget) {
  constexpr std::size_t largest = 32;
  if (term.size() > largest || examples.size() == 0) return std::nullopt;
  const Examples first = examples.pick(Rows{0});
  std::optional<Term> repaired;
  try_everywhere(term, [&](const Term& changed) {
    budget.charge(changed.size() * 4);
    if (error_count(changed, first) == 0 && error_count(changed, examples) == 0) repaired = changed;
    return repaired.has_value();
  });
  return repaired;
}

}  // namespace proviso::program::synth
