#pragma once
#include <array>
#include <map>
#include <memory>

#include "lts/guarded/composition.hpp"

namespace proviso::solver {

class Dispatcher;
class Policy;

/// Why a formula is put to Z3: to tell whether a guard can hold, or as part of a path or a reachability query.
enum class Purpose : std::uint8_t { Guard, Path, Reachability };

/// How much work a query gets before its answer is unknown: a fraction of a second, or some ten seconds.
enum class Effort : std::uint8_t { Brief, Full };

struct QueryOptions {
  /// By default the built-in one.
  const Policy* policy = nullptr;
  /// Is given each formula that reaches Z3, as an SMT-LIB script, with a file name that depends only on the script.
  std::function<void(const std::string& name, const std::string& script)> dump;
};

/// Counts formulas.
struct QueryCounts {
  std::uint64_t cached = 0;
  std::uint64_t incremental = 0;
  std::uint64_t horn = 0;
  /// By Purpose.
  std::array<std::uint64_t, 3> policy{};

  [[nodiscard]] std::uint64_t through_policy(Purpose purpose) const {
    return policy[static_cast<std::size_t>(purpose)];
  }
  [[nodiscard]] std::uint64_t through_policy() const { return policy[0] + policy[1] + policy[2]; }
  [[nodiscard]] std::uint64_t solver_calls() const { return incremental + horn + through_policy(); }
};

/// What holds whenever a run is at a location. It is only needed at the heads of loops; where it is missing it is true.
using Invariants = std::map<lts::StateId, lts::guarded::Expr>;

struct Reachability {
  /// A run into ERROR, already replayed.
  std::optional<lts::guarded::Run> run;
  /// If there is no such run: invariants that proves() has accepted.
  std::optional<Invariants> invariants;
  /// Why there is neither.
  std::string reason;
};

struct Solution {
  /// Nothing if Z3 cannot tell.
  std::optional<bool> is_satisfiable;
  /// A value for each variable of the condition, under which it has been evaluated to true.
  std::map<lts::guarded::VariableId, lts::guarded::Expr> values;
};

/// Answers questions about guarded automata. Z3 is first touched by the first question that needs it.
/// Every method throws lts::Stopped once the limits end the run. Not for use by two threads at once.
class Queries {
 public:
  explicit Queries(lts::Limits limits = {}, QueryOptions options = {});
  Queries(const Queries&) = delete;
  Queries& operator=(const Queries&) = delete;
  ~Queries();

  [[nodiscard]] std::optional<bool> satisfiable(const lts::guarded::Expr& condition);
  [[nodiscard]] lts::guarded::Satisfiable satisfiable() {
    return [this](const lts::guarded::Expr& condition) { return satisfiable(condition); };
  }

  [[nodiscard]] Solution solve(const lts::guarded::Expr& condition, Purpose purpose = Purpose::Path);

  /// Of conditions that cannot hold together, the places of some that still cannot, in order. None of those can be
  /// spared, as far as Z3 can tell. Later conditions are preferred.
  [[nodiscard]] std::vector<std::size_t> clash(std::span<const lts::guarded::Expr> conditions);

  /// Can the automaton reach ERROR?
  [[nodiscard]] Reachability reach(const lts::guarded::Automaton& automaton, Effort effort = Effort::Full,
                                   Purpose purpose = Purpose::Reachability);

  /// Whether the invariants hold at first, are kept, and rule out ERROR. Nothing if Z3 cannot tell.
  [[nodiscard]] std::optional<bool> proves(const lts::guarded::Automaton& automaton, const Invariants& invariants);

  /// Path queries. The parts take the actions of `alphabet` only as `word` has them, and all others freely. Each gives
  /// a trace with its values, in which components are numbered as parts, or nothing if there is none. If Z3 cannot
  /// tell, they throw lts::Stopped.
  struct Path {
    std::vector<lts::guarded::Part> parts;
    std::span<const lts::ActionId> word;
    const lts::Alphabet& alphabet;
    Effort effort = Effort::Full;
  };
  /// The first part enters ERROR on some prefix of the word.
  [[nodiscard]] std::optional<lts::Trace> fail_on(const Path& path, lts::Budget& budget);
  /// The parts perform the whole word.
  [[nodiscard]] std::optional<lts::Trace> perform(const Path& path, lts::Budget& budget);

  /// Charges a budget for what Z3 has done since the last time.
  void charge(lts::Budget& budget);

  [[nodiscard]] const QueryCounts& counts() const { return counts_; }
  [[nodiscard]] const QueryOptions& options() const { return options_; }

 private:
  /// Runs `job`, and returns why Z3 gave up if it threw.
  std::optional<std::string> with_z3(const std::function<void(Dispatcher&)>& job);
  [[nodiscard]] Solution decide(const lts::guarded::Expr& condition, Purpose purpose, bool wants_values);
  [[nodiscard]] std::optional<lts::Trace> follow(Path path, bool to_the_end, lts::Budget& budget);

  lts::Limits limits_;
  QueryOptions options_;
  QueryCounts counts_;
  std::uint64_t calls_charged_ = 0;
  std::unique_ptr<Dispatcher> dispatcher_;
};

}  // namespace proviso::solver
