#pragma once
#include <boost/unordered/unordered_flat_map.hpp>

#include "agreason/shape.hpp"
#include "solver/queries/queries.hpp"

/// Checks proofs by plain search, and invariants by one formula each. Nothing here learns, infers, determinises or
/// minimises.
namespace proviso::agreason {

/// A component as part of another's environment: its own ERROR only stops it.
[[nodiscard]] SharedLts as_constraint(const lts::Component& component);

class PremiseChecker {
 public:
  explicit PremiseChecker(Budget& budget) : budget_(budget) {}

  /// Whether the lemma may stand in for these parts: it refuses nothing that they can do, and enters ERROR no later
  /// than they can. For the root, whether they cannot reach ERROR.
  [[nodiscard]] bool holds(const lts::Lemma& lemma, const std::vector<SharedLts>& parts);

  [[nodiscard]] Budget& budget() { return budget_; }

 private:
  Budget& budget_;
  boost::unordered_flat_map<Shape, bool> known_;
};

/// Why the lemmas, were their premises true, would still not prove that the first one stays out of ERROR.
[[nodiscard]] std::optional<std::string> flaw_in_structure(const lts::Proof& proof, const lts::Network& network);

/// The first cluster that hides an action which the rest of the proof knows. The structure must be sound.
[[nodiscard]] std::optional<std::string> flaw_in_hiding(const lts::Proof& proof, const lts::Network& network);

/// The first flaw in the structure, in the hiding or in a premise. Without `queries`, data is not looked at.
[[nodiscard]] std::optional<std::string> flaw_in(const lts::Proof& proof, const lts::Network& network,
                                                 PremiseChecker& premises, solver::Queries* queries = nullptr);

}  // namespace proviso::agreason
