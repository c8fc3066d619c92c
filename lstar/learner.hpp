#pragma once
#include <string>

#include "lstar/query_filter.hpp"

namespace proviso::lstar {

/// Angluin's L*, with the counterexample analysis of Rivest and Schapire (1993): each counterexample adds one suffix,
/// the rows of the states stay distinct, and so the table is always consistent. It learns any regular language.
///
///     Learner learner(letters, filter);
///     while (const auto counterexample = compare(learner.conjecture())) learner.refine(*counterexample);
class Learner {
 public:
  /// A row of the observation table. It has one cell, '1' or '0', for each suffix.
  struct Row {
    QueryFilter::Prefix prefix;
    std::string cells;
    std::uint32_t state;
  };

  /// `suffixes` are columns to start with, beside the empty word: those of an earlier table, say.
  Learner(std::uint32_t letters, QueryFilter& filter, std::span<const Word> suffixes = {});

  [[nodiscard]] const Dfa& conjecture() const { return conjecture_; }

  /// Adds states until the conjecture is right about the word. Returns false if it already was.
  bool refine(const Word& counterexample);

  [[nodiscard]] const std::vector<Word>& suffixes() const { return suffixes_; }
  [[nodiscard]] const Word& access_word(std::uint32_t state) const { return states_[state].access; }
  [[nodiscard]] const Row& row(std::uint32_t state) const { return rows_[states_[state].row]; }
  [[nodiscard]] const Row& row(std::uint32_t state, Letter letter) const {
    return rows_[1 + std::size_t{state} * conjecture_.letters + letter];
  }

 private:
  struct State {
    Word access;
    std::size_t row;
  };

  void fill(Row& row);
  void close();
  [[nodiscard]] Word distinguishing_suffix(const Word& counterexample, bool truth);

  QueryFilter& filter_;
  std::vector<Word> suffixes_{Word()};
  std::vector<State> states_;
  /// The empty word, then the extensions of each state by each letter.
  std::vector<Row> rows_;
  Dfa conjecture_;
};

}  // namespace proviso::lstar
