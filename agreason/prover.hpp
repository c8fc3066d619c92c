#pragma once
#include "agreason/cut.hpp"
#include "agreason/reducer.hpp"
#include "agreason/sync_graph.hpp"

namespace proviso::agreason {

/// A proof that a goal stays out of ERROR, or a word that takes it there, or neither for want of effort.
struct Finding {
  std::optional<LemmaId> proof;
  std::optional<Word> violation;
  [[nodiscard]] bool is_open() const { return !proof && !violation; }
};

/// The recursive assume-guarantee rule. It picks the components that matter, shrinks them, and learns an assumption
/// across a cut, which becomes the goal for the other side.
///
/// `effort` bounds each step that might blow up. Callers try again with more, and find earlier reductions ready.
class Prover {
 public:
  static constexpr Work first_effort = 1 << 20;

  Prover(Lemmas& lemmas, Session& session) : lemmas_(lemmas), session_(session), reducer_(session) {}

  /// A violation holds every visible action of the goal and of the environment's members.
  [[nodiscard]] Finding prove(LemmaId goal, const SyncGraph& environment, Work effort);

  /// Learns across the given cut, however long that takes. The goal is the first of `first`.
  [[nodiscard]] Finding prove_across(const std::vector<LemmaId>& first, const std::vector<LemmaId>& second);

  /// The second premise, however long it takes.
  [[nodiscard]] Finding guarantee(LemmaId assumption, const std::vector<LemmaId>& second);

  [[nodiscard]] Finding search(const std::vector<LemmaId>& goal_first);

 private:
  using Premise = std::function<Finding(LemmaId assumption)>;

  [[nodiscard]] Finding decide(std::vector<LemmaId> goal_first, Work effort);
  [[nodiscard]] bool may_search(Work effort) const;
  [[nodiscard]] Finding cut_off_the_narrowest(const std::vector<LemmaId>& goal_first, const Alphabet& watched);
  [[nodiscard]] Finding cut_by_the_goal(const std::vector<LemmaId>& goal_first, const Alphabet& watched, Work effort);
  [[nodiscard]] Finding learn(const std::vector<LemmaId>& first, const std::vector<LemmaId>& second,
                              const Alphabet& watched, SharedLts weakest, const Premise& premise);
  [[nodiscard]] Finding within(Work allowance, const std::function<Finding()>& job);
  [[nodiscard]] Work size_of(const std::vector<LemmaId>& ids) const;

  Lemmas& lemmas_;
  Session& session_;
  Reducer reducer_;
};

}  // namespace proviso::agreason
