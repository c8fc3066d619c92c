#include "program/synth/reference.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "program/synth/c_text.hpp"

namespace proviso::program::synth {
namespace {

/// All the runs that are at one location.
struct Runs {
  /// The branches that they took since they parted from the others.
  std::vector<Expr> path;
  std::map<VariableId, Expr> values;

  [[nodiscard]] Expr guard(std::size_t from = 0) const {
    return Expr::make(lts::guarded::Op::And, {path.begin() + from, path.end()});
  }
};

/// Executes a thread on unknown arguments, and merges the runs that meet.
class Unroller {
 public:
  Unroller(const Program& program, Reference& reference, solver::Queries& queries, const lts::Limits& limits)
      : budget_(limits),
        program_(program),
        thread_(program.threads.front()),
        reference_(reference),
        queries_(queries) {}

  void run() {
    constexpr std::size_t most_steps = 10'000;
    for (std::size_t i = 0; i < thread_.parameters.size(); ++i)
      open_[0].values.emplace(thread_.parameters[i], reference_.parameters[i]);
    Runs& start = open_[0];
    // Merging takes a variable that one side has not written to be unused there, but the model's own records are read.
    for (const Variable& record : program_.variables) {
      if (record.storage != Storage::Local && record.name.empty())
        start.values.emplace(record.read.id(), record.initial);
    }
    for (std::size_t steps = 0; !open_.empty() && open_.begin()->first != thread_.exit() && !reference_.obstacle;
         ++steps) {
      auto next = open_.extract(open_.begin());
      budget_.charge(64 + 16 * next.mapped().values.size());
      if (steps == most_steps) reference_.obstacle = fmt::format("it does not end within {} steps", most_steps);
      step(thread_.from(next.key()), std::move(next.mapped()));
    }
    if (!reference_.obstacle && open_.empty()) reference_.obstacle = "it never returns";
    if (reference_.obstacle) return;
    reference_.result = value_in(open_.begin()->second, program_.variables[*thread_.result].read);
    for (const auto& [reason, conditions] : exclusions_) {
      const Expr is_excluded = Expr::make(lts::guarded::Op::Or, conditions);
      if (!may_hold(is_excluded)) continue;
      reference_.domain = reference_.domain && !is_excluded;
      reference_.exclusions.push_back(reason);
    }
    reference_.provisos.assign(provisos_.begin(), provisos_.end());
    for (const VariableId id : variables_of(reference_.domain)) {
      const auto open = reference_.open_values.find(id);
      if (open != reference_.open_values.end())
        reference_.obstacle = "whether it is defined depends on " + open->second;
    }
    if (!may_hold(reference_.domain)) reference_.obstacle = "it is defined for no input";
  }

 private:
  /// The user's, and not a constant.
  [[nodiscard]] static bool is_global(const Variable& variable) {
    return variable.storage != Storage::Local && !variable.is_const && !variable.name.empty();
  }
  [[nodiscard]] bool may_hold(const Expr& condition) { return queries_.satisfiable(condition).value_or(true); }

  void step(std::span<const Statement> statements, Runs runs) {
    if (statements.size() > 1) {
      Expr test;
      for (const Statement& branch : statements) {
        // Of two ways exactly one is taken, and merging relies on seeing that.
        test = statements.size() == 2 && &branch != statements.data() ? !test : computed(runs, branch.condition, {});
        if (test.is_false()) continue;
        Runs taking = runs;
        if (!test.is_true()) taking.path.push_back(test);
        arrive(branch, std::move(taking));
      }
      return;
    }
    for (const Statement& statement : statements) {
      if (execute(statement, runs)) arrive(statement, Runs(runs));
    }
  }

