#include "solver/policy/features.hpp"

#include <algorithm>

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <z3++.h>

namespace proviso::solver {
namespace {

Count count_of_operator(Z3_decl_kind kind) {
  // clang-format off
  switch (kind) {
    case Z3_OP_TRUE: case Z3_OP_FALSE: case Z3_OP_ANUM: case Z3_OP_AGNUM: case Z3_OP_BNUM: return Count::Numerals;
    case Z3_OP_AND: return Count::And;
    case Z3_OP_OR: case Z3_OP_IMPLIES: return Count::Or;
    case Z3_OP_NOT: return Count::Not;
    case Z3_OP_ITE: return Count::Ite;
    case Z3_OP_IFF: case Z3_OP_XOR: return Count::OtherBoolean;
    case Z3_OP_EQ: return Count::Equal;
    case Z3_OP_DISTINCT: return Count::Distinct;
    case Z3_OP_ADD: case Z3_OP_TO_REAL: return Count::Add;
    case Z3_OP_SUB: case Z3_OP_UMINUS: return Count::Subtract;
    case Z3_OP_MUL: case Z3_OP_POWER: return Count::Multiply;
    case Z3_OP_DIV: case Z3_OP_IDIV: case Z3_OP_MOD: case Z3_OP_REM: return Count::Divide;
    case Z3_OP_GE: return Count::GreaterEqual;
    case Z3_OP_GT: return Count::Greater;
    case Z3_OP_LE: return Count::LessEqual;
    case Z3_OP_LT: return Count::Less;
    case Z3_OP_BADD: case Z3_OP_BSUB: case Z3_OP_BNEG: return Count::BvAdd;
    case Z3_OP_BMUL: case Z3_OP_BSMUL_NO_OVFL: case Z3_OP_BUMUL_NO_OVFL: case Z3_OP_BSMUL_NO_UDFL:
      return Count::BvMultiply;
    case Z3_OP_BSDIV: case Z3_OP_BUDIV: case Z3_OP_BSREM: case Z3_OP_BUREM: case Z3_OP_BSMOD:
    case Z3_OP_BSDIV_I: case Z3_OP_BUDIV_I: case Z3_OP_BSREM_I: case Z3_OP_BUREM_I: case Z3_OP_BSMOD_I:
      return Count::BvDivide;
    case Z3_OP_BAND: return Count::BvAnd;
    case Z3_OP_BOR: return Count::BvOr;
    case Z3_OP_BXOR: return Count::BvXor;
    case Z3_OP_BASHR: return Count::BvArithmeticShift;
    case Z3_OP_BSHL: return Count::BvShiftLeft;
    case Z3_OP_CONCAT: case Z3_OP_EXTRACT: case Z3_OP_SIGN_EXT: case Z3_OP_ZERO_EXT: case Z3_OP_REPEAT:
      return Count::BvSlice;
    case Z3_OP_ULEQ: case Z3_OP_SLEQ: case Z3_OP_UGEQ: case Z3_OP_SGEQ:
    case Z3_OP_ULT: case Z3_OP_SLT: case Z3_OP_UGT: case Z3_OP_SGT:
      return Count::BvCompare;
    case Z3_OP_BNOT: case Z3_OP_BNAND: case Z3_OP_BNOR: case Z3_OP_BXNOR: case Z3_OP_BLSHR: case Z3_OP_BCOMP:
    case Z3_OP_BREDOR: case Z3_OP_BREDAND: case Z3_OP_ROTATE_LEFT: case Z3_OP_ROTATE_RIGHT:
    case Z3_OP_EXT_ROTATE_LEFT: case Z3_OP_EXT_ROTATE_RIGHT:
      return Count::OtherBv;
    default: return Count::Foreign;
  }
  // clang-format on
}

/// Walks with Z3's C interface: the C++ wrappers count references, which triples the time.
class CensusTaker {
 public:
  explicit CensusTaker(Z3_context context) : context_(context) {}

  void add_assertion(Z3_ast root) {
    ++census_[Count::Assertions];
    if (!seen_.contains(root)) open(root);
    while (!path_.empty()) {
      Visit& visit = path_.back();
      if (visit.next == visit.arity) {
        close();
        continue;
      }
      Z3_ast argument = Z3_get_app_arg(context_, Z3_to_app(context_, visit.term), visit.next++);
      if (const auto known = seen_.find(argument); known != seen_.end()) {
        visit.absorb(known->second);
      } else {
        open(argument);
      }
    }
  }

