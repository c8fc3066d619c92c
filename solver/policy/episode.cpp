#include "solver/policy/episode.hpp"

#include <sstream>

#include "solver/context.hpp"
#include "solver/policy/small_model.hpp"

namespace proviso::solver {
namespace {

/// "smt arith.solver=2 auto_config=false", or "is-qfbv?"
z3::tactic make_link(z3::context& context, const std::string& text) {
  std::istringstream words(text);
  std::string name;
  words >> name;
  if (name.ends_with('?')) return z3::fail_if(!z3::probe(context, name.substr(0, name.size() - 1).c_str()));
  z3::tactic tactic(context, name.c_str());
  if (words.eof()) return tactic;
  z3::params parameters(context);
  for (std::string key, value; std::getline(words >> std::ws, key, '=') && words >> value;) {
    if (value == "true" || value == "false") {
      parameters.set(key.c_str(), value == "true");
    } else {
      parameters.set(key.c_str(), static_cast<unsigned>(std::stoul(value)));
    }
  }
  return z3::with(tactic, parameters);
}

}  // namespace

std::optional<z3::tactic> make_tactic(z3::context& context, const Action& action) {
  try {
    std::optional<z3::tactic> chain;
    std::istringstream links(action.tactics);
    for (std::string link; std::getline(links, link, ';');) {
      chain = chain ? *chain & make_link(context, link) : make_link(context, link);
    }
    return chain;
  } catch (const z3::exception& error) {
    throw_if_out_of_memory(error.msg());
    return std::nullopt;
  }
}

bool is_available(z3::context& context, const Action& action) {
  return action.kind == Action::Kind::Search || action.kind == Action::Kind::Finish || make_tactic(context, action);
}

std::uint64_t work_done(z3::context& context) {
  const z3::stats statistics = z3::tactic(context, "skip").mk_solver().statistics();
  for (unsigned i = 0; i < statistics.size(); ++i) {
    if (statistics.key(i) != "rlimit count") continue;
    return statistics.is_uint(i) ? statistics.uint_value(i) : static_cast<std::uint64_t>(statistics.double_value(i));
  }
  return 0;
}

Allowance Allowance::of(const Action& action, const Situation& situation, bool has_clock) {
  // Most tactics count 2 to 5 million units a second; local search has been seen to count 5,000.
  constexpr double slowest_units_per_second = 1e6;
  Allowance allowance{situation.budget(action)};
  if (has_clock && allowance.work != 0) {
    allowance.time = Seconds(static_cast<double>(allowance.work) / slowest_units_per_second);
  }
  return allowance;
}

Episode::Episode(const Preset& preset, const z3::expr_vector& assertions, const lts::Limits& limits)
    : preset_(preset), limits_(limits), assertions_(assertions), watchdog_(assertions.ctx(), limits) {}

z3::goal& Episode::goal() {
  if (!goal_) goal_.emplace(assertions_.ctx()).add(assertions_);
  return *goal_;
}

std::uint64_t Episode::work() const { return work_done(assertions_.ctx()) + search_work_; }

Observation Episode::observe() {
  Observation observation{take_census(goal())};
  if (preset_.follows_paper) observation.probes = paper_probes(goal(), observation.census);
  return observation;
}

Outcome Episode::apply(const Action& action, const Allowance& allowance) {
  try {
    if (action.kind == Action::Kind::Finish) return finish(allowance);
    if (action.kind == Action::Kind::Search) return search(allowance);
    const auto tactic = make_tactic(assertions_.ctx(), action);
    if (!tactic) return Outcome::Missing;
    if (action.kind == Action::Kind::Rewrite) return rewrite(*tactic, allowance);
    const Outcome outcome = solve(tactic->mk_solver(), !rewritten_, allowance);
    if (outcome == Outcome::Unsat && action.kind == Action::Kind::FindModel) return fail("no model was in reach");
    return outcome;
  } catch (const z3::exception& error) {
    return fail(error.msg());
  }
}

Outcome Episode::rewrite(const z3::tactic& tactic, const Allowance& allowance) {
  const z3::apply_result result = watchdog_.apply(tactic, goal(), allowance.time);
  if (result.size() != 1) return fail("the tactic split the goal");
  const z3::goal next = result[0];
  if (next.precision() != Z3_GOAL_PRECISE) return fail("the tactic approximated the goal");
  if (next.is_decided_unsat()) return Outcome::Unsat;
  if (next.is_decided_sat()) return accept(next.convert_model(z3::model(next.ctx())), allowance);
  goal_ = next;
  rewritten_ = true;
  return Outcome::Rewritten;
}

Outcome Episode::solve(z3::solver solver, bool on_original, const Allowance& allowance) {
  solver.set(limited_to(solver.ctx(), allowance.work));
  if (on_original) {
    solver.add(assertions_);
  } else {
    for (int i = 0, size = static_cast<int>(goal_->size()); i < size; ++i) solver.add((*goal_)[i]);
  }
  switch (watchdog_.check(solver, allowance.time)) {
    case z3::unsat:
      return Outcome::Unsat;
    case z3::sat:
      return accept(on_original ? solver.get_model() : goal_->convert_model(solver.get_model()), allowance);
    default:
      return fail(solver.reason_unknown());
  }
}

Outcome Episode::search(const Allowance& allowance) {
  const Seconds began = cpu_time();
  const SmallModel found = find_small_model(goal(), [&](std::uint64_t work) {
    return (allowance.work != 0 && work >= allowance.work) || limits_.stop_reason() != nullptr ||
           (allowance.time && cpu_time() - began >= *allowance.time);
  });
  search_work_ += found.work;
  return found.model ? accept(goal().convert_model(*found.model), allowance) : fail("no model was in reach");
}

Outcome Episode::finish(const Allowance& allowance) {
  if (preset_.follows_paper && rewritten_) {
    const Outcome outcome = solve(z3::solver(assertions_.ctx()), false, allowance);
    const bool may_be_spent = allowance.work != 0 || allowance.time || limits_.stop_reason() != nullptr;
    if (outcome != Outcome::Failed || may_be_spent) return outcome;
  }
  return solve(z3::solver(assertions_.ctx()), true, allowance);
}

Outcome Episode::accept(const z3::model& model, const Allowance& allowance) {
  const Seconds began = cpu_time();
  const z3::expr value = model.eval(z3::mk_and(assertions_), true);
  bool holds = value.is_true();
  if (!holds && !value.is_false()) {  // Evaluation leaves quantifiers standing; what remains must be valid.
    z3::solver refuter(value.ctx());
    refuter.set(limited_to(value.ctx(), allowance.work));
    refuter.add(!value);
    holds = watchdog_.check(refuter, allowance.time) == z3::unsat;
  }
  checking_time_ += cpu_time() - began;
  if (!holds) return fail("Z3's model could not be confirmed");
  model_ = model;
  return Outcome::Sat;
}

Outcome Episode::fail(std::string reason) {
  throw_if_out_of_memory(reason);
  failure_ = std::move(reason);
  return Outcome::Failed;
}

}  // namespace proviso::solver
