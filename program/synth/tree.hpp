#pragma once
#include "program/synth/pool.hpp"

namespace proviso::program::synth {

/// Joins pieces by a decision tree whose tests compare features with thresholds that the rows show.
class TreeBuilder {
 public:
  static constexpr std::size_t max_pieces = 64;

  TreeBuilder(const Pool& pool, std::span<const Term> features);

  /// A tree that the pool admits, if a single piece is one. Where it cannot be right on all the rows that the pieces
  /// cover, it keeps the tests that gain most. Near the root it tries the best `breadth` tests.
  [[nodiscard]] Term build(std::span<const Piece> pieces, std::size_t breadth);

 private:
  struct Feature {
    Term term;
    Column values;
    Rows order;
  };
  struct Split {
    double cost;
    const Feature* feature;
    /// The rows that pass have at most the value `low`, and the others at least `high`; or with `is_equality`, those
    /// that pass have just the value `low`.
    Value low, high;
    bool is_equality;
  };
  class Side;

  void add_feature(const Term& term);
  void add_features_of_pieces();
  [[nodiscard]] std::optional<Split> best_split(const Feature& feature, const std::vector<char>& is_here,
                                                const Side& all) const;
  [[nodiscard]] Term grow(const Rows& rows, std::size_t breadth);

  const Pool& pool_;
  std::vector<Feature> features_;
  std::span<const Piece> pieces_;
  /// Rows that the same pieces cover form a class. These are the class of each row, and the pieces of each class.
  std::vector<std::uint32_t> classes_;
  std::vector<std::uint64_t> covering_;
  std::vector<double> logarithms_;
  double least_gain_ = 0;
  std::size_t tests_left_ = 0;
};

/// A test that is true up to `low` and false from `high`, with the roundest threshold between them.
[[nodiscard]] Term threshold_test(const Term& feature, Value low, Value high);

/// A lighter and plainer term that is right on all the rows that `term` gets right.
[[nodiscard]] Term simplified(const Term& term, const Examples& examples, const Grammar& grammar, lts::Budget& budget);

}  // namespace proviso::program::synth