  /// Returns whether any run goes on.
  bool execute(const Statement& statement, Runs& runs) {
    const std::string where = program_.where(statement.place);
    for (const VariableId id : statement.writes()) {
      const Variable& variable = program_.variables[id];
      if (is_global(variable))
        reference_.obstacle = fmt::format("it changes {}, which outlives the call ({})", variable.name, where);
    }
    switch (statement.kind) {
      case Statement::Kind::Assign:
        runs.values.insert_or_assign(statement.variable, computed(runs, statement.value, {}));
        return true;
      case Statement::Kind::Choose: {
        const Type type = program_.variables[statement.variable].read.type();
        const auto id = static_cast<VariableId>(reference_.parameters.size() + reference_.open_values.size());
        reference_.open_values.emplace(id, fmt::format("{} ({})", statement.text, where));
        runs.values.insert_or_assign(statement.variable,
                                     Expr::variable(id, type, type.is_array() ? type.range() : statement.range));
        return true;
      }
      case Statement::Kind::Branch:
      case Statement::Kind::Assume:
      case Statement::Kind::Check: {
        const Expr condition = computed(runs, statement.condition, {});
        const char* hazard = std::array{"an assertion fails", "it reads out of bounds", "it divides by zero",
                                        "it uses a local that is gone"}[static_cast<int>(statement.hazard)];
        exclude(statement.kind == Statement::Kind::Check
                    ? fmt::format("those on which {} at {}", hazard, where)
                    : fmt::format("those that the assumption at {} excludes", where),
                runs, !condition);
        return !condition.is_false();
      }
      default:
        if (may_hold(runs.guard()))
          reference_.obstacle = fmt::format("it cannot be modelled: {} ({})", statement.text, where);
        return false;
    }
  }

  void exclude(const std::string& reason, const Runs& runs, const Expr& condition) {
    if (!condition.is_false()) exclusions_[reason].push_back(runs.guard() && condition);
  }

  Expr value_in(const Runs& runs, const Expr& read) {
    if (const auto value = runs.values.find(read.id()); value != runs.values.end()) return value->second;
    const Variable& variable = program_.variables[read.id()];
    if (is_global(variable)) provisos_.insert(variable.name + " keeps its initial value");
    return variable.initial;
  }

  /// A signed overflow is undefined in C, so the input is left out, but only where C evaluates the operation.
  Expr computed(const Runs& runs, const Expr& expression, const Expr& is_evaluated) {
    using enum lts::guarded::Op;
    const lts::guarded::Op op = expression.op();
    if (op == lts::guarded::Op::Variable) return value_in(runs, expression);
    if (expression.is_constant() || op == Fill)
      return substitute(expression, [&](const Expr& read) { return value_in(runs, read); });
    std::vector<Expr> operands;
    Expr reached = is_evaluated;
    for (const Expr& operand : expression.operands()) {
      operands.push_back(computed(runs, operand, reached));
      if (op == And || op == Or) reached = reached && (op == And ? operands.back() : !operands.back());
      if (op == IfThenElse) reached = is_evaluated && (operands.size() == 1 ? operands[0] : !operands[0]);
    }
    Expr result = Expr::make(op, expression.type(), operands);
    const bool is_arithmetic = op == Add || op == Subtract || op == Multiply || op == Divide;
    if (!is_arithmetic || result.type() != lts::guarded::int32 || !result.may_wrap()) return result;
    const Expr exact = Expr::make(op, {cast(lts::guarded::int64, operands[0]), cast(lts::guarded::int64, operands[1])});
    const auto bound = [](Integer value) { return Expr::constant(lts::guarded::int64, value); };
    const Range range = result.type().range();
    exclude("those on which its signed arithmetic overflows", runs,
            is_evaluated && !(at_most(bound(range.low), exact) && at_most(exact, bound(range.high))));
    return cast(result.type(), exact);
  }

  /// Asks ever more rarely, at the counts where loops over bits end.
  bool may_repeat(const Statement& closing, const Runs& runs) {
    constexpr unsigned most_iterations = 257;
    if (runs.path.empty()) return true;
    const unsigned rounds = ++rounds_[closing.target];
    if (rounds < 8 || !(std::has_single_bit(rounds) || std::has_single_bit(rounds - 1))) return true;
    Expr goes_on = runs.guard();
    for (const auto& [reason, conditions] : exclusions_)
      goes_on = goes_on && !Expr::make(lts::guarded::Op::Or, conditions);
    if (!may_hold(goes_on)) {
      rounds_.erase(closing.target);
      return false;
    }
    if (rounds >= most_iterations) {
      reference_.obstacle =
          fmt::format("the loop at {} may run more than {} times",
                      program_.where(thread_.from(closing.target).front().place), most_iterations - 1);
    }
    return true;
  }