  [[nodiscard]] const Census& census() const { return census_; }

 private:
  static constexpr std::uint32_t highest_degree = 64;

  struct Summary {
    std::uint32_t depth = 0;
    std::uint32_t degree = 0;  ///< As a polynomial; 0 for a term without variables.
  };

  struct Visit {
    Z3_ast term;
    Count kind;
    unsigned arity = 0;
    unsigned next = 0;
    unsigned variable_arguments = 0;
    Summary summary;

    [[nodiscard]] bool is_product() const { return kind == Count::Multiply || kind == Count::BvMultiply; }

    void absorb(Summary argument) {
      variable_arguments += argument.degree > 0 ? 1 : 0;
      summary.depth = std::max(summary.depth, argument.depth + 1);
      summary.degree = is_product() ? std::min(summary.degree + argument.degree, highest_degree)
                                    : std::max(summary.degree, argument.degree);
    }
  };

  Count count_of_variable(Z3_func_decl variable) {
    Z3_sort sort = Z3_get_range(context_, variable);
    switch (Z3_get_sort_kind(context_, sort)) {
      case Z3_BOOL_SORT:
        return Count::BoolVariables;
      case Z3_INT_SORT:
        return Count::IntVariables;
      case Z3_REAL_SORT:
        return Count::RealVariables;
      case Z3_BV_SORT:
        census_[Count::BvVariableBits] += Z3_get_bv_sort_size(context_, sort);
        return Count::BvVariables;
      default:
        return Count::Foreign;
    }
  }

  void open(Z3_ast term) {
    Visit& visit = path_.emplace_back(Visit{term, Count::Foreign});
    if (!Z3_is_app(context_, term)) return;
    Z3_app application = Z3_to_app(context_, term);
    Z3_func_decl head = Z3_get_app_decl(context_, application);
    const Z3_decl_kind kind = Z3_get_decl_kind(context_, head);
    visit.arity = Z3_get_app_num_args(context_, application);
    const bool is_variable = kind == Z3_OP_UNINTERPRETED && visit.arity == 0;
    visit.kind = is_variable ? count_of_variable(head) : count_of_operator(kind);
    visit.summary.degree = is_variable ? 1 : 0;
  }

  void close() {
    const Visit visit = path_.back();
    path_.pop_back();
    ++census_[Count::Terms];
    ++census_[visit.kind];
    if (visit.is_product() && visit.variable_arguments > 1) {
      ++census_[visit.kind == Count::Multiply ? Count::NonlinearMultiply : Count::BvNonlinearMultiply];
    }
    census_[Count::Depth] = std::max<std::uint64_t>(census_[Count::Depth], visit.summary.depth);
    census_[Count::Degree] = std::max<std::uint64_t>(census_[Count::Degree], visit.summary.degree);
    boost::hash_combine(census_.shape, (std::uint64_t{visit.arity} << 8) + static_cast<std::uint64_t>(visit.kind));
    seen_.emplace(visit.term, visit.summary);
    if (!path_.empty()) path_.back().absorb(visit.summary);
  }

  Z3_context context_;
  Census census_;
  std::vector<Visit> path_;
  boost::unordered_flat_map<Z3_ast, Summary> seen_;
};

}  // namespace

Census take_census(const z3::goal& goal) {
  CensusTaker taker(goal.ctx());
  const unsigned size = goal.size();
  for (unsigned i = 0; i < size; ++i) taker.add_assertion(Z3_goal_formula(goal.ctx(), goal, i));
  return taker.census();
}

std::vector<std::uint64_t> paper_probes(const z3::goal& goal, const Census& census) {
  std::vector<std::uint64_t> probes;
  for (const char* name : {"size", "num-exprs", "num-consts", "num-bool-consts", "num-arith-consts", "num-bv-consts",
                           "is-unbounded", "is-qfbv", "is-qfnia", "is-qfnra"}) {
    probes.push_back(static_cast<std::uint64_t>(z3::probe(goal.ctx(), name)(goal)));
  }
  using enum Count;
  for (const Count count : {Add, Subtract, Divide, Multiply, Equal, Distinct, GreaterEqual, Greater, LessEqual, Less,
                            And, Or, BvAnd, BvOr, BvXor, BvArithmeticShift, BvShiftLeft}) {
    probes.push_back(census[count]);
  }
  return probes;
}

}  // namespace proviso::solver
