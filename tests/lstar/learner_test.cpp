#include "lstar/learner.hpp"

#include <deque>
#include <random>
#include <set>

#include <gtest/gtest.h>

namespace proviso::lstar {
namespace {

/// In a prefix-closed one, the last state is the only one that rejects, and is never left.
Dfa random_dfa(std::mt19937& random, bool prefix_closed) {
  const std::uint32_t states = 2 + random() % 12;
  Dfa dfa{static_cast<std::uint32_t>(1 + random() % 4), {}, {}};
  for (std::uint32_t state = 0; state < states; ++state) {
    const bool is_sink = prefix_closed && state + 1 == states;
    dfa.accepting.push_back(prefix_closed ? !is_sink : random() % 2 == 0);
    for (Letter letter = 0; letter < dfa.letters; ++letter) dfa.targets.push_back(is_sink ? state : random() % states);
  }
  return dfa;
}

std::optional<Word> difference(const Dfa& a, const Dfa& b, std::uint32_t a_start = 0, std::uint32_t b_start = 0) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> seen{{a_start, b_start}};
  for (std::deque open{std::tuple(a_start, b_start, Word())}; !open.empty(); open.pop_front()) {
    const auto [x, y, word] = open.front();
    if (a.accepting[x] != b.accepting[y]) return word;
    for (Letter letter = 0; letter < a.letters; ++letter) {
      if (!seen.emplace(a.next(x, letter), b.next(y, letter)).second) continue;
      std::get<Word>(open.emplace_back(a.next(x, letter), b.next(y, letter), word)).push_back(letter);
    }
  }
  return std::nullopt;
}

struct Learned {
  Dfa dfa;
  std::uint64_t asked, forwarded;
};

Learned learn(const Dfa& target, Inference inference) {
  std::set<Word> seen;
  const auto teacher = [&](const Word& word) {
    EXPECT_TRUE(seen.insert(word).second) << "a word was asked twice";
    for (std::size_t length = 0; inference == Inference::Full && length <= word.size(); ++length) {
      if (!target.accepts(std::span(word).first(length))) return Reply{false, length};
    }
    return Reply{target.accepts(word), std::nullopt};
  };
  QueryFilter filter(teacher, inference);
  Learner learner(target.letters, filter);
  while (const auto counterexample = difference(learner.conjecture(), target)) {
    if (learner.refine(*counterexample)) continue;
    ADD_FAILURE() << "no progress";
    break;
  }
  EXPECT_EQ(filter.forwarded(), seen.size());
  return {learner.conjecture(), filter.asked(), filter.forwarded()};
}

TEST(Learner, LearnsTheMinimalAutomatonOfAnyLanguage) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const Dfa dfa = learn(random_dfa(random, false), Inference::None).dfa;
    for (std::uint32_t a = 0; a < dfa.state_count(); ++a) {
      for (std::uint32_t b = 0; b < a; ++b) ASSERT_TRUE(difference(dfa, dfa, a, b)) << round;
    }
  }
}

TEST(QueryFilter, EveryModeLearnsTheSameForNoMoreQueries) {
  std::mt19937 random(2);
  for (int round = 0; round < 500; ++round) {
    SCOPED_TRACE(round);
    const Dfa target = random_dfa(random, true);
    const Learned none = learn(target, Inference::None), prefix = learn(target, Inference::Prefix),
                  full = learn(target, Inference::Full);
    EXPECT_TRUE(none.dfa == prefix.dfa && none.dfa == full.dfa);
    EXPECT_EQ(none.asked, full.asked);
    EXPECT_LE(prefix.forwarded, none.forwarded);
    EXPECT_LE(full.forwarded, prefix.forwarded);
  }
}

TEST(QueryFilter, InfersOnlyWhatItsModeAllows) {
  // Letter 1 is an error, and after letter 2 nothing can go wrong.
  const auto teacher = [](const Word& word) {
    for (std::size_t i = 0; i < word.size(); ++i) {
      if (word[i] != 0) return Reply{word[i] == 2, i + 1};
    }
    return Reply{true, std::nullopt};
  };
  const std::vector<Word> words{{0, 0}, {0}, {0, 1, 0}, {0, 1, 0, 0}, {0, 1}, {2}, {2, 1}, {0, 0}};
  for (const auto& [inference, forwarded] :
       {std::pair(Inference::None, 7U), {Inference::Prefix, 6U}, {Inference::Full, 3U}}) {
    QueryFilter filter(teacher, inference);
    for (const Word& word : words) EXPECT_EQ(filter.accepts(QueryFilter::empty_word, word), teacher(word).accepted);
    EXPECT_EQ(filter.forwarded(), forwarded);
  }
}

}  // namespace
}  // namespace proviso::lstar
