#include "agreason/cut.hpp"

#include <algorithm>
#include <stdexcept>

#include "agreason/words.hpp"

namespace proviso::agreason {
namespace {

/// The accepting part of a prefix-closed automaton.
Lts accepting_part(const lstar::Dfa& dfa, const Alphabet& alphabet) {
  return lts::reachable_lts(dfa.state_count(), 0, lts::no_state, alphabet, [&](lts::StateId state, const auto& emit) {
    for (lstar::Letter letter = 0; letter < dfa.letters; ++letter) {
      if (dfa.accepting[dfa.next(state, letter)]) emit(alphabet[letter], dfa.next(state, letter));
    }
  });
}

lstar::Word letters_of(const Word& word, const Alphabet& alphabet) {
  const lts::AlphabetIndex position(alphabet);
  lstar::Word letters;
  for (const ActionId action : word) {
    if (position[action] != 0) letters.push_back(position[action] - 1);
  }
  return letters;
}

Word actions_of(const lstar::Word& letters, const Alphabet& alphabet) {
  Word word(letters.size());
  std::ranges::transform(letters, word.begin(), [&](lstar::Letter letter) { return alphabet[letter]; });
  return word;
}

class CutLearner {
 public:
  CutLearner(const Cut& cut, Session& session)
      : cut_(cut),
        session_(session),
        statistics_(session.statistics),
        teacher_(cut.first(session.techniques.inference, session.budget)),
        alphabet_(session.techniques.alphabet_refinement && !cut.weakest ? cut.first_alphabet : cut.interface),
        lesson_{cut.first, {}} {}

  CutResult run() {
    while (!learn_over_alphabet()) ++statistics_.alphabet_refinements;
    if (session_.on_lesson) session_.on_lesson(std::move(lesson_));
    return std::move(result_);
  }

 private:
  using Outcome = Round::Outcome;

  /// Returns false if the alphabet has had to grow.
  bool learn_over_alphabet() {
    Lesson::Stage& stage = lesson_.stages.emplace_back(Lesson::Stage{alphabet_, {}, {}, {}});
    for (const Word& suffix : suffixes_) stage.first_suffixes.push_back(letters_of(suffix, alphabet_));
    teacher_->set_alphabet(stage.alphabet);
    lstar::QueryFilter filter(membership(*teacher_, stage.alphabet), session_.techniques.inference);
    lstar::Learner learner(alphabet_.size(), filter, stage.first_suffixes);
    for (std::uint64_t asked = 0, forwarded = 0;;) {
      ++statistics_.conjectures;
      std::optional<Lts> conjecture;
      if (learner.conjecture().accepting.front()) conjecture = accepting_part(learner.conjecture(), alphabet_);
      Word counterexample;
      const Outcome outcome = judge(conjecture, filter, counterexample);
      if (session_.on_round) {
        session_.on_round(
            {session_.depth, stage.alphabet, learner, conjecture ? &*conjecture : nullptr, outcome, counterexample});
      }
      const bool goes_on = outcome == Outcome::FirstPremiseFails || outcome == Outcome::TooStrong;
      if (goes_on && !learner.refine(stage.counterexamples.emplace_back(letters_of(counterexample, alphabet_)))) {
        throw std::logic_error("a counterexample does not refute its conjecture");
      }
      const std::uint64_t newly_asked = filter.asked() - std::exchange(asked, filter.asked());
      const std::uint64_t newly_forwarded = filter.forwarded() - std::exchange(forwarded, filter.forwarded());
      statistics_.membership_queries += newly_asked;
      statistics_.path_queries += newly_forwarded;
      statistics_.teacher_steps += teacher_->steps() - std::exchange(counted_steps_, teacher_->steps());
      session_.budget.charge(2 * newly_asked + 32 * newly_forwarded);
      if (goes_on) continue;

      stage.learned = learner.conjecture();
      suffixes_.clear();
      for (const lstar::Word& suffix : learner.suffixes()) {
        if (session_.techniques.reuse) suffixes_.push_back(actions_of(suffix, stage.alphabet));
      }
      return outcome != Outcome::AlphabetGrows;
    }
  }