  void arrive(const Statement& by, Runs runs) {
    if (by.target <= by.source && !may_repeat(by, runs)) return;
    const auto waiting = open_.find(by.target);
    if (waiting == open_.end()) {
      open_.emplace(by.target, std::move(runs));
      return;
    }
    Runs& other = waiting->second;
    const std::size_t shared =
        std::ranges::mismatch(runs.path, other.path, {}, &Expr::identity, &Expr::identity).in1 - runs.path.begin();
    const Expr mine = runs.guard(shared), theirs = other.guard(shared);
    for (const auto& [id, value] : runs.values) {
      // A Local that one side has not written is not read there either.
      Expr& merged = other.values.emplace(id, value).first->second;
      const bool is_same = merged.identity() == value.identity() ||
                           (merged.is_constant() && value.is_constant() && merged.value() == value.value());
      if (!is_same) merged = Expr::make(lts::guarded::Op::IfThenElse, {mine, value, merged});
    }
    const auto negates = [](const Expr& a, const Expr& b) {
      return a.op() == lts::guarded::Op::Not && a[0].identity() == b.identity();
    };
    const bool are_opposite =
        runs.path.size() == shared + 1 && other.path.size() == shared + 1 &&
        (negates(runs.path.back(), other.path.back()) || negates(other.path.back(), runs.path.back()));
    other.path.resize(shared);
    if (!are_opposite) other.path.push_back(mine || theirs);
  }

  lts::Budget budget_;
  const Program& program_;
  const Thread& thread_;
  Reference& reference_;
  solver::Queries& queries_;
  std::map<LocationId, Runs> open_;
  std::map<LocationId, unsigned> rounds_;
  std::map<std::string, std::vector<Expr>> exclusions_;
  std::set<std::string> provisos_;
};

std::string entry_of(const Sources& sources, const std::string& name, bool may_differ, const std::string& file) {
  if (std::ranges::contains(sources.functions(), name, &Function::name)) return name;
  const std::vector<std::string> roots = sources.roots();
  if (may_differ && roots.size() == 1) return roots.front();
  if (may_differ && !roots.empty()) {
    throw lts::InputError(fmt::format("it defines {}; choose the reference with --function", fmt::join(roots, ", ")),
                          file);
  }
  throw lts::InputError(fmt::format("it defines no function '{}'{}", name, lts::did_you_mean(name, roots)), file);
}

}  // namespace

std::optional<Value> Reference::at(std::span<const Value> arguments) const {
  const auto value_of = [&](const Expr& variable) {
    return Expr::constant(variable.type(), variable.id() < arguments.size() ? arguments[variable.id()] : 0);
  };
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Integer argument = number_of(arguments[i], signature.parameters[i]);
    if (!parameters[i].range().holds({argument, argument})) return std::nullopt;
  }
  if (!substitute(domain, value_of).is_true()) return std::nullopt;
  return static_cast<Value>(substitute(result, value_of).value());
}

std::string Reference::scope() const {
  std::vector<std::string> types;
  types.reserve(parameters.size());
  for (const Expr& parameter : parameters)
    types.push_back(parameter.range().size() == 2 ? "bool" : type_name(parameter.type()));
  std::string text = fmt::format("all inputs of ({})", fmt::join(types, ", "));
  if (!exclusions.empty()) text += fmt::format(" but {}", fmt::join(exclusions, ", and "));
  if (!provisos.empty()) text += fmt::format(", if {}", fmt::join(provisos, " and "));
  return text;
}

Reference read_reference(const BuildOptions& build, const std::string& name, bool may_differ,
                         solver::Queries& queries) {
  const Sources sources(build);
  const std::string& file = build.files.front();
  Reference reference{.name = entry_of(sources, name, may_differ, file)};
  const Program program = sources.link({.entries = {reference.name}});
  const Thread& thread = program.threads.front();
  if (!thread.result || program.variables[*thread.result].is_pointer) {
    throw lts::InputError(fmt::format("{} returns no integer", reference.name), file);
  }
  reference.signature.result = program.variables[*thread.result].read.type();
  for (const VariableId id : thread.parameters) {
    const Variable& variable = program.variables[id];
    const Type type = variable.read.type();
    reference.signature.parameters.push_back(type);
    reference.parameters.push_back(
        Expr::variable(reference.parameters.size(), type, variable.is_bool ? Range{0, 1} : type.range()));
  }
  Unroller(program, reference, queries, build.limits).run();
  return reference;
}

}  // namespace proviso::program::synth
