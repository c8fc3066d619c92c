#pragma once
#include "agreason/session.hpp"
#include "agreason/words.hpp"

namespace proviso::agreason {

using LemmaId = std::uint32_t;
using lts::Lemma;

/// The lemmas made so far, whether or not a proof will use them.
class Lemmas {
 public:
  LemmaId add(Lemma lemma);
  void set_invariants(LemmaId id, std::vector<lts::Invariant> invariants) {
    all_[id].invariants = std::move(invariants);
  }
  [[nodiscard]] const Lemma& operator[](LemmaId id) const { return all_[id]; }
  [[nodiscard]] const Lts& lts(LemmaId id) const { return *all_[id].lts; }
  [[nodiscard]] std::vector<SharedLts> ltss(std::span<const LemmaId> ids) const;

  [[nodiscard]] LemmaId size() const { return all_.size(); }
  void forget_from(LemmaId first) { all_.resize(first); }

  /// What `root` rests on, the goal's side first.
  [[nodiscard]] lts::Proof proof_of(LemmaId root) const;

  /// Takes a word on which the first of `lemmas` fails and the others go along, and fills in what was hidden by the
  /// clusters from `first_cluster` on.
  [[nodiscard]] Word unfold(std::span<const LemmaId> lemmas, const Word& word, LemmaId first_cluster,
                            Budget& budget) const;

 private:
  std::vector<Lemma> all_;
};

}  // namespace proviso::agreason
