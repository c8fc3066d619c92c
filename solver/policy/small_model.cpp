#include "solver/policy/small_model.hpp"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include "solver/policy/box_search.hpp"

namespace proviso::solver {
namespace {

struct BeyondCircuits {};

/// Turns Z3's terms into an IntegerCircuit, or throws BeyondCircuits. Like the census, it uses Z3's C interface for
/// speed, and no recursion.
class CircuitBuilder {
 public:
  explicit CircuitBuilder(const z3::goal& goal) : context_(goal.ctx()) {
    add({Kind::Sum});  // Variable 0 is the empty sum, on which constants and truth values rest.
    const unsigned size = goal.size();
    for (unsigned i = 0; i < size; ++i) add_clause({translate(Z3_goal_formula(context_, goal, i)).truth});
  }

  [[nodiscard]] const IntegerCircuit& circuit() const { return circuit_; }

  [[nodiscard]] z3::model model_of(std::span<const std::int64_t> values) const {
    z3::model model(context_);
    for (const auto& [declaration, variable] : inputs_) {
      z3::func_decl name(context_, declaration);
      const bool is_boolean = circuit_.variables[variable].kind == Kind::Boolean;
      z3::expr value = is_boolean ? context_.bool_val(values[variable] != 0) : context_.int_val(values[variable]);
      model.add_const_interp(name, value);
    }
    return model;
  }

 private:
  using Kind = IntegerCircuit::Variable::Kind;
  static constexpr Bound always{0, 0};

  /// weight * variable + offset
  struct Affine {
    std::int64_t offset = 0;
    std::int64_t weight = 0;
    std::uint32_t variable = 0;
  };

  /// A term has one of the two, by its sort.
  struct Meaning {
    Affine number;
    Bound truth;
    bool is_boolean = false;
  };
  static Meaning boolean(Bound truth) { return {.truth = truth, .is_boolean = true}; }

  static std::int64_t checked(std::int64_t value) {
    if (value > IntegerCircuit::largest || value < -IntegerCircuit::largest) throw BeyondCircuits();
    return value;
  }

  static Affine scaled(Affine term, std::int64_t factor) {
    return {checked(term.offset * factor), checked(term.weight * factor), term.variable};
  }

  static Bound at_least(Affine term, std::int64_t least) {
    if (term.weight == 0) return term.offset >= least ? always : !always;
    const std::int64_t gap = least - term.offset, weight = std::abs(term.weight);
    const std::int64_t rounded_up = gap / weight + (gap % weight > 0 ? 1 : 0);
    return {view_of(term), static_cast<std::int32_t>(checked(rounded_up))};
  }

  static View view_of(Affine term) { return 2 * term.variable + (term.weight < 0 ? 1 : 0); }

  std::uint32_t add(IntegerCircuit::Variable variable) {
    circuit_.variables.push_back(std::move(variable));
    return circuit_.variables.size() - 1;
  }

  void add_clause(std::vector<Bound> clause) {
    std::ranges::sort(clause);  // Of the literals on one view, the weakest comes first and stays.
    const auto repeated = std::ranges::unique(clause, {}, &Bound::view);
    clause.erase(repeated.begin(), repeated.end());
    circuit_.clauses.push_back(std::move(clause));
  }

  Bound all_of(const std::vector<Bound>& parts) {
    const Bound gate{2 * add({Kind::Boolean}), 1};
    std::vector<Bound> converse{gate};
    converse.reserve(parts.size() + 1);
    for (const Bound part : parts) {
      add_clause({!gate, part});
      converse.push_back(!part);
    }
    add_clause(std::move(converse));
    return gate;
  }

  Bound choice(Bound test, Bound then, Bound otherwise) {
    return all_of({!all_of({test, !then}), !all_of({!test, !otherwise})});
  }

