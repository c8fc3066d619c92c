#include "program/synth/term.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lts/base/diagnostic.hpp"

namespace proviso::program::synth {
namespace {

using Pattern = std::uint64_t;

template <Op op>
Pattern result_of(Value a, Value b) {
  const Pattern x = a, y = b;
  switch (op) {  // clang-format off
    case Op::Add: return x + y;
    case Op::Subtract: return x - y;
    case Op::Multiply: return x * y;
    case Op::Divide: return b == 0 ? 0 : b == -1 ? -x : a / b;
    case Op::Remainder: return b == 0 ? a : b == -1 ? 0 : a % b;
    case Op::And: return x & y;
    case Op::Or: return x | y;
    case Op::Xor: return x ^ y;
    case Op::ShiftLeft: return x << (y & 63);
    case Op::ShiftRight: return a >> (y & 63);
    case Op::Min: return std::min(a, b);
    case Op::Max: return std::max(a, b);
    case Op::Less: return a < b;
    case Op::LessEqual: return a <= b;
    case Op::Equal: return a == b;
    case Op::NotEqual: return a != b;
    case Op::Both: return a != 0 && b != 0;
    case Op::Either: return a != 0 || b != 0;
    case Op::SignExtend: return static_cast<Value>(x << (-y & 63)) >> (-y & 63);
    case Op::Negate: return -x;
    case Op::Complement: return ~x;
    case Op::Abs: return a < 0 ? -x : x;
    case Op::Popcount: return std::popcount(x);
    case Op::Parity: return std::popcount(x) & 1;
    default: return std::bit_width(x);
  }  // clang-format on
}

template <Op op>
void kernel(const Value* a, const Value* b, Value* results, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) results[i] = static_cast<Value>(result_of<op>(a[i], b[i]));
}

template <std::size_t... ops>
constexpr auto kernels_for(std::index_sequence<ops...> /*unused*/) {
  return std::array{&kernel<static_cast<Op>(ops)>...};
}

std::optional<Term> folded_choice(const Term& condition, const Term& then, const Term& otherwise) {
  if (condition.is_constant()) return condition.is(0) ? otherwise : then;
  if (then == otherwise) return then;
  Term truth = is_test(condition.op()) ? condition : Term::make(Op::NotEqual, {condition, 0});
  if (then.is(1) && otherwise.is(0)) return truth;
  if (then.is(0) && otherwise.is(1)) return negation(condition);
  if (is_test(then.op()) && otherwise.is(0)) return Term::make(Op::Both, {condition, then});
  if (is_test(then.op()) && otherwise.is(1)) return Term::make(Op::Either, {negation(condition), then});
  if (is_test(otherwise.op()) && then.is(1)) return Term::make(Op::Either, {condition, otherwise});
  if (is_test(otherwise.op()) && then.is(0)) return Term::make(Op::Both, {negation(condition), otherwise});
  return std::nullopt;
}

/// Constants go to the right, and subtracting one becomes adding its negative.
std::optional<Term> folded(Op op, const Term& a, const Term& b) {
  if (a.is_constant() && b.is_constant()) return compute(op, a.value(), b.value());
  const bool commutes = op == Op::Add || op == Op::Multiply || op == Op::And || op == Op::Or || op == Op::Xor ||
                        op == Op::Min || op == Op::Max || op == Op::Equal || op == Op::NotEqual;
  if (commutes && a.is_constant()) return Term::make(op, {b, a});
  if (op == Op::Subtract && a.is(0)) return Term::make(Op::Negate, {b});
  if (op == Op::Add && a.op() == Op::Negate) return b - a[0];
  if (op == Op::Add && b.op() == Op::Negate) return a - b[0];
  if (!b.is_constant()) return std::nullopt;
  if (op == Op::Subtract) return a + compute(Op::Negate, b.value(), 0);
  if (op == Op::Add && a.op() == Op::Subtract && a[0].is_constant()) return (a[0] + b) - a[1];
  const bool associates = commutes && !is_test(op);
  if (associates && a.op() == op && a[1].is_constant()) return Term::make(op, {a[0], Term::make(op, {a[1], b})});
  if ((op == Op::Multiply || op == Op::And) && b.is(0)) return b;
  if (op == Op::Multiply && b.is(-1)) return Term::make(Op::Negate, {a});
  if (op == Op::Xor && b.is(-1)) return Term::make(Op::Complement, {a});
  const bool ignores_zero =
      op == Op::Add || op == Op::Or || op == Op::Xor || op == Op::ShiftLeft || op == Op::ShiftRight;
  if ((ignores_zero && b.is(0)) || ((op == Op::Multiply || op == Op::Divide) && b.is(1)) ||
      (op == Op::And && b.is(-1))) {
    return a;
  }
  return std::nullopt;
}

}  // namespace

