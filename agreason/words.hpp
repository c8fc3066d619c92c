#pragma once
#include <map>

#include "agreason/session.hpp"
#include "lts/parts.hpp"

namespace proviso::agreason {

/// The LTS that allows the prefixes of `word`, and nothing else of `alphabet`.
[[nodiscard]] Lts word_lts(const Word& word, const Alphabet& alphabet);

/// A shortest word on which one of the parts enters ERROR.
[[nodiscard]] std::optional<Word> word_to_error(std::vector<const Lts*> parts, Budget& budget);

enum class Aim {
  /// Do the whole word. The parts have no ERROR.
  Finish,
  /// Reach ERROR on some prefix of the word.
  Fail,
};

/// A shortest run of the parts whose actions in `alphabet` follow `word`. Its components are numbered as the parts.
[[nodiscard]] std::optional<lts::Trace> follow(std::vector<const Lts*> parts, const Alphabet& alphabet,
                                               const Word& word, Aim aim, Budget& budget);
[[nodiscard]] Word visible_word(const lts::Trace& trace);

/// What one party to a run does, tau steps included, and the actions that it knows.
struct Strand {
  std::vector<ActionId> steps;
  Alphabet alphabet;
};

/// One step of several strands together.
struct Meeting {
  ActionId action;
  std::vector<std::uint32_t> strands;
};

/// Merges strands that agree on the order of their shared actions. The result ends with the last step of the first
/// strand, and holds only the steps that this one depends on.
[[nodiscard]] std::vector<Meeting> weave(const std::vector<Strand>& strands);
[[nodiscard]] Word woven_word(const std::vector<Strand>& strands);

/// The trace of a network behind a word that takes `check` to ERROR, with silent steps filled in and detours cut.
/// `parts` holds the LTS of each component that is present, with stopping_at_error() applied to all but the check.
/// `given` holds the own run of each guarded component.
[[nodiscard]] lts::Trace realise(const lts::Network& network, const std::vector<SharedLts>& parts, ComponentId check,
                                 const Word& word, Budget& budget, const std::map<ComponentId, lts::Trace>& given = {});

}  // namespace proviso::agreason
