#include "program/synth/pool.hpp"

#include <algorithm>
#include <queue>
#include <utility>

namespace proviso::program::synth {

const RowSet* Pool::offer(const Term& term) {
  if (!admits(term)) return nullptr;
  budget_.charge(1 + sample_.size() * term.size() / 16);
  const Column values = term.on(sample_);
  std::vector<std::uint64_t> words((values.size() + 63) / 64);
  for (std::size_t row = 0; row < values.size(); ++row) {
    words[row / 64] |= std::uint64_t{values[row] == sample_.output[row]} << (row % 64);
  }
  RowSet covers(words.begin(), words.end());
  covers.resize(values.size());
  if (covers.none()) return nullptr;
  const auto [place, is_new] = places_.emplace(covers, pieces_.size());
  if (is_new) pieces_.push_back({term, std::move(covers)});
  Piece& piece = pieces_[place->second];
  if (term.weight() < piece.term.weight()) piece.term = term;
  return &piece.covers;
}

std::size_t Pool::lightest_over(const RowSet& rows) const {
  std::size_t lightest = std::numeric_limits<std::size_t>::max();
  for (const Piece& piece : pieces_) {
    if (piece.term.weight() < lightest && rows.is_subset_of(piece.covers)) lightest = piece.term.weight();
  }
  return lightest;
}

std::vector<Piece> Pool::cover(Greed greed, std::size_t least_rows, std::size_t most) const {
  constexpr double test_weight = 5 * Term::node_weight;  // What it takes to tell one more piece from the others.
  RowSet open(sample_.size());
  open.set();
  const auto merit = [&](const Piece& piece) {
    const auto rows = static_cast<double>((piece.covers & open).count());
    const auto weight = static_cast<double>(piece.term.weight());
    if (rows < static_cast<double>(least_rows)) return 0.0;
    return greed == Greed::MostRows ? rows * (1 + 1 / weight) : rows / (weight + test_weight);
  };
  // Merits only fall, so one that is still the highest after an update needs no look at the others.
  std::priority_queue<std::pair<double, std::ptrdiff_t>> queue;
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    if (greed != Greed::Constants || pieces_[i].term.is_constant()) queue.emplace(merit(pieces_[i]), -i);
  }
  std::vector<Piece> chosen;
  while (!queue.empty() && open.any() && chosen.size() < most) {
    const auto [earlier, place] = queue.top();
    queue.pop();
    const Piece& piece = pieces_[-place];
    const double now = merit(piece);
    if (now == 0) continue;
    if (now < earlier) {
      queue.emplace(now, place);
      continue;
    }
    chosen.push_back(piece);
    open -= piece.covers;
  }
  for (std::size_t i = chosen.size(); i-- > 0;) {
    RowSet own = chosen[i].covers;
    for (std::size_t other = 0; other < chosen.size(); ++other) {
      if (other != i) own -= chosen[other].covers;
    }
    if (own.none()) chosen.erase(chosen.begin() + i);
  }
  return chosen;
}

Region::Region(Pool& pool, const RowSet& rows)
    : pool_(pool), rows_(rows), examples_(pool.sample().pick(members(rows))), lightest_(pool.lightest_over(rows)) {}

void Region::offer(const Term& term) {
  const RowSet* covers = pool_.offer(term);
  if (covers != nullptr && rows_.is_subset_of(*covers)) lightest_ = std::min(lightest_, term.weight());
}

Rows members(const RowSet& rows) {
  return rows_where(rows.size(), [&](RowId row) { return rows[row]; });
}

}  // namespace proviso::program::synth
