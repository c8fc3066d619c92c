#pragma once
#include <algorithm>
#include <span>
#include <vector>

#include "lts/liveness/formula.hpp"
#include "lts/reduce/closure.hpp"

namespace proviso::lts {

/// The Büchi automaton of the runs that satisfy a formula, joined with the formula's fluents and made on demand.
///
/// A node is the fluents that hold and the formulas that the rest of the run owes. The tableau is Couvreur's
/// ("On-the-fly verification of linear temporal logic"), but it is expanded for one step at a time, when every
/// fluent is known, so a large propositional part costs no more than its evaluation.
class Observer {
 public:
  /// Actions that no fluent tells apart are one letter. Letter 0 holds `idle`, and all that the formula does not name.
  using Letter = std::uint32_t;
  using NodeId = std::uint32_t;
  /// Nothing is owed any more, however the run goes on.
  static constexpr NodeId satisfied = 0;
  static constexpr NodeId start = 1;

  struct Move {
    NodeId target;
    /// See postponed(). A cycle is accepting unless there is an Until that all its moves postpone.
    std::uint32_t promise;
  };

  Observer(const Formulas& formulas, FormulaId formula, Budget& budget);

  [[nodiscard]] Letter letter(ActionId action) const {
    return letters_[std::min<std::size_t>(action, letters_.size() - 1)];
  }
  [[nodiscard]] Letter letter_count() const { return samples_.size(); }
  [[nodiscard]] NodeId node_count() const { return nodes_.size(); }
  [[nodiscard]] const StateSet& postponed(std::uint32_t promise) const { return promises_[promise]; }

  /// Valid until a move is asked for that is not yet known.
  [[nodiscard]] std::span<const Move> moves(NodeId node, Letter letter) {
    if (table_[place(node, letter)].first == no_state) find_moves(node, letter);
    return known_moves(node, letter);
  }
  /// None, unless moves() was asked.
  [[nodiscard]] std::span<const Move> known_moves(NodeId node, Letter letter) const {
    const Range range = table_[place(node, letter)];
    return {range.count == 0 ? nullptr : moves_.data() + range.first, range.count};
  }

 private:
  struct Range {
    std::uint32_t first = no_state, count = 0;
  };
  /// One way to meet some formulas: what the next step owes, and the Untils that are put off.
  struct Way {
    StateSet owed, postponed;
  };
  using Ways = std::vector<Way>;

  [[nodiscard]] std::size_t place(NodeId node, Letter letter) const {
    return std::size_t{node} * samples_.size() + letter;
  }
  void find_letters();
  NodeId node_of(StateId valuation, StateSet owed);
  void find_moves(NodeId node, Letter letter);
  [[nodiscard]] bool is_true(FormulaId formula);
  [[nodiscard]] Ways ways(FormulaId formula);
  [[nodiscard]] Ways both(const Ways& a, const Ways& b);
  void add_way(Ways& ways, Way way);

  const Formulas& formulas_;
  Budget& budget_;
  /// The formula's fluents, as the literals that say they hold.
  std::vector<FormulaId> fluents_;
  std::vector<Letter> letters_;
  /// For each letter, one of its actions, and the fluents that it initiates.
  std::vector<ActionId> samples_;
  std::vector<StateSet> initiated_;
  SetNumbers valuations_, debts_, promises_;
  std::vector<std::pair<StateId, StateId>> nodes_;
  boost::unordered_flat_map<std::pair<StateId, StateId>, NodeId> node_numbers_;
  std::vector<Range> table_;
  std::vector<Move> moves_;
  /// Of the step that is being expanded.
  StateSet holding_;
  boost::unordered_flat_map<FormulaId, bool> values_;
  boost::unordered_flat_map<FormulaId, Ways> ways_;
};

}  // namespace proviso::lts