  Affine sum(std::vector<Affine> parts) {
    std::ranges::sort(parts, {}, &Affine::variable);
    IntegerCircuit::Variable total{Kind::Sum};
    Affine last;
    std::int64_t weights = 0;
    for (auto part = parts.begin(); part != parts.end();) {
      Affine merged{.variable = part->variable};
      for (; part != parts.end() && part->variable == merged.variable; ++part) {
        merged.weight += part->weight;
        total.constant += part->offset;
      }
      if (merged.weight == 0) continue;
      weights = checked(weights + std::abs(merged.weight));
      total.terms.push_back({view_of(merged), std::abs(merged.weight)});
      last = merged;
    }
    last.offset = checked(std::exchange(total.constant, 0));
    return total.terms.size() <= 1 ? last : Affine{last.offset, 1, add(std::move(total))};
  }

  /// Factors are multiplied in a fixed order, so that monomials share their beginnings.
  Affine product(std::span<const Affine> parts) {
    std::int64_t weight = 1;
    std::vector<const Affine*> unknown;
    for (const Affine& part : parts) {
      if (part.weight == 0) {
        weight = checked(weight * part.offset);
      } else {
        unknown.push_back(&part);
      }
    }
    if (unknown.empty()) return {weight};
    if (unknown.size() == 1) return scaled(*unknown[0], weight);
    std::vector<std::uint32_t> factors;
    for (const Affine* part : unknown) {
      if (part->offset == 0) {
        weight = checked(weight * part->weight);
        factors.push_back(part->variable);
      } else {
        factors.push_back(add({Kind::Sum, {{view_of(*part), std::abs(part->weight)}}, part->offset}));
      }
    }
    std::ranges::sort(factors);
    std::uint32_t result = factors[0];
    for (const std::uint32_t factor : std::span(factors).subspan(1)) {
      const auto [known, is_new] = products_.try_emplace({result, factor});
      if (is_new) known->second = add({Kind::Product, {{2 * result, 1}, {2 * factor, 1}}});
      result = known->second;
    }
    return {0, weight, result};
  }

  Affine difference(const Meaning& left, const Meaning& right) { return sum({left.number, scaled(right.number, -1)}); }

  Bound equal(const Meaning& left, const Meaning& right) {
    if (left.is_boolean) return choice(left.truth, right.truth, !right.truth);
    const Affine gap = difference(left, right);
    return all_of({at_least(gap, 0), !at_least(gap, 1)});
  }

  Meaning input(Z3_func_decl declaration) {
    const Z3_sort_kind sort = Z3_get_sort_kind(context_, Z3_get_range(context_, declaration));
    if (sort != Z3_BOOL_SORT && sort != Z3_INT_SORT) throw BeyondCircuits();
    const std::uint32_t variable = add({sort == Z3_BOOL_SORT ? Kind::Boolean : Kind::Integer});
    inputs_.emplace_back(declaration, variable);
    return {{0, 1, variable}, {2 * variable, 1}, sort == Z3_BOOL_SORT};
  }