  Outcome judge(const std::optional<Lts>& conjecture, lstar::QueryFilter& filter, Word& counterexample) {
    if (!conjecture) return explain({});
    ++statistics_.reachability_queries;
    if (auto word = teacher_->reach_error(*conjecture)) {
      counterexample = lts::project(*word, alphabet_);
      return Outcome::FirstPremiseFails;
    }
    const SharedLts property = lts::share(lts::complete_with_error(*conjecture));
    if (cut_.weakest) {
      if (auto word = word_to_error({cut_.weakest.get(), property.get()}, session_.budget)) {
        counterexample = std::move(*word);
        return Outcome::TooStrong;
      }
    }
    const std::optional<Word> word = refute(property);
    if (!word) {
      result_.assumption = property;
      return Outcome::Proved;
    }
    counterexample = lts::project(*word, cut_.interface);
    return filter.accepts(lstar::QueryFilter::empty_word, letters_of(*word, alphabet_)) ? Outcome::TooStrong
                                                                                        : explain(*word);
  }

  /// What M2 was seen to do before often refutes a later conjecture too.
  std::optional<Word> refute(const SharedLts& property) {
    for (const Word& word : seen_) {
      session_.budget.charge(word.size());
      lts::StateId state = 0;
      for (auto action = word.begin(); action != word.end(); ++action) {
        if (const auto edges = property->edges(state, *action); !edges.empty()) state = edges.front().target;
        if (state == lts::error_state) return Word(word.begin(), action + 1);
      }
    }
    ++statistics_.reachability_queries;
    std::optional<Word> word = cut_.second(property);
    if (word && session_.techniques.reuse) seen_.push_back(*word);
    return word;
  }

  std::optional<Word> failure_under(const Word& word, const Alphabet& alphabet) {
    ++statistics_.reachability_queries;
    return teacher_->reach_error(word_lts(lts::project(word, alphabet), alphabet));
  }

  /// M2 can do a word that is unsafe over the present alphabet. Either it is unsafe over the whole interface, or M1's
  /// failure takes an action that M2 would not have allowed.
  Outcome explain(const Word& second_word) {
    if (auto first_word = failure_under(second_word, cut_.interface)) {
      result_ = {nullptr, std::move(*first_word), second_word};
      return Outcome::Violation;
    }
    const Word failure = lts::project(failure_under(second_word, alphabet_).value(), cut_.interface);
    const Word allowed = lts::project(second_word, cut_.interface);
    // The last difference is the best guess at the cause. Each guess starts the learning anew, so they get bolder.
    constexpr std::size_t careful_guesses = 3, bold_guesses = 6;
    const auto [mine, theirs] = std::mismatch(failure.rbegin(), failure.rend(), allowed.rbegin(), allowed.rend());
    std::vector<ActionId> blamed;
    if (mine != failure.rend()) blamed.push_back(*mine);
    if (theirs != allowed.rend()) blamed.push_back(*theirs);
    Alphabet grown = lts::unite(alphabet_, lts::make_alphabet(blamed));
    if (grown == alphabet_ || lesson_.stages.size() > careful_guesses) {
      grown = lts::unite(grown, lts::unite(lts::make_alphabet(failure), lts::make_alphabet(allowed)));
    }
    alphabet_ = lesson_.stages.size() > bold_guesses ? cut_.interface : grown;
    return Outcome::AlphabetGrows;
  }

  const Cut& cut_;
  Session& session_;
  lts::Statistics& statistics_;
  std::unique_ptr<Teacher> teacher_;
  std::uint64_t counted_steps_ = 0;
  Alphabet alphabet_;
  std::vector<Word> suffixes_, seen_;
  Lesson lesson_;
  CutResult result_;
};

}  // namespace

lstar::Teacher membership(Teacher& teacher, const Alphabet& alphabet) {
  return [&](const lstar::Word& letters) { return teacher.path(actions_of(letters, alphabet)); };
}

CutResult learn_assumption(const Cut& cut, Session& session) { return CutLearner(cut, session).run(); }

}  // namespace proviso::agreason
