#include <stdexcept>

#include "solver/queries/translation.hpp"

namespace proviso::solver {

using lts::guarded::Expr;
using lts::guarded::Op;
using lts::guarded::Type;

namespace {

/// Bit-vectors become unsigned integers of their width. Throws std::invalid_argument.
class Lifter {
 public:
  Lifter(const Valuation& values, std::span<const lts::guarded::Variable> variables) {
    for (const auto& [id, term] : values) {
      const Expr& read = variables[id].read;
      lifted_.emplace(term.id(), read.type().is_integer() ? cast(type_of(term), read) : read);
    }
  }

  Expr lift(const z3::expr& term) {
    if (const auto known = lifted_.find(term.id()); known != lifted_.end()) return known->second;
    if (!term.is_app()) throw std::invalid_argument("a quantifier");
    std::vector<Expr> operands;
    operands.reserve(term.num_args());
    for (unsigned i = 0; i < term.num_args(); ++i) operands.push_back(lift(term.arg(i)));
    return lifted_[term.id()] = operands.empty() ? constant(term) : applied(term, operands);
  }

 private:
  static Type type_of(const z3::expr& term) {
    if (term.is_int()) return lts::guarded::int64;
    if (!term.is_bv() || term.get_sort().bv_size() > 64) throw std::invalid_argument("an unknown sort");
    return {static_cast<std::uint8_t>(term.get_sort().bv_size())};
  }

  static Expr constant(const z3::expr& term) {
    if (term.is_true() || term.is_false()) return Expr::truth(term.is_true());
    if (std::int64_t value = 0; term.is_numeral_i64(value)) return Expr::constant(type_of(term), value);
    if (std::uint64_t value = 0; term.is_numeral_u64(value)) return Expr::constant(type_of(term), value);
    throw std::invalid_argument("an unknown constant");
  }

  static Expr folded(Op op, const std::vector<Expr>& operands) {
    Expr result = operands.front();
    for (const Expr& operand : std::span(operands).subspan(1)) result = Expr::make(op, {result, operand});
    return result;
  }

  /// SMT-LIB's remainder, for a positive divisor.
  static Expr modulo(const Expr& a, const Expr& b) {
    Expr remainder = Expr::make(Op::Remainder, {a, b});
    if (a.range().low >= 0) return remainder;
    return Expr::make(Op::Remainder, {Expr::make(Op::Add, {remainder, b}), b});
  }

  static Expr applied(const z3::expr& term, const std::vector<Expr>& operands) {
    const Expr& a = operands.front();
    const Expr& b = operands.back();
    const auto as_signed = [](const Expr& bits) { return cast({bits.type().width, true}, bits); };
    const auto shifted = [](Op op, const Expr& bits, unsigned count) {
      return Expr::make(op, {bits, Expr::constant(bits.type(), count)});
    };
    switch (term.decl().decl_kind()) {
      case Z3_OP_NOT:
        return !a;
      case Z3_OP_AND:
        return Expr::make(Op::And, operands);
      case Z3_OP_OR:
        return Expr::make(Op::Or, operands);
      case Z3_OP_IMPLIES:
        return !a || b;
      case Z3_OP_ITE:
        return Expr::make(Op::IfThenElse, operands);
      case Z3_OP_EQ:
      case Z3_OP_IFF:
        return equal(a, b);
      case Z3_OP_LE:
      case Z3_OP_ULEQ:
        return at_most(a, b);
      case Z3_OP_GE:
      case Z3_OP_UGEQ:
        return at_most(b, a);
      case Z3_OP_LT:
      case Z3_OP_ULT:
        return !at_most(b, a);
      case Z3_OP_GT:
      case Z3_OP_UGT:
        return !at_most(a, b);
      case Z3_OP_SLEQ:
        return at_most(as_signed(a), as_signed(b));
      case Z3_OP_ADD:
      case Z3_OP_BADD:
        return folded(Op::Add, operands);
      case Z3_OP_SUB:
      case Z3_OP_BSUB:
        return folded(Op::Subtract, operands);
      case Z3_OP_MUL:
      case Z3_OP_BMUL:
        return folded(Op::Multiply, operands);
      case Z3_OP_UMINUS:
      case Z3_OP_BNEG:
        return Expr::make(Op::Subtract, {Expr::constant(a.type(), 0), a});
      case Z3_OP_MOD:
        return modulo(a, b);
      case Z3_OP_IDIV:
        return Expr::make(Op::Divide, {Expr::make(Op::Subtract, {a, modulo(a, b)}), b});
      case Z3_OP_BAND:
        return folded(Op::BitAnd, operands);
      case Z3_OP_BOR:
        return folded(Op::BitOr, operands);
      case Z3_OP_BXOR:
        return folded(Op::BitXor, operands);
      case Z3_OP_BNOT:
        return Expr::make(Op::BitXor, {a, Expr::constant(a.type(), -1)});
      case Z3_OP_EXTRACT:
        return cast(type_of(term), shifted(Op::ShiftRight, a, term.lo()));
      case Z3_OP_CONCAT: {
        Expr joined = cast(type_of(term), a);
        for (const Expr& lower : std::span(operands).subspan(1)) {
          joined =
              Expr::make(Op::BitOr, {shifted(Op::ShiftLeft, joined, lower.type().width), cast(joined.type(), lower)});
        }
        return joined;
      }
      default:
        throw std::invalid_argument("an unknown operation");
    }
  }

  std::map<unsigned, Expr> lifted_;
};

}  // namespace

std::optional<Expr> lift(const z3::expr& formula, const Valuation& values,
                         std::span<const lts::guarded::Variable> variables) {
  try {
    return Lifter(values, variables).lift(formula);
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

}  // namespace proviso::solver
