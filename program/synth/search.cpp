#include "program/synth/search.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "program/synth/enumerator.hpp"
#include "program/synth/fits.hpp"
#include "program/synth/tree.hpp"

namespace proviso::program::synth {
namespace {

/// What each effort allows.
struct Allowance {
  /// Terms to enumerate for a main region, and for a slice of one.
  std::size_t terms, slice_terms;
  /// Rows around which planes are grown.
  std::size_t seeds;
  /// An input with at most this many values may be a mode.
  std::size_t modes;
  /// How often the rows without a good piece are searched again.
  unsigned passes;
  std::size_t breadth;
};
constexpr std::array<Allowance, highest_effort + 1> allowances{
    {{5'000, 300, 6, 8, 2, 1}, {40'000, 2'000, 16, 16, 3, 2}, {800'000, 20'000, 48, 32, 4, 3}}};

constexpr std::size_t least_region = 4;

class Search {
 public:
  Search(Pool& pool, unsigned effort)
      : pool_(pool),
        sample_(pool.sample()),
        effort_(effort),
        allowance_(allowances[effort]),
        features_(sample_, effort),
        all_(~RowSet(sample_.size())) {}

  Found run(std::span<const Term> hints) {
    offer_plain_pieces();
    for (const Term& hint : hints) pool_.offer(hint);
    explore(all_, allowance_.terms);
    // Nothing with a test is lighter than this.
    if (pool_.lightest_over(all_) > 7 * Term::node_weight) find_pieces();
    join_pieces();
    if (effort_ > 0 && best_.function.op() == Op::If) {
      Quota quota{8 * effort_};
      explore_branches(best_.function, all_, quota);
      join_pieces();
    }
    if (pool_.grammar().allows(Op::Table) && (errors_ > 0 || best_.function.size() > 8)) {
      if (const auto table = fit_table(sample_, features_); table && pool_.admits(*table)) consider(*table, {});
    }
    return best_;
  }

 private:
  /// Constants, and inputs with the commonest offsets.
  void offer_plain_pieces() {
    const std::vector<Tally> outputs = tally(sample_.output);
    for (const Tally& output : std::span(outputs).first(std::min<std::size_t>(outputs.size(), 256)))
      pool_.offer(output.value);
    for (const Term& x : features_.variables) {
      pool_.offer(x);
      for (const Term& signed_x : {x, 0 - x}) {
        for (const Tally& offset : tally(residuals(signed_x, sample_))) {
          if (offset.count < std::max<std::size_t>(3, sample_.size() / 32)) break;
          pool_.offer(signed_x + offset.value);
        }
      }
    }
    for (const Term& combination : features_.combinations) pool_.offer(combination);
  }

  /// Without the rows whose output is so common that a constant explains it, as where a function saturates.
  [[nodiscard]] RowSet sloping(RowSet rows) const {
    const Column outputs = pick(sample_.output, members(rows));
    if (outputs.empty()) return rows;
    const auto [lowest, highest] = std::ranges::minmax(outputs);
    const std::vector<Tally> tallies = tally(outputs);
    for (const auto& [value, count] : tallies) {
      const bool is_limit = value == lowest || value == highest || value == 0;
      if (!is_limit && (count < 2 || count < 4 * tallies[tallies.size() / 2].count)) continue;
      rows -= set_where(rows.size(), [&, value = value](RowId row) { return sample_.output[row] == value; });
    }
    return rows;
  }

  void explore(const RowSet& rows, std::size_t terms) {
    if (rows.count() < least_region || std::ranges::contains(explored_, rows)) return;
    explored_.push_back(rows);
    Region region(pool_, rows);
    if (!region.wants(4 * Term::node_weight)) return;
    const Features features(region.examples(), effort_);
    const std::vector<Term>& variables = features.variables;
    for (const Term& x : variables) fit_scaled(region, 0, x);
    if (!region.wants(6 * Term::node_weight) || variables.empty()) return;
    fit_exclusive_bits(region);
    fit_weighted_bits(region);
    if (!region.is_covered()) fit_inclusive_bits(region);
    if (variables.size() > 1) fit_affine(region, variables, allowance_.seeds);
    for (const Term& x : variables) {
      fit_modular(region, x, true);
      fit_scaled(region, x, x);
    }
    for (const Term& combination : features.combinations) {
      const bool is_square = combination.op() == Op::Multiply && combination[0] == combination[1];
      if (!is_square || variables.size() == 1 || effort_ > 0) fit_scaled(region, 0, combination);
      if (combination.op() == Op::Add) fit_modular(region, combination, true);
      if (combination.op() == Op::Subtract) fit_blends(region, combination, variables);
    }
    fit_ratio(region, features);
    fit_enumerated(region, features, terms);
    if (region.is_covered() || variables.size() > 4) return;
    fit_affine(region, with_products(variables), allowance_.seeds / 4);
    std::vector<Term> magnitudes;
    std::ranges::copy_if(features.combinations, std::back_inserter(magnitudes),
                         [](const Term& term) { return term.op() == Op::Abs && term[0].op() == Op::Variable; });
    if (magnitudes.size() > 1) fit_affine(region, magnitudes, allowance_.seeds);
  }

  /// a + (b - a) * k, as filters and interpolations have it, where k is a constant or an input.
  static void fit_blends(Region& region, const Term& difference, const std::vector<Term>& variables) {
    for (const Term& base : difference.operands()) {
      const Term step = base == difference[0] ? difference[1] - base : difference;
      fit_scaled(region, base, step);
      for (const Term& share : variables) {
        if (variables.size() == 3 && share != difference[0] && share != difference[1])
          fit_scaled(region, base, step * share);
      }
    }
  }

  static std::vector<Term> with_products(const std::vector<Term>& variables) {
    std::vector<Term> basis = variables;
    for (std::size_t i = 0; i < variables.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j) basis.push_back(variables[j] * variables[i]);
    }
    return basis;
  }

  void find_pieces() {
    explore(sloping(all_), allowance_.terms);
    if (!is_plainly_covered()) explore_slices();
    for (unsigned pass = 0; pass < allowance_.passes; ++pass) {
      RowSet open = all_;
      for (const Piece& piece : pool_.cover(Pool::Greed::RowsPerWeight, 3, TreeBuilder::max_pieces)) {
        if (is_supported(piece)) open -= piece.covers;
      }
      explore(open, pass == 0 ? allowance_.terms : allowance_.slice_terms);
      explore(sloping(open), allowance_.slice_terms);
    }
  }

  /// Right on too many rows to be a coincidence.
  [[nodiscard]] bool is_supported(const Piece& piece) const {
    return piece.covers.count() >= std::max(piece.term.size() + 2, sample_.size() / 32);
  }

  [[nodiscard]] bool is_plainly_covered() const {
    return effort_ == 0 && pool_.lightest_over(sloping(all_)) <= 12 * Term::node_weight;
  }

  /// The rows with one value of a mode, one sign of an input, one order of two inputs, or one value of a bit.
  void explore_slices() {
    const auto explore_where = [&](const Term& test, bool both_sides) {
      const Column passes = test.on(sample_);
      const RowSet rows = set_where(passes.size(), [&](RowId row) { return passes[row] != 0; });
      explore(sloping(rows), allowance_.slice_terms);
      if (both_sides) explore(sloping(~rows), allowance_.slice_terms);
    };
    for (const Term& x : features_.variables) {
      const Column& column = sample_.inputs[x.value()];
      const std::vector<Tally> values = tally(column);
      if (values.size() <= allowance_.modes) {
        for (const Tally& mode : values) explore_where(Term::make(Op::Equal, {x, mode.value}), false);
      } else if (BitSpan(column).is_signed && (effort_ > 0 || features_.variables.size() < 3)) {
        explore_where(Term::make(Op::Less, {x, 0}), true);
      }
    }
    if (effort_ == 0) return;
    Quota quota{16 * effort_ * effort_};
    for (const Term& difference : features_.combinations) {
      if (difference.op() == Op::Subtract && quota.admits()) explore_where(Term::make(Op::Less, {difference, 0}), true);
    }
    for (const Term& flag : features_.flags) {
      const Column& column = sample_.inputs[flag[0].value()];
      const bool is_end = flag[1].is(1) || flag[1].value() > std::ranges::max(column) / 2;
      if ((is_end || effort_ > 1) && quota.admits()) explore_where(flag, true);
    }
  }

  /// Where a tree needs many tests, the rows that reach them may have one term that no other region showed.
  void explore_branches(const Term& tree, const RowSet& rows, Quota& quota) {
    if (tree.op() != Op::If || quota.left == 0) return;
    const Column passes = tree[0].on(sample_);
    const RowSet passing = set_where(passes.size(), [&](RowId row) { return passes[row] != 0; });
    const std::array sides{rows & passing, rows - passing};
    for (std::size_t side = 0; side < 2; ++side) {
      if (tree[side + 1].size() > 5 && quota.admits()) explore(sloping(sides[side]), allowance_.slice_terms);
    }
    for (std::size_t side = 0; side < 2; ++side) explore_branches(tree[side + 1], sides[side], quota);
  }

  [[nodiscard]] std::vector<Term> tree_features() const {
    std::vector<Term> terms = features_.variables;
    for (const Term& combination : features_.combinations) {
      if (combination.op() != Op::Multiply || (effort_ > 0 && combination[0] != combination[1]))
        terms.push_back(combination);
    }
    terms.append_range(features_.flags);
    terms.append_range(pool_.separators);
    for (const Term& field : features_.fields) {
      const bool is_short = field.op() == Op::And && field[1].value() < 256;
      const bool is_aligned = is_short && (field[0].op() == Op::Variable || field[0][1].value() % 4 == 0);
      if (effort_ > 0 && (is_aligned || (is_short && field[1].value() < 8 && effort_ > 1))) terms.push_back(field);
    }
    for (const Term& x : features_.variables) {
      if (effort_ == 0) break;
      for (const Value modulus : {3, 5, 10, 100, 400}) terms.push_back(x % modulus);
      terms.push_back(Term::make(Op::Popcount, {x}));
      for (const Term& difference : features_.combinations) {
        const bool is_distance = difference.op() == Op::Abs && difference[0].op() == Op::Subtract;
        if (features_.variables.size() > 4 ||
            (difference.op() != Op::Subtract && difference.op() != Op::Add && !is_distance))
          continue;
        const Term& pair = is_distance ? difference[0] : difference;
        if (pair[0] == x || pair[1] == x) continue;
        terms.push_back(difference - x);
      }
    }
    return terms;
  }

  void join_pieces() {
    std::optional<TreeBuilder> builder;
    std::vector<std::vector<Term>> tried;
    for (const Pool::Greed greed : {Pool::Greed::MostRows, Pool::Greed::RowsPerWeight, Pool::Greed::Constants}) {
      std::vector<Piece> pieces = pool_.cover(greed, 1, TreeBuilder::max_pieces);
      RowSet open = all_;
      for (const Piece& piece : pieces) open -= piece.covers;
      // If some rows stay wrong anyway, pieces for one or two rows only learn noise.
      if (open.any() && greed == Pool::Greed::Constants) continue;
      if (open.any()) pieces = pool_.cover(greed, 3, TreeBuilder::max_pieces);
      if (pieces.empty()) pieces = pool_.cover(greed, 1, 1);
      std::vector<Term> terms;
      std::size_t least_weight = 0;
      for (const Piece& piece : pieces) {
        terms.push_back(piece.term);
        least_weight += piece.term.weight() + (terms.size() > 1 ? Term::node_weight : 0);
      }
      const auto is_same = [&](const std::vector<Term>& earlier) {
        return std::ranges::is_permutation(earlier, terms);
      };
      if ((errors_ == 0 && least_weight >= best_.function.weight()) || std::ranges::any_of(tried, is_same)) continue;
      tried.push_back(terms);
      if (pieces.size() == 1) {
        consider(simplified(terms[0], sample_, pool_.grammar(), pool_.budget()), terms);
        continue;
      }
      if (!builder) builder.emplace(pool_, tree_features());
      consider(builder->build(pieces, pieces.size() > 8 ? 1 : allowance_.breadth), terms);
    }
  }

  void consider(const Term& function, std::vector<Term> pieces) {
    const std::size_t errors = error_count(function, sample_);
    if (std::pair(errors, function.weight()) >= std::pair(errors_, best_.function.weight())) return;
    best_ = {function, pieces.empty() ? best_.pieces : std::move(pieces)};
    errors_ = errors;
  }

  Pool& pool_;
  const Examples& sample_;
  unsigned effort_;
  Allowance allowance_;
  Features features_;
  RowSet all_;
  std::vector<RowSet> explored_;
  Found best_;
  std::size_t errors_ = std::numeric_limits<std::size_t>::max();
};

}  // namespace

std::size_t error_count(const Term& term, const Examples& examples) {
  const Column values = term.on(examples);
  std::size_t errors = 0;
  for (std::size_t row = 0; row < values.size(); ++row) errors += values[row] != examples.output[row] ? 1 : 0;
  return errors;
}

Found search(const Examples& sample, const Grammar& grammar, std::size_t max_size, unsigned effort,
             std::span<const Term> hints, lts::Budget& budget) {
  Pool pool(sample, grammar, max_size, budget);
  return Search(pool, effort).run(hints);
}

}  // namespace proviso::program::synth
