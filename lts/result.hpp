#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lts/proof.hpp"
#include "lts/trace.hpp"

namespace proviso::lts {

enum class Verdict { Holds, Violated, Unknown };
enum class CheckKind { Safety, Deadlock, Progress, Assert };

[[nodiscard]] std::string_view to_string(Verdict verdict);
[[nodiscard]] std::string_view to_string(CheckKind kind);

/// One question about a network, and its answer.
struct Check {
  CheckKind kind;
  std::string name;
  /// For safety, the component that must stay out of ERROR. None if no component can enter it.
  std::optional<ComponentId> component;
  Verdict verdict = Verdict::Unknown;
  /// The engine that decided.
  std::string engine;
  /// Why the verdict is unknown.
  std::string reason;
  /// Already replayed. Its components are those of `traced`.
  Trace trace;
  std::shared_ptr<const Network> traced;
  std::optional<Proof> proof;
  /// For progress and liveness: the steps that repeat for ever after `trace`. None if the run ends there.
  Trace cycle;
  /// For progress: the actions that never happen again after `trace`.
  Alphabet starved;
  /// Where a `progress` or `assert` is declared.
  Origin origin;
};

struct Statistics {
  /// Visited by all engines together.
  std::uint64_t states = 0;
  /// Of the explicit engine.
  std::uint64_t transitions = 0;
  /// Asked by the learner; answered by the teacher; and the steps that the teacher simulated for them.
  std::uint64_t membership_queries = 0;
  std::uint64_t path_queries = 0;
  std::uint64_t teacher_steps = 0;
  /// Premises checked.
  std::uint64_t reachability_queries = 0;
  /// Formulas put to Z3; those that went through the tactic policy; and of those, the ones for each kind of query.
  std::uint64_t solver_calls = 0;
  std::uint64_t policy_queries = 0;
  std::uint64_t policy_path_queries = 0;
  std::uint64_t policy_reachability_queries = 0;
  std::uint64_t conjectures = 0;
  std::uint64_t alphabet_refinements = 0;
  /// Clusters reduced; and taken ready-made from an equal cluster or an old proof.
  std::uint64_t reductions = 0;
  std::uint64_t reused = 0;
};

struct Result {
  std::vector<Check> checks;
  /// What the verdicts take on trust.
  std::vector<std::string> assumptions;
  Statistics statistics;

  /// Violated if any check is, else unknown if any is.
  [[nodiscard]] Verdict verdict() const;
};

}  // namespace proviso::lts
