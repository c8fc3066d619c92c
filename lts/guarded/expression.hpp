#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

/// Automata with data: locations, typed variables and guarded commands.
namespace proviso::lts::guarded {

/// Holds the value of any signed or unsigned type of up to 64 bits.
using Integer = __int128;
using VariableId = std::uint32_t;

struct Range {
  Integer low = 0, high = 0;
  [[nodiscard]] Integer size() const { return high - low + 1; }
  [[nodiscard]] bool holds(const Range& other) const { return low <= other.low && other.high <= high; }
  [[nodiscard]] bool meets(const Range& other) const { return low <= other.high && other.low <= high; }
  bool operator==(const Range&) const = default;
};

/// A truth value, a machine integer, or an array of machine integers with an unsigned index.
struct Type {
  std::uint8_t width = 0;  ///< In bits, at most 64; 0 for a truth value.
  bool is_signed = false;
  std::uint8_t index_width = 0;  ///< 0 unless it is an array.

  [[nodiscard]] bool is_boolean() const { return width == 0; }
  [[nodiscard]] bool is_array() const { return index_width != 0; }
  [[nodiscard]] bool is_integer() const { return !is_boolean() && !is_array(); }
  [[nodiscard]] Type element() const { return {width, is_signed}; }
  /// For an array, that of its elements. False is 0 and true is 1.
  [[nodiscard]] Range range() const;
  bool operator==(const Type&) const = default;
};

inline constexpr Type boolean{}, int32{32, true}, int64{64, true};

/// Every operation is total, and arithmetic wraps. The operands of a binary one have the same type.
enum class Op : std::uint8_t {
  Constant,
  Variable,
  Not,
  And,  ///< Of any number of operands, as is Or.
  Or,
  IfThenElse,
  Equal,
  LessEqual,
  Add,
  Subtract,
  Multiply,
  Divide,     ///< Truncates; x / 0 is 0.
  Remainder,  ///< Has the sign of x; x % 0 is x.
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,  ///< The count is read as unsigned, modulo the width.
  ShiftRight,
  Cast,
  Fill,    ///< The array that has its operand in every cell.
  Select,  ///< array, index
  Store,   ///< array, index, value
};

/// An immutable, shared expression. Building one folds what constants and ranges decide, so an expression without
/// variables is a value: a Constant, or Stores over a Fill. Ill-typed operands throw std::invalid_argument.
class Expr {
 public:
  /// True.
  Expr();
  [[nodiscard]] static Expr truth(bool value);
  /// `value` is wrapped into the type.
  [[nodiscard]] static Expr constant(Type type, Integer value);
  /// Whoever gives the variable a value must keep it within `range`.
  [[nodiscard]] static Expr variable(VariableId id, Type type, Range range);
  [[nodiscard]] static Expr make(Op op, std::vector<Expr> operands);
  /// For Cast and Fill, whose operand does not tell their type.
  [[nodiscard]] static Expr make(Op op, Type type, std::vector<Expr> operands);

  [[nodiscard]] Op op() const { return node_->op; }
  [[nodiscard]] Type type() const { return node_->type; }
  [[nodiscard]] std::span<const Expr> operands() const { return node_->operands; }
  [[nodiscard]] const Expr& operator[](std::size_t operand) const { return node_->operands[operand]; }
  /// Holds every value that it can have.
  [[nodiscard]] const Range& range() const { return node_->range; }
  /// False if the result is always that of the same operation on unbounded integers.
  [[nodiscard]] bool may_wrap() const { return node_->may_wrap; }
  [[nodiscard]] VariableId id() const { return node_->id; }
  [[nodiscard]] Integer value() const { return node_->range.low; }

  [[nodiscard]] bool is_constant() const { return op() == Op::Constant; }
  [[nodiscard]] bool is_true() const { return is_constant() && value() != 0; }
  [[nodiscard]] bool is_false() const { return is_constant() && value() == 0; }
  /// The same for copies, so a key for visiting each shared part once.
  [[nodiscard]] const void* identity() const { return node_.get(); }

 private:
  struct Node {
    Op op;
    Type type;
    Range range;
    bool may_wrap = false;
    VariableId id = 0;
    std::vector<Expr> operands;
  };
  explicit Expr(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}
  [[nodiscard]] static Expr junction(Op op, const std::vector<Expr>& operands);

  std::shared_ptr<const Node> node_;
};

[[nodiscard]] inline Expr operator!(const Expr& a) { return Expr::make(Op::Not, {a}); }
[[nodiscard]] inline Expr operator&&(const Expr& a, const Expr& b) { return Expr::make(Op::And, {a, b}); }
[[nodiscard]] inline Expr operator||(const Expr& a, const Expr& b) { return Expr::make(Op::Or, {a, b}); }
[[nodiscard]] inline Expr equal(const Expr& a, const Expr& b) { return Expr::make(Op::Equal, {a, b}); }
[[nodiscard]] inline Expr at_most(const Expr& a, const Expr& b) { return Expr::make(Op::LessEqual, {a, b}); }
[[nodiscard]] inline Expr cast(Type type, const Expr& a) { return Expr::make(Op::Cast, type, {a}); }

/// A binary operation on two values of `type`. A comparison gives 0 or 1.
[[nodiscard]] Integer apply(Op op, Type type, Integer a, Integer b);

/// The results of a binary operation on integers before they wrap, where anything is known of them.
[[nodiscard]] std::optional<Range> unwrapped_range(Op op, const Range& a, const Range& b);

/// Replaces all variables at once. `replacement` is given each Variable expression.
[[nodiscard]] Expr substitute(const Expr& expression, const std::function<Expr(const Expr&)>& replacement);
[[nodiscard]] Expr evaluate(const Expr& expression, std::span<const Expr> values);

/// Calls `visit` once for each distinct part, operands first.
void for_each_part(const Expr& expression, const std::function<void(const Expr&)>& visit);
/// Sorted.
[[nodiscard]] std::vector<VariableId> variables_of(const Expr& expression);

}  // namespace proviso::lts::guarded
