#include "lstar/learner.hpp"

#include <algorithm>
#include <stdexcept>

namespace proviso::lstar {
namespace {
constexpr std::uint32_t unplaced = 0xFFFFFFFF;
}  // namespace

Learner::Learner(std::uint32_t letters, QueryFilter& filter, std::span<const Word> suffixes)
    : filter_(filter), rows_{{QueryFilter::empty_word, {}, unplaced}}, conjecture_{letters, {}, {}} {
  std::ranges::copy_if(suffixes, std::back_inserter(suffixes_), [](const Word& suffix) { return !suffix.empty(); });
  close();
}

void Learner::fill(Row& row) {
  while (row.cells.size() < suffixes_.size()) {
    row.cells += filter_.accepts(row.prefix, suffixes_[row.cells.size()]) ? '1' : '0';
  }
}

void Learner::close() {
  const std::uint32_t letters = conjecture_.letters;
  boost::unordered_flat_map<std::string, std::uint32_t> state_with;
  for (std::uint32_t state = 0; state < states_.size(); ++state) {
    fill(rows_[states_[state].row]);
    state_with.emplace(row(state).cells, state);
  }
  for (std::size_t index = 0; index < rows_.size(); ++index) {
    Row& current = rows_[index];
    fill(current);
    // Only the last column is new, so a row that agrees with its state there still belongs to it.
    if (current.state != unplaced && current.cells.back() == row(current.state).cells.back()) continue;
    const auto [entry, is_new] = state_with.try_emplace(current.cells, states_.size());
    current.state = entry->second;
    if (!is_new) continue;
    Word access;
    if (index != 0) {
      access = states_[(index - 1) / letters].access;
      access.push_back((index - 1) % letters);
    }
    states_.push_back({std::move(access), index});
    conjecture_.accepting.push_back(current.cells.front() == '1');
    const QueryFilter::Prefix prefix = current.prefix;
    for (Letter letter = 0; letter < letters; ++letter) rows_.push_back({filter_.extend(prefix, letter), {}, unplaced});
  }
  conjecture_.targets.resize(rows_.size() - 1);
  std::transform(rows_.begin() + 1, rows_.end(), conjecture_.targets.begin(),
                 [](const Row& each) { return each.state; });
}

Word Learner::distinguishing_suffix(const Word& counterexample, bool truth) {
  // Replacing the first i letters by the access word of their state keeps the answer at i = 0, and changes it at the
  // end. Where it flips, the rest of the word tells apart two words that the conjecture takes for one state.
  const std::span<const Letter> word(counterexample);
  std::size_t keeps = 0;
  std::size_t changes = word.size();
  while (keeps + 1 < changes) {
    const std::size_t middle = (keeps + changes) / 2;
    const bool answer = filter_.accepts(row(conjecture_.run(word.first(middle))).prefix, word.subspan(middle));
    (answer == truth ? keeps : changes) = middle;
  }
  return {word.begin() + changes, word.end()};
}

bool Learner::refine(const Word& counterexample) {
  const bool truth = filter_.accepts(QueryFilter::empty_word, counterexample);
  const std::size_t before = states_.size();
  while (conjecture_.accepts(counterexample) != truth) {
    const std::size_t known = states_.size();
    suffixes_.push_back(distinguishing_suffix(counterexample, truth));
    close();
    if (states_.size() == known) throw std::logic_error("the teacher's answers contradict each other");
  }
  return states_.size() != before;
}

}  // namespace proviso::lstar
