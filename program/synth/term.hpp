#pragma once
#include <bitset>
#include <memory>
#include <string>

#include "program/synth/examples.hpp"

namespace proviso::program::synth {

/// Every operation is total on signed values of 64 bits, and arithmetic wraps. A test gives 0 or 1, and any value but
/// 0 counts as true.
enum class Op : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,     ///< Truncates; x / 0 is 0.
  Remainder,  ///< Has the sign of x; x % 0 is x.
  And,
  Or,
  Xor,
  ShiftLeft,  ///< The count is taken modulo 64.
  ShiftRight,
  Min,
  Max,
  Less,
  LessEqual,
  Equal,
  NotEqual,
  Both,
  Either,
  SignExtend,  ///< From as many bits as the second operand says, which is the constant 8, 16 or 32.
  Negate,      ///< This and the next five have one operand.
  Complement,
  Abs,
  Popcount,
  Parity,
  BitLength,
  Table,  ///< The entry at its operand, or the nearest one.
  If,
  Constant,
  Variable,
};
inline constexpr std::size_t op_count = static_cast<std::size_t>(Op::Variable) + 1;

[[nodiscard]] constexpr bool is_test(Op op) { return op >= Op::Less && op <= Op::Either; }

/// An operation before Table, on `count` values at once. One with a single operand ignores `b`.
void compute(Op op, const Value* a, const Value* b, Value* results, std::size_t count);
[[nodiscard]] Value compute(Op op, Value a, Value b);

/// An immutable integer expression over the inputs of a function. It is not an lts::guarded::Expr, whose values have
/// 128 bits and types of their own: the search evaluates whole columns of one machine type, which for a term of 17
/// nodes is some 30 times as fast as Memory::value row by row. Its nodes are also those whose number the search
/// minimises, such as Min and Table. formula_of() translates it for the solver.
class Term {
 public:
  /// A constant.
  Term(Value value = 0);
  [[nodiscard]] static Term variable(std::size_t input);
  [[nodiscard]] static Term table(Term index, Column entries);
  /// Folds constants, and drops what has no effect.
  [[nodiscard]] static Term make(Op op, std::vector<Term> operands);
  /// The same operation on other operands.
  [[nodiscard]] Term with(std::vector<Term> operands) const;

  [[nodiscard]] Op op() const { return node_->op; }
  [[nodiscard]] bool is_constant() const { return op() == Op::Constant; }
  [[nodiscard]] bool is(Value constant) const { return is_constant() && value() == constant; }
  /// Of a constant, or the input of a variable.
  [[nodiscard]] Value value() const { return node_->value; }
  [[nodiscard]] const std::vector<Term>& operands() const { return node_->operands; }
  [[nodiscard]] const Term& operator[](std::size_t operand) const { return node_->operands[operand]; }
  [[nodiscard]] const Column& entries() const { return node_->entries; }

  /// Counts operators, variables, constants and the entries of tables.
  [[nodiscard]] std::size_t size() const { return node_->size; }
  /// About the bits that it takes to write down: `node_weight` for each node, and more for constants that are not
  /// round. Of two terms that fit, the lighter is likelier to be right elsewhere.
  [[nodiscard]] std::size_t weight() const { return node_->weight; }
  static constexpr std::size_t node_weight = 8;

  [[nodiscard]] Column on(const Examples& examples) const;
  [[nodiscard]] bool operator==(const Term& other) const;

 private:
  struct Node {
    Op op;
    Value value = 0;
    std::vector<Term> operands;
    Column entries;
    std::size_t size = 1, weight = node_weight;
  };
  explicit Term(Node node);
  [[nodiscard]] Column on(const Examples& examples, std::size_t first, std::size_t count) const;

  std::shared_ptr<const Node> node_;
};

[[nodiscard]] inline Term operator+(const Term& a, const Term& b) { return Term::make(Op::Add, {a, b}); }
[[nodiscard]] inline Term operator-(const Term& a, const Term& b) { return Term::make(Op::Subtract, {a, b}); }
[[nodiscard]] inline Term operator*(const Term& a, const Term& b) { return Term::make(Op::Multiply, {a, b}); }
[[nodiscard]] inline Term operator/(const Term& a, const Term& b) { return Term::make(Op::Divide, {a, b}); }
[[nodiscard]] inline Term operator%(const Term& a, const Term& b) { return Term::make(Op::Remainder, {a, b}); }
[[nodiscard]] inline Term operator&(const Term& a, const Term& b) { return Term::make(Op::And, {a, b}); }
[[nodiscard]] inline Term operator|(const Term& a, const Term& b) { return Term::make(Op::Or, {a, b}); }
[[nodiscard]] inline Term operator^(const Term& a, const Term& b) { return Term::make(Op::Xor, {a, b}); }
[[nodiscard]] inline Term operator<<(const Term& a, const Term& b) { return Term::make(Op::ShiftLeft, {a, b}); }
[[nodiscard]] inline Term operator>>(const Term& a, const Term& b) { return Term::make(Op::ShiftRight, {a, b}); }
/// `sum + factor * term`, as a subtraction if the factor is negative.
[[nodiscard]] Term plus_multiple(const Term& sum, Value factor, const Term& term);
/// True where `condition` is false.
[[nodiscard]] Term negation(const Term& condition);

/// The bits that a constant adds to a term's weight.
[[nodiscard]] std::size_t oddness(Value value);
/// The least odd value from `low` to `high`.
[[nodiscard]] Value roundest(Value low, Value high);
/// The lowest `bits` bits.
[[nodiscard]] constexpr Value low_mask(int bits) {
  return bits >= 64 ? -1 : static_cast<Value>((std::uint64_t{1} << bits) - 1);
}

/// What terms may be made of.
class Grammar {
 public:
  Grammar() { operators_.set(); }
  /// Only these operators, as C spells them or by name. Throws lts::InputError.
  explicit Grammar(std::span<const std::string> operators);

  [[nodiscard]] bool allows(Op op) const { return operators_[static_cast<std::size_t>(op)]; }
  [[nodiscard]] bool allows(const Term& term) const;

  /// Tried besides those that the examples suggest.
  std::vector<Value> constants;

 private:
  std::bitset<op_count> operators_;
};

}  // namespace proviso::program::synth
