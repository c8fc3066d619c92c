#pragma once
#include <set>

#include "agreason/compositional.hpp"
#include "agreason/proof_file.hpp"
#include "lts/liveness/declaration.hpp"
#include "lts/model.hpp"
#include "solver/queries/queries.hpp"

namespace proviso::agreason {

enum class EngineChoice {
  /// The compositional engine and the explicit search take turns, and the first answer stands.
  Auto,
  Compositional,
  Explicit,
  /// Safety through the solver, also where no component is guarded. A network that has one always goes there.
  Symbolic,
};

struct VerifyOptions {
  EngineChoice engine = EngineChoice::Auto;
  /// Empty for safety, deadlock and all that the model declares.
  std::set<lts::CheckKind> only;
  Techniques techniques;
  Guidance guidance;
  /// By default, a solver with the built-in policy.
  solver::Queries* queries = nullptr;
  /// Called once for each check, as soon as it is settled.
  std::function<void(const lts::Check&)> on_settled;
  std::function<void(const Round&)> on_round;
  std::function<void(Lesson)> on_lesson;
  /// For assertions. Progress always takes choice to be fair.
  lts::Choice choice = lts::Choice::Fair;
};

/// Runs the checks of a model. When a limit is reached, those that are still open are unknown, with the reason.
[[nodiscard]] lts::Result verify(const lts::Model& model, const VerifyOptions& options, const lts::Limits& limits);

/// The first reason why the stored proofs do not show that every safety check of the network holds.
[[nodiscard]] std::optional<std::string> recheck(const StoredProofs& stored, const lts::Network& network,
                                                 Budget& budget, solver::Queries* queries = nullptr);

}  // namespace proviso::agreason
