#include "solver/queries/dispatcher.hpp"

#include <utility>

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <fmt/format.h>

#include "solver/policy/episode.hpp"

namespace proviso::solver {
namespace {

// In units of Z3's resource counter, a few million a second.
constexpr unsigned incremental_work = 200'000;
constexpr std::uint64_t formula_work = 20'000'000;
constexpr std::size_t max_remembered = 100'000;

/// Up to this size, setting up a fresh solver costs more than any tactic can save.
constexpr std::size_t tiny_terms = 48;

bool is_tiny(const z3::expr& formula) {
  boost::unordered_flat_set<unsigned> seen;
  for (std::vector<z3::expr> stack{formula}; !stack.empty();) {
    const z3::expr term = stack.back();
    stack.pop_back();
    if (!seen.insert(term.id()).second) continue;
    const Z3_decl_kind kind = term.decl().decl_kind();
    const bool is_product = (kind == Z3_OP_MUL || kind == Z3_OP_BMUL) && !term.arg(0).is_numeral();
    const bool is_nonlinear = (is_product || kind == Z3_OP_IDIV || kind == Z3_OP_MOD) && !term.arg(1).is_numeral();
    if (is_nonlinear || seen.size() > tiny_terms) return false;
    for (unsigned i = 0; i < term.num_args(); ++i) stack.push_back(term.arg(i));
  }
  return true;
}

}  // namespace

Dispatcher::Dispatcher(const lts::Limits& limits, const QueryOptions& options, QueryCounts& counts)
    : limits_(limits),
      options_(options),
      counts_(counts),
      incremental_(context_, z3::solver::simple()),
      watchdog_(context_, limits) {
  incremental_.set(limited_to(context_, incremental_work));
}

template <class Solve>
Decision Dispatcher::remembered(const z3::expr& formula, Purpose purpose, const Solve& solve) {
  if (const char* stop = limits_.stop_reason()) throw lts::Stopped(stop);
  if (const auto known = answers_.find(formula.id()); known != answers_.end()) {
    ++counts_.cached;
    return known->second.second;
  }
  Decision decision = solve();
  dump(formula, purpose, decision.answer, false);
  if (answers_.size() == max_remembered) answers_.clear();
  if (decision.answer != Answer::Unknown) answers_.emplace(formula.id(), std::pair(formula, decision));
  return decision;
}

Decision Dispatcher::decide(const z3::expr_vector& assertions, Purpose purpose, Effort effort) {
  const z3::expr formula = z3::mk_and(assertions);
  return remembered(formula, purpose, [&] {
    Decision decision = is_tiny(formula) ? incrementally(context_.bool_val(true), formula) : Decision();
    return decision.answer != Answer::Unknown ? decision : through_policy(assertions, purpose, effort);
  });
}

Decision Dispatcher::decide_after(const z3::expr& base, const z3::expr& more, Purpose purpose, Effort effort) {
  return remembered(base && more, purpose, [&] {
    Decision decision = incrementally(base, more);
    z3::expr_vector assertions(context_);
    assertions.push_back(base);
    assertions.push_back(more);
    return decision.answer != Answer::Unknown ? decision : through_policy(assertions, purpose, effort);
  });
}

std::uint32_t Dispatcher::take_work() {
  const auto work = static_cast<std::uint32_t>(work_done(context_));  // Older versions of Z3 count modulo 2^32.
  return work - std::exchange(work_taken_, work);
}

Decision Dispatcher::checked(z3::solver& solver) {
  switch (solver.check()) {
    case z3::sat:
      return {Answer::Sat, solver.get_model()};
    case z3::unsat:
      return {Answer::Unsat};
    default:
      return {.reason = gave_up(solver.reason_unknown())};
  }
}

Decision Dispatcher::incrementally(const z3::expr& base, const z3::expr& more) {
  ++counts_.incremental;
  if (!base_ || !z3::eq(*base_, base)) {
    if (base_) incremental_.pop();
    incremental_.push();
    incremental_.add(base_.emplace(base));
  }
  incremental_.push();
  incremental_.add(more);
  Decision decision = checked(incremental_);
  incremental_.pop();
  if (decision.model && !decision.model->eval(base && more, true).is_true()) return {};
  return decision;
}

Decision Dispatcher::through_policy(const z3::expr_vector& assertions, Purpose purpose, Effort effort) {
  ++counts_.policy[static_cast<std::size_t>(purpose)];
  const Policy& policy = options_.policy != nullptr ? *options_.policy : Policy::builtin();
  return solver::decide(assertions, policy, limits_,
                        {.max_work = effort == Effort::Full ? formula_work : formula_work / 16});
}

Decision Dispatcher::solve_horn(const z3::expr_vector& clauses, std::uint32_t work, Purpose purpose) {
  ++counts_.horn;
  z3::solver spacer(context_, "HORN");
  z3::params parameters = limited_to(context_, work);
  parameters.set("fp.engine", "spacer");
  // These would take predicates away, and put quantifiers into their models.
  for (const char* step : {"fp.xform.inline_linear", "fp.xform.inline_eager", "fp.xform.slice"}) {
    parameters.set(step, false);
  }
  // Without it, Spacer often counts up to a large bound one by one.
  if (z3_is_at_least_4_12) parameters.set("fp.spacer.global", true);
  spacer.set(parameters);
  spacer.add(clauses);
  Decision decision = checked(spacer);
  dump(z3::mk_and(clauses), purpose, decision.answer, true);
  return decision;
}

void Dispatcher::dump(const z3::expr& formula, Purpose purpose, Answer answer, bool is_horn) {
  if (!options_.dump) return;
  const char* kind = std::array{"guard", "path", "reachability"}[static_cast<std::size_t>(purpose)];
  std::vector<Z3_ast> conjuncts;
  for (unsigned i = 0; formula.is_and() && i < formula.num_args(); ++i) conjuncts.push_back(formula.arg(i));
  if (conjuncts.empty()) conjuncts.push_back(formula);
  const std::string script =
      Z3_benchmark_to_smtlib_string(context_, kind, is_horn ? "HORN" : "", std::string(name_of(answer)).c_str(), "",
                                    conjuncts.size() - 1, conjuncts.data(), conjuncts.back());
  // The policy never sees Horn clauses, so they get a suffix that `train` passes over.
  options_.dump(fmt::format("{}-{:016x}.{}", kind, boost::hash_value(script), is_horn ? "horn" : "smt2"), script);
}

}  // namespace proviso::solver
