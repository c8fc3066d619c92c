#include "program/paths/paths.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "program/link/trust.hpp"
#include "program/paths/symbolic_run.hpp"

namespace proviso::program {
namespace {

/// Goes through the decisions depth first, and asks at each whether the path so far is feasible.
class Explorer {
 public:
  Explorer(const Program& program, const PathOptions& options, solver::Queries& queries, lts::Budget& budget)
      : program_(program),
        thread_(program.threads.front()),
        options_(options),
        queries_(queries),
        budget_(budget),
        routes_(thread_, options.unroll) {}

  PathReport run() && {
    const auto stop = lts::run_until_stopped([&] {
      report_.total = routes_.count_all(budget_);
      explore({SymbolicRun(program_, options_)}, std::nullopt);
    });
    report_.stop = stop.value_or("");
    draw_graph();
    if (!stop) find_dead_branches();
    return std::move(report_);
  }

 private:
  struct Prefix {
    SymbolicRun run;
    Route route;
    Routes::Rounds rounds;
    /// Satisfies that many of the conditions.
    SymbolicRun::Model model;
    std::size_t satisfied = 0;
  };

  std::optional<bool> is_feasible(Prefix& prefix) {
    constexpr lts::Work query_work = 4000;
    const std::span<const Expr> conditions = prefix.run.conditions();
    if (prefix.satisfied == conditions.size()) return true;
    const Expr added = Expr::make(lts::guarded::Op::And, {conditions.begin() + prefix.satisfied, conditions.end()});
    if (added.is_false()) return false;
    if (SymbolicRun::under(prefix.model, added).is_true()) {
      ++report_.reused;
    } else if (auto guessed = prefix.run.guess(budget_)) {
      prefix.model = *std::move(guessed);
    } else {
      ++report_.queries;
      budget_.charge(query_work);
      solver::Solution solution =
          queries_.solve(Expr::make(lts::guarded::Op::And, {conditions.begin(), conditions.end()}));
      if (solution.is_satisfiable != true) return solution.is_satisfiable;
      prefix.model = std::move(solution.values);
    }
    prefix.satisfied = conditions.size();
    return true;
  }

  bool may_hold(Prefix prefix, const Expr& guard) {
    prefix.run.require(guard, 0);
    return is_feasible(prefix) != false;
  }

  void list(Path path) {
    if (report_.paths.size() == options_.most_paths) {
      throw lts::Stopped(fmt::format("the limit of {} paths is reached", options_.most_paths));
    }
    report_.paths.push_back(std::move(path));
  }

  /// `before` is the prefix as it was ahead of the leg.
  void list_infeasible(const Prefix& prefix, const Route& before, const Routes::Leg& leg) {
    Path path{.route = prefix.route, .verdict = Feasibility::Infeasible};
    path.count = routes_.count(leg, prefix.rounds, budget_);
    // A function that never returns has only beginnings to show.
    if (path.count == 0 && report_.total != 0) return;
    if (report_.total <= options_.most_paths) routes_.extend(before, leg, prefix.rounds, path.extensions, budget_);
    const std::span<const Expr> conditions = prefix.run.conditions();
    const auto plain = std::ranges::find_if(conditions, &Expr::is_false);
    if (report_.total > options_.most_paths && plain != conditions.end() &&
        routes_.is_loop_test(thread_.statements()[prefix.run.origin(plain - conditions.begin())].source)) {
      report_.unlisted = saturated_sum(report_.unlisted, path.count);
      return;
    }
    std::set<Place> assignments;
    for (const std::size_t place : plain != conditions.end() ? std::vector<std::size_t>(1, plain - conditions.begin())
                                                             : queries_.clash(conditions)) {
      path.clash.push_back(prefix.run.origin(place));
      for (const StatementId id : prefix.run.assignments(place)) {
        assignments.insert({thread_.statements()[id].place.file, thread_.statements()[id].place.line});
      }
    }
    path.assignments.assign(assignments.begin(), assignments.end());
    list(std::move(path));
  }

  [[nodiscard]] std::string described(const Statement& statement) const {
    return fmt::format("{} at {}", statement.text, program_.where(statement.place));
  }

  /// `last` is the statement at which the run stops, if it matters.
  void list_ended(const Prefix& prefix, const Statement* last, bool is_cut_off) {
    Path path{.route = prefix.route, .is_cut_off = is_cut_off, .count = is_cut_off ? 0U : 1U};
    const auto approximation = prefix.run.approximation();
    if (last != nullptr && last->kind == Statement::Kind::Unsupported) {
      path.remark = described(*last) + " is not supported";
      is_open_ended_ = true;
    } else if (prefix.satisfied != prefix.run.conditions().size()) {
      path.remark = "Z3 cannot tell";
    } else if (approximation) {
      path.remark =
          fmt::format("it depends on {}, which is approximated", described(thread_.statements()[*approximation]));
    } else if (!prefix.run.replay(prefix.model, routes_, path)) {
      throw std::logic_error("the inputs of a feasible path lead along another");
    } else {
      path.verdict = Feasibility::Feasible;
      if (is_cut_off && last != nullptr) {
        path.remark = "takes too many steps at " + program_.where(last->place);
      } else if (last != nullptr && last->kind != Statement::Kind::Branch && last->condition.is_false()) {
        path.remark =
            last->kind == Statement::Kind::Check ? "fails the check of " + described(*last) : described(*last);
      }
    }
    list(std::move(path));
  }