void compute(Op op, const Value* a, const Value* b, Value* results, std::size_t count) {
  static constexpr auto kernels = kernels_for(std::make_index_sequence<static_cast<std::size_t>(Op::Table)>());
  kernels[static_cast<std::size_t>(op)](a, b, results, count);
}

Value compute(Op op, Value a, Value b) {
  compute(op, &a, &b, &a, 1);
  return a;
}

Term::Term(Value value) : Term(Node{Op::Constant, value}) {}

Term::Term(Node node) {
  if (node.op == Op::Constant) node.weight += oddness(node.value);
  for (const Term& operand : node.operands) {
    node.size += operand.size();
    node.weight += operand.weight();
  }
  // Where bits are cut out, a shift and a mask read better. Dividing or shifting by an input is rare.
  const bool divides = node.op == Op::Divide || node.op == Op::Remainder;
  if (divides) node.weight += 2;
  if ((divides || node.op == Op::ShiftRight) && !node.operands[1].is_constant()) node.weight += node_weight;
  if (node.op == Op::Divide && node.operands[0].op() == Op::Add && node.operands[1].is_constant()) {
    // Adding half the divisor is how code rounds, so that constant is no surprise.
    const Term& added = node.operands[0][1];
    if (added.is(node.operands[1].value() / 2)) node.weight -= oddness(added.value());
  }
  node.size += node.entries.size();
  for (const Value entry : node.entries) node.weight += node_weight + oddness(entry);
  node_ = std::make_shared<const Node>(std::move(node));
}

Term Term::variable(std::size_t input) { return Term(Node{Op::Variable, static_cast<Value>(input)}); }

Term Term::table(Term index, Column entries) {
  return Term(Node{Op::Table, 0, {std::move(index)}, std::move(entries)});
}

Term Term::make(Op op, std::vector<Term> operands) {
  std::optional<Term> simpler = op == Op::If ? folded_choice(operands[0], operands[1], operands[2])
                                             : folded(op, operands.front(), operands.back());
  return simpler ? *std::move(simpler) : Term(Node{op, 0, std::move(operands)});
}

Term Term::with(std::vector<Term> operands) const {
  if (operands.empty()) return *this;
  return op() == Op::Table ? table(operands[0], entries()) : make(op(), std::move(operands));
}

bool Term::operator==(const Term& other) const {
  return node_ == other.node_ || (weight() == other.weight() && op() == other.op() && value() == other.value() &&
                                  operands() == other.operands() && entries() == other.entries());
}

Column Term::on(const Examples& examples) const {
  constexpr std::size_t block = 2048;  // The intermediate columns then stay in the cache.
  if (examples.size() <= block) return on(examples, 0, examples.size());
  Column values(examples.size());
  for (std::size_t first = 0; first < values.size(); first += block) {
    std::ranges::copy(on(examples, first, std::min(block, values.size() - first)), values.begin() + first);
  }
  return values;
}

Column Term::on(const Examples& examples, std::size_t first, std::size_t count) const {
  if (op() == Op::Constant) return Column(count, value());
  if (op() == Op::Variable) {
    const auto begin = examples.inputs[value()].begin() + first;
    return {begin, begin + count};
  }
  Column values = (*this)[0].on(examples, first, count);
  if (op() == Op::Table) {
    for (Value& index : values) index = entries()[std::clamp<Value>(index, 0, entries().size() - 1)];
  } else if (op() == Op::If) {
    const Column then = (*this)[1].on(examples, first, count), otherwise = (*this)[2].on(examples, first, count);
    for (std::size_t i = 0; i < count; ++i) values[i] = values[i] != 0 ? then[i] : otherwise[i];
  } else if (operands().size() == 1) {
    compute(op(), values.data(), values.data(), values.data(), count);
  } else {
    compute(op(), values.data(), (*this)[1].on(examples, first, count).data(), values.data(), count);
  }
  return values;
}

Term plus_multiple(const Term& sum, Value factor, const Term& term) {
  return factor < 0 ? sum - term * compute(Op::Negate, factor, 0) : sum + term * factor;
}

