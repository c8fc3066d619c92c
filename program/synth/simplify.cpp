#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "program/synth/tree.hpp"

namespace proviso::program::synth {
namespace {

Term choice(const Term& test, const Term& then, const Term& otherwise) {
  return Term::make(Op::If, {test, then, otherwise});
}

/// `feature < c` or `feature <= c`
bool is_upper_bound(const Term& test) {
  return (test.op() == Op::Less || test.op() == Op::LessEqual) && test[1].is_constant();
}

/// Each step is judged on the rows that reach the term, all of which it gets right.
class Simplifier {
 public:
  Simplifier(const Grammar& grammar, lts::Budget& budget) : grammar_(grammar), budget_(budget) {}

  Term simplify(Term term, const Examples& examples) {
    if (examples.size() == 0) return term;
    if (term.op() == Op::If) {
      const Column passes = term[0].on(examples);
      const auto side = [&](bool passing) {
        return examples.pick(rows_where(examples.size(), [&](RowId row) { return (passes[row] != 0) == passing; }));
      };
      term = choice(term[0], simplify(term[1], side(true)), simplify(term[2], side(false)));
    }
    for (bool is_better = true; is_better;) {
      std::vector<Term> options = term.op() == Op::If ? rewritings(term) : prunings(term);
      std::ranges::stable_sort(options, {}, &Term::weight);
      const auto found = std::ranges::find_if(
          options, [&](const Term& option) { return option.weight() < term.weight() && fits(option, examples); });
      is_better = found != options.end();
      if (is_better) term = *found;
    }
    if (term.op() != Op::If || !is_upper_bound(term[0])) return term;
    const Term moved = with_best_threshold(term, examples);
    return fits(moved, examples) ? moved : term;
  }

 private:
  bool fits(const Term& term, const Examples& examples) {
    budget_.charge(1 + term.size() * examples.size() / 16);
    return grammar_.allows(term) && term.on(examples) == examples.output;
  }

  /// The term with one operation replaced by an operand.
  static std::vector<Term> prunings(const Term& term) {
    constexpr std::size_t largest = 64;
    if (term.size() > largest) return {};
    std::vector<Term> options = term.operands();
    for (std::size_t i = 0; i < term.operands().size(); ++i) {
      for (const Term& pruned : prunings(term[i])) {
        std::vector<Term> operands = term.operands();
        operands[i] = pruned;
        options.push_back(term.with(std::move(operands)));
      }
    }
    return options;
  }

  static std::vector<Term> rewritings(const Term& term) {
    const Term &test = term[0], &a = term[1], &b = term[2];
    std::vector<Term> options{a, b, Term::make(Op::Abs, {a}), Term::make(Op::Abs, {b})};
    // The segments of a curve read better as a list of cases than as minima and maxima of lines.
    const bool is_curve = test.operands().size() == 2 && test[0].size() + test[1].size() == 2 &&
                          (test[0].is_constant() || test[1].is_constant());
    const bool is_limit = (a.is_constant() && b.op() != Op::If) || (b.is_constant() && a.op() != Op::If);
    if (!is_curve || is_limit)
      options.insert(options.end(), {Term::make(Op::Min, {a, b}), Term::make(Op::Max, {a, b})});
    for (const auto& [enters, inner, other] : {std::array{test, a, b}, std::array{negation(test), b, a}}) {
      if (inner.op() != Op::If) continue;
      options.push_back(choice(Term::make(Op::Both, {enters, inner[0]}), inner[1], other));
      options.push_back(choice(Term::make(Op::Both, {enters, negation(inner[0])}), inner[2], other));
      for (const Op op : {Op::Min, Op::Max}) {
        if (is_curve) break;
        options.push_back(choice(inner[0], Term::make(op, {inner[1], other}), inner[2]));
        options.push_back(choice(inner[0], inner[1], Term::make(op, {inner[2], other})));
      }
    }
    // A test that both branches make is better made first.
    for (const auto& [nested, plain, flipped] : {std::tuple{a, b, false}, std::tuple{b, a, true}}) {
      if (nested.op() != Op::If || plain.op() != Op::If) continue;
      const auto inner = [&, flipped = flipped](const Term& x, const Term& y) {
        return flipped ? choice(test, y, x) : choice(test, x, y);
      };
      for (const std::size_t kept : {1, 2}) {
        options.push_back(choice(nested[0], nested[1], inner(nested[2], plain[kept])));
        options.push_back(choice(nested[0], inner(nested[1], plain[kept]), nested[2]));
      }
    }
    return options;
  }

  /// The rows leave a gap for a threshold. Most functions are continuous, so it goes where the branches meet, if they
  /// do.
  static Term with_best_threshold(const Term& term, const Examples& examples) {
    constexpr std::uint64_t widest_scan = 4096;
    const Term& feature = term[0][0];
    const Column values = feature.on(examples), below = term[1].on(examples), above = term[2].on(examples);
    std::optional<RowId> last, first;
    for (RowId row = 0; row < examples.size(); ++row) {
      if (above[row] != examples.output[row] && (!last || values[row] > values[*last])) last = row;
      if (below[row] != examples.output[row] && (!first || values[row] < values[*first])) first = row;
    }
    if (!last || !first || values[*last] >= values[*first]) return term;
    Value low = values[*last], high = values[*first];
    const std::uint64_t gap = static_cast<std::uint64_t>(high) - low;
    if (feature.op() == Op::Variable && gap <= widest_scan) {
      Examples scan = examples.pick(Rows(gap + 1, *last));
      Column& input = scan.inputs[feature.value()];
      for (std::size_t i = 0; i <= gap; ++i) input[i] = low + static_cast<Value>(i);
      const Column a = term[1].on(scan), b = term[2].on(scan);
      const Rows meetings = rows_where(gap + 1, [&](RowId row) { return a[row] == b[row]; });
      if (!meetings.empty()) {
        const Value at = roundest(input[meetings.front()], input[meetings.back()]);
        return choice(Term::make(at == low ? Op::LessEqual : Op::Less, {feature, at}), term[1], term[2]);
      }
    }
    return choice(threshold_test(feature, low, high), term[1], term[2]);
  }

  const Grammar& grammar_;
  lts::Budget& budget_;
};

/// The same function, with tests of one feature in rising order, and otherwise the shorter branch first.
Term flattened(const Term& term) {
  if (term.op() != Op::If) return term;
  const Term &test = term[0], &then = term[1];
  if (is_upper_bound(test) && then.op() == Op::If && is_upper_bound(then[0]) && then[0][0] == test[0] &&
      then[0][1].value() < test[1].value()) {
    return flattened(choice(then[0], then[1], choice(test, then[2], term[2])));
  }
  const Term a = flattened(then), b = flattened(term[2]);
  return a.op() == Op::If && b.op() != Op::If ? choice(negation(test), b, a) : choice(test, a, b);
}

}  // namespace

Term simplified(const Term& term, const Examples& examples, const Grammar& grammar, lts::Budget& budget) {
  const Column values = term.on(examples);
  const Examples right =
      examples.pick(rows_where(examples.size(), [&](RowId row) { return values[row] == examples.output[row]; }));
  Simplifier simplifier(grammar, budget);
  const Term once = flattened(simplifier.simplify(term, right));
  return once == term ? once : flattened(simplifier.simplify(once, right));
}

}  // namespace proviso::program::synth