  /// False if the run cannot get to the end of the leg for a reason that is not modelled.
  bool follow(Prefix& prefix, LocationId start, const Routes::Leg& leg) {
    const auto departures =
        prefix.run.follow(start, leg, routes_, [&](const Expr& guard) { return may_hold(prefix, guard); }, budget_);
    bool may_depart = false;
    for (const auto& [guard, id] : departures) {
      const Statement& statement = thread_.statements()[id];
      const bool is_ending = statement.kind != Statement::Kind::Branch && statement.condition.is_false();
      if (!is_ending && !may_depart) {
        Prefix departing = prefix;
        departing.run.require(guard, id);
        may_depart = is_feasible(departing) != false;
        if (may_depart) list_ended(departing, &statement, true);
        is_open_ended_ |= may_depart;
      }
      prefix.run.require(!guard, id);
    }
    return !may_depart || is_feasible(prefix) != false;
  }

  void explore(Prefix prefix, std::optional<StatementId> decision) {
    const Routes::Leg& leg = routes_.leg(decision);
    budget_.charge(100 + 10 * leg.statements.size() + prefix.route.lines.size());
    if (decision) prefix.route.decisions.push_back(*decision);
    Routes::limit_decisions(prefix.route.decisions.size());
    const Route before = prefix.route;
    if (decision) {
      prefix.run.decide(*decision);
      routes_.add_lines({&*decision, 1}, prefix.route.lines);
      if (is_feasible(prefix) == false) return list_infeasible(prefix, before, leg);
    }
    taken_.insert(decision);

    Routes::Rounds rounds = prefix.rounds;
    const bool is_cut_off = !routes_.advance(leg, rounds);
    routes_.add_lines(leg.statements, prefix.route.lines = before.lines);
    if (is_cut_off) {
      cut_at_.insert(leg.end);
      return list_ended(prefix, nullptr, true);
    }
    if (!follow(prefix, decision ? thread_.statements()[*decision].target : 0, leg)) return;
    if (is_feasible(prefix) == false) return list_infeasible(prefix, before, leg);
    if (leg.end == thread_.exit()) {
      return list_ended(prefix, leg.statements.empty() ? nullptr : &thread_.statements()[leg.statements.back()], false);
    }
    prefix.rounds = std::move(rounds);
    tested_.insert(leg.end);
    for (const Statement& arm : thread_.from(leg.end)) explore(prefix, thread_.id_of(arm));
  }

  void draw_graph() {
    const auto add = [&](std::optional<StatementId> decision) {
      const Routes::Leg& leg = routes_.leg(decision);
      report_.graph.arrows.push_back({decision, leg.end, {}, taken_.contains(decision)});
      routes_.add_lines(std::span(leg.statements).subspan(decision ? 1 : 0), report_.graph.arrows.back().lines);
    };
    add(std::nullopt);
    for (const Statement& statement : thread_.statements()) {
      if (routes_.is_decision(statement.source)) add(thread_.id_of(statement));
    }
  }

  void find_dead_branches() {
    std::set<LocationId> beyond_bound = cut_at_;
    for (std::vector<LocationId> pending(cut_at_.begin(), cut_at_.end()); !pending.empty();) {
      const LocationId location = pending.back();
      pending.pop_back();
      for (const Statement& statement : thread_.from(location)) {
        const bool is_open = !statement.condition.is_false();
        if (is_open && beyond_bound.insert(statement.target).second) pending.push_back(statement.target);
      }
    }
    // One condition of the source has a location for each call of its function.
    struct Outcome {
      StatementId statement;
      bool is_taken = false, is_tested = false, is_proved = true;
    };
    std::map<std::pair<Place, std::string>, Outcome> outcomes;
    for (const Statement& arm : thread_.statements()) {
      if (!routes_.is_decision(arm.source)) continue;
      Outcome& outcome = outcomes.try_emplace({arm.place, arm.text}, Outcome{thread_.id_of(arm)}).first->second;
      outcome.is_taken |= taken_.contains(thread_.id_of(arm));
      outcome.is_tested |= tested_.contains(arm.source);
      outcome.is_proved &= !is_open_ended_ && (arm.condition.is_false() || !beyond_bound.contains(arm.source));
    }
    for (const auto& [source, outcome] : outcomes) {
      if (!outcome.is_taken && outcome.is_tested)
        report_.dead_branches.push_back({outcome.statement, outcome.is_proved});
    }
  }

  const Program& program_;
  const Thread& thread_;
  const PathOptions& options_;
  solver::Queries& queries_;
  lts::Budget& budget_;
  Routes routes_;
  PathReport report_;
  std::set<std::optional<StatementId>> taken_;
  std::set<LocationId> tested_, cut_at_;
  /// Some run goes on in a way that is not modelled, and might come to any branch.
  bool is_open_ended_ = false;
};

}  // namespace

std::uint64_t PathReport::count(Feasibility verdict) const {
  std::uint64_t sum = verdict == Feasibility::Infeasible ? unlisted : 0;
  for (const Path& path : paths) sum = saturated_sum(sum, path.verdict == verdict ? path.count : 0);
  return sum;
}

std::uint64_t PathReport::cut_off() const { return std::ranges::count_if(paths, &Path::is_cut_off); }

std::vector<std::string> assumptions_of(const Program& program, const PathOptions& options) {
  Trust trust;
  for (const Variable& variable : program.variables) {
    const auto stated = options.ranges.find(variable.name);
    if (stated == options.ranges.end() || variable.length != 0 || !is_input(program, variable.read.id(), options))
      continue;
    trust.add(Trust::Kind::Range, fmt::format("{} in {}..{}", variable.name, stated->second.low, stated->second.high));
  }
  return trust.sentences();
}

PathReport find_paths(const Program& program, const PathOptions& options, solver::Queries& queries,
                      lts::Budget& budget) {
  return Explorer(program, options, queries, budget).run();
}

}  // namespace proviso::program
