#include "agreason/verify.hpp"

#include "agreason/deadlock_engines.hpp"
#include "agreason/explicit_engine.hpp"
#include "agreason/liveness_engine.hpp"
#include "agreason/monitored.hpp"
#include "agreason/recheck.hpp"
#include "agreason/scheduler.hpp"
#include "agreason/symbolic_engine.hpp"

namespace proviso::agreason {
namespace {

using lts::CheckKind;

std::vector<lts::Check> checks_of(const lts::Model& model, const VerifyOptions& options) {
  const lts::Network& network = model.network;
  const auto is_wanted = [&](CheckKind kind) { return options.only.empty() || options.only.contains(kind); };
  std::vector<lts::Check> checks;
  if (is_wanted(CheckKind::Safety)) {
    for (const ComponentId id : network.safety_checks())
      checks.push_back({CheckKind::Safety, network.components[id].name, id});
    if (checks.empty()) checks.push_back({CheckKind::Safety, network.name});
  }
  if (is_wanted(CheckKind::Deadlock)) checks.push_back({CheckKind::Deadlock, network.name});
  return checks;
}

/// Another engine has answered the check under way.
struct Overtaken : std::exception {};

/// The compositional engine is recursive and cannot be set aside, so it leads, and hands out turns as it works.
/// Every open check gets a try at each level of effort, so that a hard one holds back no other.
void run_compositional(const std::shared_ptr<const lts::Network>& network, const Claims& claims,
                       const VerifyOptions& options, Board& board, Scheduler& others, Budget& budget,
                       lts::Statistics& statistics) {
  Session session{budget,           statistics,        options.techniques,
                  options.on_round, options.on_lesson, options.engine == EngineChoice::Compositional};
  CompositionalChecker checker(*network, options.guidance, session);
  std::vector<std::size_t> open = board.open(CheckKind::Safety);
  // Each is as large as the network, so it is kept only while more effort may settle it.
  std::map<std::size_t, MonitoredAssertion> monitored;
  for (const auto& [index, claim] : claims) {
    if (claim.is_safety()) open.push_back(index);
  }
  for (Work effort = Prover::first_effort; !open.empty(); effort *= 4) {
    for (const std::size_t index : std::exchange(open, {})) {
      const auto turn = [&] {
        others.keep_pace_with(budget.spent());
        if (!board.is_open(index)) throw Overtaken();
      };
      budget.share_with(turn);
      try {
        turn();
        if (const auto claim = claims.find(index); claim != claims.end()) {
          const auto entry = monitored.try_emplace(index, index, claim->second, *network, session).first;
          if (entry->second.attempt(effort, board)) {
            open.push_back(index);
          } else {
            monitored.erase(entry);
          }
          continue;
        }
        SafetyAnswer answer = checker.check(board[index].component.value(), effort);
        // A priority only removes behaviour: a proof without it stands, but a trace is left to the explicit search.
        if (answer.proof) {
          board.hold(index, "ag", std::move(answer.proof));
        } else if (answer.trace) {
          if (!network->priority) board.refute(index, "ag", network, std::move(*answer.trace));
        } else if (!answer.reason.empty()) {
          board.give_up(index, std::move(answer.reason));
        } else {
          open.push_back(index);
        }
      } catch (const Overtaken&) {
        monitored.erase(index);
      }
    }
  }
}

}  // namespace

lts::Result verify(const lts::Model& model, const VerifyOptions& options, const lts::Limits& limits) {
  const auto network = std::make_shared<const lts::Network>(model.network);
  lts::Result result{checks_of(model, options)};
  const Claims claims = add_claims(model, options.only, result.checks);
  Board board(result.checks, options.on_settled);
  for (std::size_t index = 0; index < board.size(); ++index) {
    const CheckKind kind = board[index].kind;
    if (claims.contains(index) && network->has_guarded()) {
      board.give_up(index, "progress and assertions need every process enumerated, and this target has too much data");
    }
    if (kind == CheckKind::Safety && !board[index].component &&
        (options.engine != EngineChoice::Explicit || network->has_guarded())) {
      board.hold(index, "static");
    }
  }
  if (network->has_guarded() || options.engine == EngineChoice::Symbolic) {
    run_symbolic(network, options, board, limits, result.statistics);
    if (network->has_guarded()) return result;
  }
  Scheduler scheduler(limits);
  const auto add_explicit = [&](bool safety, bool deadlock, Work delay = 0) {
    scheduler.add(explicit_engine(network, safety, deadlock, board, limits, result.statistics), delay);
  };
  add_explicit(options.engine != EngineChoice::Compositional, true);
  // What holds only thanks to a priority needs the whole. The compositional engine gets a start.
  if (options.engine == EngineChoice::Compositional && network->priority)
    add_explicit(true, false, 4 * Prover::first_effort);
  if (options.engine != EngineChoice::Explicit)
    add_deadlock_engines(scheduler, network, board, limits, result.statistics);
  // Where the compositional engine is asked for, the state graph gets a safety formula only if that engine cannot
  // settle it.
  const auto add_liveness = [&](bool postponed) {
    const auto is_chosen = [&](const Claim& claim) {
      return postponed == (options.engine == EngineChoice::Compositional && claim.is_safety());
    };
    add_liveness_engines(scheduler, claims, is_chosen, options.choice, board, limits, result.statistics);
  };
  add_liveness(false);

  std::optional<std::string> stop;
  const auto lead = [&] {
    if (options.engine == EngineChoice::Explicit) return;
    const auto is_monitored = [](const auto& entry) { return entry.second.is_safety(); };
    if (board.open(CheckKind::Safety).empty() && std::ranges::none_of(claims, is_monitored)) return;
    Budget budget(limits);
    stop = lts::run_until_stopped(
        [&] { run_compositional(network, claims, options, board, scheduler, budget, result.statistics); });
    result.statistics.states += budget.states();
  };
  lead();
  add_liveness(true);
  // If memory ran short while the others held some, there is more to be had once they are gone.
  const bool may_retry = stop && scheduler.has_work();
  scheduler.finish();
  if (may_retry && limits.stop_reason() == nullptr) lead();

  const char* limit = limits.stop_reason();
  const std::string reason =
      limit != nullptr ? limit : stop.value_or(scheduler.stop_reason().value_or("no engine applies"));
  for (std::size_t index = 0; index < board.size(); ++index) board.give_up(index, reason);
  result.assumptions = assumptions_of(claims, *network, board, options.choice);
  return result;
}

std::optional<std::string> recheck(const StoredProofs& stored, const lts::Network& network, Budget& budget,
                                   solver::Queries* queries) {
  if (!stored.differences.empty()) return "it belongs to another model: " + stored.differences.front();
  PremiseChecker premises(budget);
  bool needs_search = false;
  for (const ComponentId id : network.safety_checks()) {
    const std::string& name = network.components[id].name;
    const auto found = stored.proofs.find(id);
    if (found == stored.proofs.end()) return "it does not cover " + name;
    const lts::Proof& proof = found->second;
    needs_search |= proof.empty();
    if (proof.empty()) continue;
    if (proof.front().component != id) return name + ": its first lemma is another component";
    if (const auto flaw = flaw_in(proof, network, premises, queries)) return name + ": " + *flaw;
  }
  if (!needs_search) return std::nullopt;
  const lts::Result result =
      verify({network}, {.engine = EngineChoice::Explicit, .only = {CheckKind::Safety}}, budget.limits());
  budget.count_states(result.statistics.states);
  for (const lts::Check& check : result.checks) {
    if (check.verdict != result.verdict()) continue;
    if (check.verdict == lts::Verdict::Violated) return check.name + ": a search of the whole reaches its ERROR";
    if (check.verdict == lts::Verdict::Unknown) throw lts::Stopped(check.reason);
  }
  return std::nullopt;
}

}  // namespace proviso::agreason
