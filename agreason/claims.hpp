#pragma once
#include <map>
#include <set>

#include "agreason/board.hpp"
#include "lts/liveness/violation.hpp"
#include "lts/model.hpp"

namespace proviso::agreason {

/// A check of progress or of an assertion.
struct Claim {
  lts::Declaration declaration;
  /// The target without its own hiding. If the assertion has actions that no component knows, one more component
  /// lets them happen at any time. Claims share a network where they can.
  std::shared_ptr<const lts::Network> network;

  /// Null for progress.
  [[nodiscard]] const lts::Assertion* assertion() const { return std::get_if<lts::Assertion>(&declaration.claim); }
  [[nodiscard]] bool is_safety() const {
    return assertion() != nullptr && (*assertion()->formulas)[assertion()->formula].is_safety;
  }
};

/// By the index of their checks.
using Claims = std::map<std::size_t, Claim>;

/// Appends a check for each declaration of a kind in `only`, or of any kind if that is empty. Asking for progress where
/// none is declared checks that every action recurs. Throws InputError if one of those declarations is faulty.
[[nodiscard]] Claims add_claims(const lts::Model& model, const std::set<lts::CheckKind>& only,
                                std::vector<lts::Check>& checks);

/// The lasso must have been replayed on the claim's network.
void refute(Board& board, std::size_t check, std::string engine, const Claim& claim, lts::Lasso lasso);

/// What the verdicts on the claims take on trust.
[[nodiscard]] std::vector<std::string> assumptions_of(const Claims& claims, const lts::Network& target,
                                                      const Board& board, lts::Choice choice);

/// The network as its claims see it: before its own hiding, and with a last component that always offers `free`.
[[nodiscard]] std::shared_ptr<const lts::Network> with_free_actions(lts::Network network, const Alphabet& free);

}  // namespace proviso::agreason
