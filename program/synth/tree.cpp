#include "program/synth/tree.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "program/synth/features.hpp"

namespace proviso::program::synth {

/// The rows on one side of a test, counted by class.
class TreeBuilder::Side {
 public:
  explicit Side(const TreeBuilder& builder) : builder_(&builder), counts_(builder.covering_.size()) {}

  void add(RowId row, int change = 1) {
    const std::uint32_t kind = builder_->classes_[row];
    counts_[kind] += change;
    size_ += change;
    for (std::uint64_t left = builder_->covering_[kind]; left != 0; left &= left - 1)
      covered_[std::countr_zero(left)] += change;
  }

  /// The entropy of naming a piece for each row, where a row that several cover takes the commonest. It is 0 just if
  /// one piece covers all.
  [[nodiscard]] double cost() const {
    double sum = 0;
    for (std::size_t kind = 0; kind < counts_.size(); ++kind) {
      if (counts_[kind] == 0) continue;
      int most = 0;
      for (std::uint64_t left = builder_->covering_[kind]; left != 0; left &= left - 1) {
        most = std::max(most, covered_[std::countr_zero(left)]);
      }
      sum += counts_[kind] * (builder_->logarithms_[size_] - builder_->logarithms_[most]);
    }
    return sum;
  }

  [[nodiscard]] const Term& best_piece() const {
    const auto pieces = builder_->pieces_;
    return std::ranges::min_element(
               pieces, {},
               [&](const Piece& piece) { return std::pair(-covered_[&piece - pieces.data()], piece.term.weight()); })
        ->term;
  }

