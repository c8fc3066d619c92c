#pragma once
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "lts/lts.hpp"

namespace proviso::lts {

/// The step that a run repeats for ever once it has ended. No formula names it, so it also stands for any step that
/// a formula does not name.
inline constexpr ActionId idle = no_state;

/// True from an initiating action until a terminating one (Giannakopoulou and Magee, "Fluent model checking for
/// event-based systems").
struct Fluent {
  Alphabet initiating, terminating;
  bool initially = false;
  /// An action used as a proposition: every step that does not initiate it terminates it.
  bool is_momentary = false;

  [[nodiscard]] bool after(ActionId action, bool before) const {
    return contains(initiating, action) || (before && !is_momentary && !contains(terminating, action));
  }
  bool operator<(const Fluent& other) const {
    return std::tie(initiating, terminating, initially, is_momentary) <
           std::tie(other.initiating, other.terminating, other.initially, other.is_momentary);
  }
};

using FormulaId = std::uint32_t;

/// Formulas of fluent LTL in negation normal form. Equal formulas have one number, higher than those of their
/// operands, and a formula and its negation differ in the lowest bit.
class Formulas {
 public:
  /// In pairs of duals.
  enum class Kind { True, False, Holds, Fails, And, Or, Until, Release, Next };
  struct Node {
    Kind kind;
    std::vector<FormulaId> operands;
    std::uint32_t fluent = 0;
    bool is_temporal = false;
    /// It has no Until, so whenever it fails, it fails after finitely many steps.
    bool is_safety = true;
  };
  static constexpr FormulaId truth = 0, falsity = 1;

  [[nodiscard]] static FormulaId negation(FormulaId formula) { return formula ^ 1U; }
  FormulaId holds(const Fluent& fluent);
  FormulaId all_of(const std::vector<FormulaId>& operands);
  FormulaId any_of(std::vector<FormulaId> operands);
  FormulaId next(FormulaId formula);
  FormulaId until(FormulaId first, FormulaId then);
  FormulaId release(FormulaId releasing, FormulaId kept) {
    return negation(until(negation(releasing), negation(kept)));
  }
  FormulaId always(FormulaId formula) { return release(falsity, formula); }

  /// Formulas whose conjunction is `formula`, as small as moving `always` inwards makes them.
  [[nodiscard]] std::vector<FormulaId> conjuncts(FormulaId formula);

  [[nodiscard]] const Node& operator[](FormulaId formula) const { return nodes_[formula]; }
  [[nodiscard]] const Fluent& fluent(const Node& literal) const { return fluents_[literal.fluent]; }
  /// In order, so `formula` itself is last.
  [[nodiscard]] std::vector<FormulaId> subformulas(FormulaId formula) const;
  [[nodiscard]] Alphabet alphabet(FormulaId formula) const;

  /// Evaluates by the definition, on `prefix` and then `cycle` for ever. Time 0 is just after the first action.
  [[nodiscard]] bool holds_on(FormulaId formula, std::span<const ActionId> prefix,
                              std::span<const ActionId> cycle) const;

 private:
  FormulaId add(Kind kind, Kind dual, std::vector<FormulaId> operands, std::uint32_t fluent = 0);

  std::vector<Node> nodes_{{Kind::True}, {Kind::False}};
  std::map<std::tuple<Kind, std::vector<FormulaId>, std::uint32_t>, FormulaId> numbers_;
  std::vector<Fluent> fluents_;
  std::map<Fluent, std::uint32_t> fluent_numbers_;
};

}  // namespace proviso::lts
