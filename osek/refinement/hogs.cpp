#include "osek/refinement/hogs.hpp"

#include <algorithm>

#include "lts/reduce/components.hpp"
#include "osek/refinement/blocking.hpp"

namespace proviso::osek {
namespace {

using lts::guarded::Op;

bool has_part(const Expr& expression, Op op) {
  return expression.op() == op ||
         std::ranges::any_of(expression.operands(), [op](const Expr& part) { return has_part(part, op); });
}

/// False for a step of more than one, which may jump over the value that a loop waits for.
bool passes_every_value(const Statement& statement) {
  const Expr& value = statement.value.op() == Op::Cast ? statement.value[0] : statement.value;
  if (value.op() != Op::Add && value.op() != Op::Subtract) return value.op() != Op::Multiply;
  return value[1].is_constant() && (value[1].value() == 1 || value[1].value() == -1);
}

/// The variables of a thread whose values may come from another thread or from the kernel.
std::set<VariableId> foreign_variables(const Subjects& subjects, ThreadId thread) {
  const System& system = subjects.system;
  std::set<VariableId> foreign;
  const auto is_foreign = [&](VariableId id) {
    const std::set<ThreadId>& writers = subjects.uses.writers[id];
    return foreign.contains(id) || writers.size() > (writers.contains(thread) ? 1 : 0);
  };
  for (std::size_t before = none; std::exchange(before, foreign.size()) != foreign.size();) {
    for (const Statement& statement : system.code(thread).statements()) {
      if (statement.kind == Statement::Kind::Call ||
          std::ranges::any_of(system.flows[thread].reads(system.code(thread).id_of(statement)), is_foreign)) {
        foreign.insert(statement.writes().begin(), statement.writes().end());
      }
    }
  }
  return foreign;
}

/// The locations from which a statement that closes the loop can be reached without passing its head.
std::set<LocationId> body_of(const program::Thread& code, const program::Flow& flow, LocationId head) {
  std::set<LocationId> body{head};
  for (std::vector<LocationId> open{head}; !open.empty();) {
    const LocationId location = open.back();
    open.pop_back();
    for (const StatementId id : flow.into(location)) {
      const LocationId source = code.statements()[id].source;
      if (source >= head && flow.loop_of(source) == flow.loop_of(head) && body.insert(source).second)
        open.push_back(source);
    }
  }
  return body;
}

void add_loops(const Subjects& subjects, ThreadId thread, Hogs& hogs) {
  const System& system = subjects.system;
  const program::Thread& code = system.code(thread);
  const program::Flow& flow = system.flows[thread];
  const std::set<VariableId> foreign = foreign_variables(subjects, thread);
  for (LocationId head = 0; head < code.exit(); ++head) {
    const auto is_alive = [&](const Statement& statement) { return system.fact(thread, statement).is_alive; };
    if (!flow.is_loop_head(head) || std::ranges::none_of(code.from(head), is_alive)) continue;
    const std::set<LocationId> body = body_of(code, flow, head);
    std::set<LocationId> ways_out;
    std::vector<const Statement*> statements;
    for (const LocationId location : body) {
      for (const Statement& statement : code.from(location)) {
        if (!is_alive(statement)) continue;
        statements.push_back(&statement);
        if (!body.contains(statement.target)) ways_out.insert(location);
      }
    }
    // It is taken to end if each round changes a variable of its own, and tests that on a way out.
    const auto is_in_each_round = [&](LocationId location) {
      return std::ranges::all_of(flow.controllers(location), [&](LocationId branch) {
        return !body.contains(branch) || ways_out.contains(branch);
      });
    };
    std::set<VariableId> stepped, skipping;
    for (const Statement* statement : statements) {
      if (!is_in_each_round(statement->source)) continue;
      if (!passes_every_value(*statement)) skipping.insert(statement->variable);
      std::ranges::copy_if(statement->writes(), std::inserter(stepped, stepped.end()),
                           [&](VariableId id) { return !foreign.contains(id); });
    }
    const auto ends_it = [&](LocationId location) {
      const std::vector<VariableId>& tested = flow.reads(code.id_of(code.from(location).front()));
      const bool may_miss = has_part(code.from(location).front().condition, Op::Equal) &&
                            std::ranges::find_first_of(tested, skipping) != tested.end();
      // As `i <= n` does, if n can be the largest value of its type.
      const auto may_always_stay = [&](const Statement& way) {
        const Expr test = system.narrowed(way.condition);
        if (!body.contains(way.target) || test.op() != Op::LessEqual) return false;
        const std::vector<VariableId> left = variables_of(test[0]);
        return test[1].range().high == test[1].type().range().high &&
               std::ranges::find_first_of(left, stepped) != left.end();
      };
      return !may_miss && std::ranges::none_of(code.from(location), may_always_stay) && is_in_each_round(location) &&
             std::ranges::find_first_of(tested, stepped) != tested.end();
    };
    if (std::ranges::any_of(ways_out, ends_it)) continue;
    hogs.loops.push_back({thread, code.id_of(code.from(head).front())});
    if (!must_block(subjects, thread, head, body)) hogs.threads.insert(thread);
  }
}

}  // namespace

Hogs find_hogs(const Subjects& subjects) {
  const System& system = subjects.system;
  Hogs hogs;
  std::vector<std::vector<lts::Edge>> rouses(system.thread_count());
  for (ThreadId thread = 0; thread < system.thread_count(); ++thread) {
    add_loops(subjects, thread, hogs);
    for (const Line& rouser : subjects.uses.rousers[thread]) rouses[rouser.thread].push_back({lts::tau, thread});
  }
  const lts::StrongComponents circles = lts::strong_components(
      system.thread_count(), [&](lts::StateId thread) { return std::span<const lts::Edge>(rouses[thread]); });
  for (ThreadId thread = 0; thread < system.thread_count(); ++thread) {
    const auto stays_in_circle = [&](const lts::Edge& edge) { return circles.of[edge.target] == circles.of[thread]; };
    if (std::ranges::any_of(rouses[thread], stays_in_circle)) hogs.threads.insert(thread);
  }
  return hogs;
}

}  // namespace proviso::osek