 private:
  const TreeBuilder* builder_;
  std::vector<int> counts_;
  std::array<int, max_pieces> covered_{};
  int size_ = 0;
};

Term threshold_test(const Term& feature, Value low, Value high) {
  const Value threshold = roundest(low, high);
  const bool is_all_ones = threshold > 6 && (threshold & compute(Op::Add, threshold, 1)) == 0;
  const Op op = threshold == low || (threshold < high && is_all_ones) ? Op::LessEqual : Op::Less;
  if (threshold == 0 && feature.op() == Op::Subtract) return Term::make(op, feature.operands());
  return Term::make(op, {feature, threshold});
}

TreeBuilder::TreeBuilder(const Pool& pool, std::span<const Term> features)
    : pool_(pool), logarithms_(pool.sample().size() + 1) {
  for (std::size_t count = 1; count < logarithms_.size(); ++count) logarithms_[count] = std::log(count);
  for (const Term& feature : features) add_feature(feature);
}

void TreeBuilder::add_feature(const Term& term) {
  if (term.is_constant() || !pool_.admits(term) || std::ranges::contains(features_, term, &Feature::term)) return;
  pool_.budget().charge(pool_.sample().size());
  Feature feature{term, term.on(pool_.sample()), all_rows(pool_.sample().size())};
  std::ranges::stable_sort(feature.order, {}, [&](RowId row) { return feature.values[row]; });
  features_.push_back(std::move(feature));
}

/// The pieces themselves, as a saturation tests them; their differences; and the bits that all their rows share.
void TreeBuilder::add_features_of_pieces() {
  const Examples& sample = pool_.sample();
  const auto first = pieces_.first(std::min<std::size_t>(pieces_.size(), 6));
  for (const Piece& piece : first) {
    if (sample.inputs.size() > 1 || piece.term.size() > 7) add_feature(piece.term);
    for (const Piece& earlier : first.first(sample.inputs.size() > 1 ? &piece - first.data() : 0)) {
      if (!earlier.term.is_constant() && !piece.term.is_constant()) add_feature(earlier.term - piece.term);
    }
    const Rows rows = members(piece.covers);
    for (std::size_t input = 0; input < sample.inputs.size() && rows.size() >= 8; ++input) {
      const Value shared = varying_mask(sample.inputs[input]) & ~varying_mask(pick(sample.inputs[input], rows));
      if (shared > 0) add_feature(Term::variable(input) & shared);
    }
  }
}

Term TreeBuilder::build(std::span<const Piece> pieces, std::size_t breadth) {
  constexpr std::size_t most_tests = 160;
  pieces_ = pieces;
  const std::size_t common_features = features_.size();
  if (pieces.size() > 1) add_features_of_pieces();
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> known;
  covering_.clear();
  classes_.assign(pool_.sample().size(), 0);
  Rows rows;
  for (RowId row = 0; row < classes_.size(); ++row) {
    std::uint64_t covering = 0;
    for (std::size_t i = 0; i < pieces.size(); ++i) covering |= std::uint64_t{pieces[i].covers[row]} << i;
    if (covering == 0) continue;
    const auto [entry, is_new] = known.emplace(covering, covering_.size());
    if (is_new) covering_.push_back(covering);
    classes_[row] = entry->second;
    rows.push_back(row);
  }
  for (least_gain_ = 0;; least_gain_ = std::max(4.0, least_gain_ * 1.5), breadth = 1) {
    tests_left_ = most_tests * breadth * breadth;
    Term tree = simplified(grow(rows, breadth), pool_.sample(), pool_.grammar(), pool_.budget());
    if (!pool_.admits(tree) || tests_left_ == 0) continue;
    features_.resize(common_features);
    return tree;
  }
}

std::optional<TreeBuilder::Split> TreeBuilder::best_split(const Feature& feature, const std::vector<char>& is_here,
                                                          const Side& all) const {
  constexpr double cost_of_weight = 0.1, cost_of_accident = 1.5;
  Rows rows;
  std::ranges::copy_if(feature.order, std::back_inserter(rows), [&](RowId row) { return is_here[row] != 0; });
  const auto value = [&](std::size_t i) { return feature.values[rows[i]]; };
  if (value(0) == value(rows.size() - 1)) return std::nullopt;
  pool_.budget().charge(feature.order.size() / 16 + rows.size() * (1 + covering_.size() / 8));
  std::optional<Split> best;
  const auto consider = [&](double cost, Value low, Value high, bool is_equality) {
    cost += cost_of_weight * static_cast<double>(feature.term.weight());
    if (!best || cost < best->cost) best = Split{cost, &feature, low, high, is_equality};
  };
  // The end of the rows with the value at `first`, and whether they are of one class.
  const auto group_at = [&](std::size_t first) {
    std::pair group(first + 1, true);
    for (; group.first < rows.size() && value(group.first) == value(first); ++group.first) {
      group.second = group.second && classes_[rows[group.first]] == classes_[rows[first]];
    }
    return group;
  };
  Side below(*this), above = all, inside(*this), outside = all;
  auto group = group_at(0);
  for (std::size_t first = 0; first < rows.size();) {
    const auto [end, is_pure] = group;
    const auto move = [&, end = end](Side& from, Side& to) {
      for (std::size_t i = first; i < end; ++i) {
        from.add(rows[i], -1);
        to.add(rows[i]);
      }
    };
    const auto differs = [&](std::size_t other) {
      return other >= rows.size() || classes_[rows[other]] != classes_[rows[first]];
    };
    const bool is_repeated = end - first > 1;
    if (is_repeated || (feature.term.op() == Op::Variable && differs(first - 1) && differs(end))) {
      move(outside, inside);
      // One value of few, as of a mode, is more likely named than bounded. One row's value is more likely an accident.
      const double bias = !is_repeated ? cost_of_accident : (end - first) * 8 >= rows.size() ? -0.01 : 0.01;
      consider(inside.cost() + outside.cost() + bias, value(first), value(first), true);
      move(inside, outside);
    }
    if (end == rows.size()) break;
    move(above, below);
    group = group_at(end);
    if (!is_pure || !group.second || differs(end))
      consider(below.cost() + above.cost(), value(first), value(end), false);
    first = end;
  }
  return best;
}

Term TreeBuilder::grow(const Rows& rows, std::size_t breadth) {
  Side all(*this);
  std::vector<char> is_here(classes_.size());
  for (const RowId row : rows) {
    all.add(row);
    is_here[row] = 1;
  }
  const double cost = all.cost();
  if (cost == 0 || cost <= least_gain_ || tests_left_ == 0 || !pool_.grammar().allows(Op::If)) return all.best_piece();
  --tests_left_;
  std::vector<Split> splits;
  for (const Feature& feature : features_) {
    if (const auto split = best_split(feature, is_here, all)) splits.push_back(*split);
  }
  std::ranges::stable_sort(splits, {}, &Split::cost);
  std::optional<Term> best;
  std::vector<Rows> tried;
  for (const Split& split : splits) {
    if (tried.size() == breadth || (least_gain_ > 0 && cost - split.cost < least_gain_)) break;
    Rows passing, failing;
    for (const RowId row : rows) {
      const Value value = split.feature->values[row];
      ((split.is_equality ? value == split.low : value <= split.low) ? passing : failing).push_back(row);
    }
    if (std::ranges::contains(tried, passing) || std::ranges::contains(tried, failing)) continue;
    const Term& feature = split.feature->term;
    const Term test = !split.is_equality                               ? threshold_test(feature, split.low, split.high)
                      : feature.op() == Op::Subtract && split.low == 0 ? Term::make(Op::Equal, feature.operands())
                                                                       : Term::make(Op::Equal, {feature, split.low});
    const std::size_t narrower = std::max<std::size_t>(breadth - 1, 1);
    const Term then = grow(passing, narrower), otherwise = grow(failing, narrower);
    const Term tree = Term::make(Op::If, {test, then, otherwise});
    if (!best || tree.weight() < best->weight()) best = tree;
    if (then.op() != Op::If && otherwise.op() != Op::If && !is_test(then.op()) && !is_test(otherwise.op())) break;
    tried.push_back(std::move(passing));
  }
  return best.value_or(all.best_piece());
}

}  // namespace proviso::program::synth
