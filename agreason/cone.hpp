#pragma once
#include <boost/unordered/unordered_flat_set.hpp>

#include "agreason/sync_graph.hpp"

namespace proviso::agreason {

/// A goal and the part of its environment that has been taken in. Leaving a component out only adds behaviour, so
/// what is proved for the cone holds for the whole. It grows by the components that refuse a counterexample.
class Cone {
 public:
  Cone(LemmaId goal, const SyncGraph& environment, const Lemmas& lemmas, Budget& budget)
      : environment_(environment), lemmas_(lemmas), budget_(budget), members_{goal} {}

  /// The goal first.
  [[nodiscard]] const std::vector<LemmaId>& members() const { return members_; }

  /// Takes in all that is connected to the goal.
  void take_all();

  /// Makes a violation of the cone one of the whole, or else takes in components that refuse it. If finding it
  /// `was_dear`, or there have been many, the cone at least doubles, so that a long chain takes few rounds.
  [[nodiscard]] std::optional<Word> extend_or_grow(const Word& violation, bool was_dear = false);

  /// Doubles the cone, with no counterexample to go by. Returns false if there is nothing left to take.
  [[nodiscard]] bool grow_blindly();

 private:
  void take(LemmaId member);
  void take_around(std::vector<LemmaId> start, std::size_t wanted);

  const SyncGraph& environment_;
  const Lemmas& lemmas_;
  Budget& budget_;
  std::vector<LemmaId> members_;
  boost::unordered_flat_set<LemmaId> taken_;
  std::size_t rounds_ = 0;
};

}  // namespace proviso::agreason