Term negation(const Term& condition) {
  const auto swapped = [&](Op op) { return Term::make(op, {condition[1], condition[0]}); };
  const auto de_morgan = [&](Op op) { return Term::make(op, {negation(condition[0]), negation(condition[1])}); };
  switch (condition.op()) {  // clang-format off
    case Op::Less: return swapped(Op::LessEqual);
    case Op::LessEqual: return swapped(Op::Less);
    case Op::Equal: return Term::make(Op::NotEqual, condition.operands());
    case Op::NotEqual: return Term::make(Op::Equal, condition.operands());
    case Op::Both: return de_morgan(Op::Either);
    case Op::Either: return de_morgan(Op::Both);
    default: return Term::make(Op::Equal, {condition, 0});
  }  // clang-format on
}

std::size_t oddness(Value value) {
  const Pattern magnitude = result_of<Op::Abs>(value, 0);
  const auto bits = [](Pattern number) { return static_cast<std::size_t>(std::bit_width(number)); };
  if (magnitude <= 2) return magnitude;
  const Pattern odd_part = magnitude >> std::countr_zero(magnitude);
  Pattern digits = magnitude;
  while (digits % 10 == 0) digits /= 10;
  // Ones in a row are a mask; a trailing 5 is half as round as a trailing 0.
  const std::size_t binary = odd_part == 1                                       ? 3
                             : std::has_single_bit(odd_part + 1) && odd_part > 7 ? 5
                                                                                 : bits(odd_part) + 3;
  const std::size_t decimal = digits % 5 == 0 ? bits(digits / 5) + 1 : bits(digits);
  return std::min(binary, decimal + (digits == magnitude ? 1 : 0) + 1);
}

Value roundest(Value low, Value high) {
  if (low <= 0 && high >= 0) return 0;
  if (high < 0)
    return -roundest(-std::max(high, -std::numeric_limits<Value>::max()),
                     -std::max(low, -std::numeric_limits<Value>::max()));
  const Value middle = low + (high - low) / 2;
  Value best = middle;
  const auto consider = [&](Value value) {
    if (value >= low && value <= high && oddness(value) < oddness(best)) best = value;
  };
  const auto multiples = [&](Value step) {
    const Value below = middle - middle % step;
    consider(below);
    if (high - below >= step) consider(below + step);
  };
  for (Value step = 1'000'000'000'000'000'000; step >= 10; step /= 10) {
    multiples(step);
    multiples(step / 2);
  }
  for (int bit = 62; bit > 0; --bit) {
    multiples(Value{1} << bit);
    consider(low_mask(bit));
  }
  return best;
}

Grammar::Grammar(std::span<const std::string> operators) {
  static const std::map<std::string, Op> named{{"+", Op::Add},
                                               {"-", Op::Subtract},
                                               {"*", Op::Multiply},
                                               {"/", Op::Divide},
                                               {"%", Op::Remainder},
                                               {"&", Op::And},
                                               {"|", Op::Or},
                                               {"^", Op::Xor},
                                               {"~", Op::Complement},
                                               {"<<", Op::ShiftLeft},
                                               {">>", Op::ShiftRight},
                                               {"min", Op::Min},
                                               {"max", Op::Max},
                                               {"abs", Op::Abs},
                                               {"popcount", Op::Popcount},
                                               {"parity", Op::Parity},
                                               {"table", Op::Table},
                                               {"bit_length", Op::BitLength},
                                               {"cast", Op::SignExtend},
                                               {"if", Op::If}};
  const auto allow = [&](Op op) { operators_.set(static_cast<std::size_t>(op)); };
  for (const std::string& name : operators) {
    const auto found = named.find(name);
    if (found == named.end()) {
      std::vector<std::string> names;
      names.reserve(named.size());
      for (const auto& entry : named) names.push_back(entry.first);
      throw lts::InputError(fmt::format("'{}' is no operator; they are {}", name, fmt::join(names, " ")));
    }
    allow(found->second);
  }
  allow(Op::Constant);
  allow(Op::Variable);
  if (allows(Op::Subtract)) allow(Op::Negate);
  if (!allows(Op::If)) return;
  for (const Op op : {Op::Less, Op::LessEqual, Op::Equal, Op::NotEqual, Op::Both, Op::Either}) allow(op);
}

bool Grammar::allows(const Term& term) const {
  if (operators_.all()) return true;
  const bool subtracts = term.op() == Op::Add && term[1].is_constant() && term[1].value() < 0;
  return allows(subtracts ? Op::Subtract : term.op()) &&
         std::ranges::all_of(term.operands(), [&](const Term& operand) { return allows(operand); });
}

}  // namespace proviso::program::synth