  Meaning combine(Z3_ast term, std::span<const Meaning> parts) {
    Z3_func_decl head = Z3_get_app_decl(context_, Z3_to_app(context_, term));
    const auto each = [&](const auto& convert) {
      std::vector<decltype(convert(parts[0]))> converted(parts.size());
      std::ranges::transform(parts, converted.begin(), convert);
      return converted;
    };
    const auto number = [](const Meaning& part) { return part.number; };
    const Z3_decl_kind kind = Z3_get_decl_kind(context_, head);
    switch (kind) {
      case Z3_OP_ANUM: {
        std::int64_t value = 0;
        if (!Z3_get_numeral_int64(context_, term, &value)) throw BeyondCircuits();
        return {{checked(value)}};
      }
      case Z3_OP_TRUE:
        return boolean(always);
      case Z3_OP_FALSE:
        return boolean(!always);
      case Z3_OP_NOT:
        return boolean(!parts[0].truth);
      case Z3_OP_AND:
        return boolean(all_of(each([](const Meaning& part) { return part.truth; })));
      case Z3_OP_OR:
        return boolean(!all_of(each([](const Meaning& part) { return !part.truth; })));
      case Z3_OP_ADD:
        return {sum(each(number))};
      case Z3_OP_MUL:
        return {product(each(number))};
      case Z3_OP_UMINUS:
        return {scaled(parts[0].number, -1)};
      case Z3_OP_SUB: {
        std::vector<Affine> terms = each([](const Meaning& part) { return scaled(part.number, -1); });
        terms[0] = parts[0].number;
        return {sum(std::move(terms))};
      }
      case Z3_OP_ITE: {
        if (parts[1].is_boolean) return boolean(choice(parts[0].truth, parts[1].truth, parts[2].truth));
        const std::uint32_t test = all_of({parts[0].truth}).view / 2;
        return {sum({product({{{0, 1, test}, parts[1].number}}), product({{{1, -1, test}, parts[2].number}})})};
      }
      default:
        if (kind == Z3_OP_UNINTERPRETED && parts.empty()) return input(head);
        if (parts.size() != 2) throw BeyondCircuits();
        return boolean(relation(kind, parts[0], parts[1]));
    }
  }

  Bound relation(Z3_decl_kind kind, const Meaning& left, const Meaning& right) {
    // clang-format off
    switch (kind) {
      case Z3_OP_IMPLIES: return !all_of({left.truth, !right.truth});
      case Z3_OP_EQ: case Z3_OP_IFF: return equal(left, right);
      case Z3_OP_DISTINCT: case Z3_OP_XOR: return !equal(left, right);
      case Z3_OP_GE: return at_least(difference(left, right), 0);
      case Z3_OP_GT: return at_least(difference(left, right), 1);
      case Z3_OP_LE: return !at_least(difference(left, right), 1);
      case Z3_OP_LT: return !at_least(difference(left, right), 0);
      default: throw BeyondCircuits();
    }
    // clang-format on
  }

  Meaning translate(Z3_ast root) {
    struct Visit {
      Z3_ast term;
      unsigned arity;
      unsigned next = 0;
    };
    std::vector<Visit> path;
    std::vector<Meaning> operands;
    const auto open = [&](Z3_ast term) {
      if (const auto known = meanings_.find(term); known != meanings_.end()) return operands.push_back(known->second);
      if (!Z3_is_app(context_, term)) throw BeyondCircuits();
      path.push_back({term, Z3_get_app_num_args(context_, Z3_to_app(context_, term))});
    };
    for (open(root); !path.empty();) {
      if (Visit& visit = path.back(); visit.next < visit.arity) {
        open(Z3_get_app_arg(context_, Z3_to_app(context_, visit.term), visit.next++));
      } else {
        const Meaning meaning = combine(visit.term, std::span(operands).last(visit.arity));
        operands.resize(operands.size() - visit.arity);
        operands.push_back(meanings_[visit.term] = meaning);
        path.pop_back();
      }
    }
    return operands.back();
  }

  z3::context& context_;
  IntegerCircuit circuit_;
  std::vector<std::pair<Z3_func_decl, std::uint32_t>> inputs_;
  boost::unordered_flat_map<Z3_ast, Meaning> meanings_;
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> products_;
};

}  // namespace

SmallModel find_small_model(const z3::goal& goal, const std::function<bool(std::uint64_t)>& must_stop) {
  constexpr std::uint64_t steps_per_unit = 32;
  SmallModel found;
  try {
    const CircuitBuilder builder(goal);
    for (const std::int64_t radius : {1, 2, 4, 8, 32}) {
      const BoxResult box = search_box(builder.circuit(), radius, [&](std::uint64_t steps) {
        return must_stop(found.work + steps / steps_per_unit);
      });
      found.work += box.steps / steps_per_unit;
      if (box.values) found.model = builder.model_of(*box.values);
      if (!box.is_empty) break;
    }
  } catch (const BeyondCircuits&) {
    return {};
  }
  return found;
}

}  // namespace proviso::solver
