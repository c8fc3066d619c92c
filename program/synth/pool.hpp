#pragma once
#include <limits>
#include <optional>

#include <boost/dynamic_bitset.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "lts/base/budget.hpp"
#include "program/synth/term.hpp"

namespace proviso::program::synth {

using RowSet = boost::dynamic_bitset<std::uint64_t>;

/// A term, and the rows that it gets right.
struct Piece {
  Term term;
  RowSet covers;
};

/// The pieces found for a sample. Of those that cover the same rows it keeps the lightest. Since every term is
/// evaluated here, those who offer one may guess.
class Pool {
 public:
  Pool(const Examples& sample, const Grammar& grammar, std::size_t max_size, lts::Budget& budget)
      : sample_(sample), grammar_(grammar), max_size_(max_size), budget_(budget) {}

  [[nodiscard]] const Examples& sample() const { return sample_; }
  [[nodiscard]] const Grammar& grammar() const { return grammar_; }
  [[nodiscard]] lts::Budget& budget() const { return budget_; }
  [[nodiscard]] bool admits(const Term& term) const { return term.size() <= max_size_ && grammar_.allows(term); }

  /// The rows that it covers, until the next offer. Null if it is not admitted or covers none.
  const RowSet* offer(const Term& term);

  /// The weight of the lightest piece that covers all these rows.
  [[nodiscard]] std::size_t lightest_over(const RowSet& rows) const;

  enum class Greed : std::uint8_t { RowsPerWeight, MostRows, Constants };
  /// At most `most` pieces that cover what they can, each with at least `least_rows` rows of its own.
  [[nodiscard]] std::vector<Piece> cover(Greed greed, std::size_t least_rows, std::size_t most) const;

  /// Terms whose values seem to tell pieces apart.
  std::vector<Term> separators;

 private:
  const Examples& sample_;
  const Grammar& grammar_;
  std::size_t max_size_;
  lts::Budget& budget_;
  std::vector<Piece> pieces_;
  boost::unordered_flat_map<RowSet, std::size_t> places_;
};

/// Rows of the sample that one term may well cover.
class Region {
 public:
  Region(Pool& pool, const RowSet& rows);

  [[nodiscard]] Pool& pool() const { return pool_; }
  [[nodiscard]] const Examples& examples() const { return examples_; }
  [[nodiscard]] std::size_t size() const { return examples_.size(); }
  void offer(const Term& term);
  /// Whether a term of this weight could be better than what already covers the whole region.
  [[nodiscard]] bool wants(std::size_t weight) const { return weight < lightest_; }
  [[nodiscard]] bool is_covered() const { return !wants(std::numeric_limits<std::size_t>::max() - 1); }

 private:
  Pool& pool_;
  RowSet rows_;
  Examples examples_;
  std::size_t lightest_;
};

/// Lets something be tried a limited number of times.
struct Quota {
  std::size_t left;

  bool admits() {
    if (left == 0) return false;
    --left;
    return true;
  }
};

[[nodiscard]] Rows members(const RowSet& rows);

template <class Test>
[[nodiscard]] RowSet set_where(std::size_t count, const Test& test) {
  RowSet rows(count);
  for (RowId row = 0; row < count; ++row) rows[row] = test(row);
  return rows;
}

}  // namespace proviso::program::synth
