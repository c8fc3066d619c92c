#pragma once
#include <map>

#include "agreason/prover.hpp"

namespace proviso::agreason {

/// What the user tells the compositional engine. All of it is optional.
struct Guidance {
  /// The components that join the checked one in M1.
  std::optional<std::vector<ComponentId>> split;
  /// Checked against both premises, in place of learning one.
  SharedLts assumption;
  /// Proofs of an earlier version of the model, by checked component. Nothing in them is taken on trust.
  std::map<ComponentId, lts::Proof> old_proofs;
};

/// The answer to one safety check. With neither a proof nor a trace it is open, for good if there is a reason.
struct SafetyAnswer {
  std::optional<lts::Proof> proof;
  std::optional<lts::Trace> trace;
  std::string reason;
};

/// M1, led by the goal, and M2.
struct Sides {
  std::vector<LemmaId> first, second;
};

/// Checks both premises for an assumption of the user's, which becomes the next lemma. If the finding is open, `reason`
/// says which premise fails.
[[nodiscard]] Finding check_assumption(const Lts& assumption, const Sides& sides, const TeacherFactory& make_teacher,
                                       const lts::Actions& actions, Lemmas& lemmas, Prover& prover, Session& session,
                                       std::string& reason);

/// Answers the safety checks of a network, its priority left aside, and shares work between them.
class CompositionalChecker {
 public:
  CompositionalChecker(const lts::Network& network, const Guidance& guidance, Session& session);

  [[nodiscard]] SafetyAnswer check(ComponentId component, Work effort);

 private:
  [[nodiscard]] Finding find(ComponentId component, LemmaId goal, Work effort, std::string& reason);
  [[nodiscard]] Sides sides(ComponentId component, LemmaId goal, const std::vector<ComponentId>& split) const;
  [[nodiscard]] Finding try_assumption(ComponentId component, LemmaId goal, std::string& reason);
  [[nodiscard]] Finding check_premises(const Sides& sides, std::string& reason);
  [[nodiscard]] Finding mend(ComponentId component, const lts::Proof& old, Work effort);

  const lts::Network& network_;
  const Guidance& guidance_;
  Session& session_;
  /// Each component as it constrains the others; null for a property. Lemma i is component i.
  std::vector<SharedLts> constraints_;
  Lemmas lemmas_;
  SyncGraph environment_;
  Prover prover_;
};

/// The components that a list of names stands for. A name is that of a component, or of its process, its label or a
/// composite that it is part of. Throws InputError.
[[nodiscard]] std::vector<ComponentId> components_named(const lts::Network& network, const std::string& list);

/// The components that a lemma rests on.
[[nodiscard]] std::vector<ComponentId> components_under(const lts::Proof& proof, std::uint32_t lemma);

}  // namespace proviso::agreason
