#include "osek/stubs/inlining.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace proviso::osek {
namespace {

using lts::guarded::Expr;
using program::synth::Examples;
using program::synth::Value;

bool calls_stub(const program::Statement& statement, std::size_t stub) {
  return statement.kind == program::Statement::Kind::Call && statement.primitive == service_names.size() + stub;
}

/// Whether the values are one of the tuples, which are sorted and agree before `column`.
Expr is_among(std::span<const Expr> values, std::span<const std::vector<program::Integer>> tuples, std::size_t column) {
  if (column == values.size()) return Expr::truth(!tuples.empty());
  const Expr& value = values[column];
  const bool is_last = column + 1 == values.size();
  std::vector<Expr> cases;
  for (std::size_t first = 0, end = 1; first < tuples.size(); first = end++) {
    while (end < tuples.size() && tuples[end][column] <= tuples[end - 1][column] + (is_last ? 1 : 0)) ++end;
    const Expr low = Expr::constant(value.type(), tuples[first][column]),
               high = Expr::constant(value.type(), tuples[end - 1][column]);
    const Expr matches = low.value() == high.value() ? equal(value, low) : at_most(low, value) && at_most(value, high);
    cases.push_back(matches && is_among(values, tuples.subspan(first, end - first), column + 1));
  }
  return Expr::make(lts::guarded::Op::Or, std::move(cases));
}

Expr is_among(const std::vector<Expr>& values, const Examples& calls) {
  std::vector<std::vector<program::Integer>> tuples(calls.size());
  for (std::size_t row = 0; row < calls.size(); ++row) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Value value = i < calls.inputs.size() ? calls.inputs[i][row] : calls.output[row];
      tuples[row].push_back(program::synth::number_of(value, values[i].type()));
    }
  }
  std::ranges::sort(tuples);
  return is_among(values, tuples, 0);
}

/// The statements that stand in for one call, without their locations.
class Replacement {
 public:
  Replacement(program::Program& program, const program::Statement& call, const Stub& stub)
      : program_(program), call_(call), stub_(stub), type_(stub.log.signature.result) {}

  std::vector<program::Statement> statements(std::size_t number, const std::optional<Examples>& allowed,
                                             bool is_certain) && {
    const Expr result = allowed              ? logged_result(*allowed)
                        : stub_.model.bounds ? bounded_result()
                                             : exact_result(is_certain);
    program::Statement& note = add(program::Statement::Kind::Call);
    note.primitive = static_cast<std::uint32_t>(Service::Note);
    note.arguments = {Expr::constant(lts::guarded::int64, first_stub_note + number)};
    note.arguments.append_range(call_.arguments);
    note.arguments.push_back(result);
    assign(call_.results.front(), result);
    return std::move(statements_);
  }

 private:
  program::Statement& add(program::Statement::Kind kind) {
    return statements_.emplace_back(program::Statement{.kind = kind, .place = call_.place});
  }
  void assume(const Expr& condition) {
    if (!condition.is_true()) add(program::Statement::Kind::Assume).condition = condition;
  }
  void assign(program::VariableId variable, const Expr& value) {
    program::Statement& statement = add(program::Statement::Kind::Assign);
    statement.variable = variable;
    statement.value = value;
  }
  Expr temporary() {
    const Expr read = Expr::variable(program_.variables.size(), type_, type_.range());
    return program_.variables.emplace_back(program::Variable{.read = read, .initial = Expr::constant(type_, 0)}).read;
  }
  Expr stored(const Expr& value) {
    Expr read = temporary();
    assign(read.id(), value);
    return read;
  }
  Expr any_of(const program::Range& range) {
    Expr read = temporary();
    program::Statement& statement = add(program::Statement::Kind::Choose);
    statement.variable = read.id();
    statement.range = range;
    statement.text = stub_.name + "()";
    return read;
  }
  [[nodiscard]] Expr formula(const program::synth::Term& term) const {
    return formula_of(term, call_.arguments, type_);
  }

  Expr exact_result(bool is_certain) {
    const Expr value = formula(stub_.model.function);
    if (!stub_.equivalence.is_proved) return stored(value);
    const Expr is_covered =
        substitute(stub_.reference->domain, [&](const Expr& read) { return call_.arguments.at(read.id()); });
    if (is_certain) assume(is_covered);
    if (is_certain || is_covered.is_true()) return stored(value);
    return stored(Expr::make(lts::guarded::Op::IfThenElse, {is_covered, value, any_of(type_.range())}));
  }

  /// Away from the log the bounds may cross, and that must not end the run.
  Expr bounded_result() {
    const Expr a = formula(stub_.model.bounds->first), b = formula(stub_.model.bounds->second);
    Expr result = any_of({std::min(a.range().low, b.range().low), std::max(a.range().high, b.range().high)});
    assume((at_most(a, result) && at_most(result, b)) || (at_most(b, result) && at_most(result, a)));
    return result;
  }

  /// Choosing among the logged outputs shows their range to the analysis, which a formula would hide.
  Expr logged_result(const Examples& allowed) {
    program::Range range{type_.range().high, type_.range().low};
    for (const Value output : allowed.output) {
      const program::Integer number = program::synth::number_of(output, type_);
      range = {std::min(range.low, number), std::max(range.high, number)};
    }
    Expr result = any_of(allowed.size() == 0 ? program::Range() : range);
    std::vector<Expr> values = call_.arguments;
    const bool is_function = !stub_.model.bounds && stub_.model.misses(allowed, type_).empty();
    if (!is_function) values.push_back(result);
    assume(is_among(values, allowed));
    if (is_function) assume(equal(result, formula(stub_.model.function)));
    return result;
  }

  program::Program& program_;
  const program::Statement& call_;
  const Stub& stub_;
  program::Type type_;
  std::vector<program::Statement> statements_;
};

}  // namespace

program::synth::Signature signature_of(const program::Program& program, std::size_t stub, const std::string& name) {
  std::optional<program::synth::Signature> signature;
  for (const program::Thread& thread : program.threads) {
    for (const program::Statement& call : thread.statements()) {
      if (!calls_stub(call, stub)) continue;
      const std::string where = program.where(call.place);
      if (call.results.size() != 1) {
        throw lts::InputError(
            fmt::format("--stub: {} must give one integer, as its result or through a pointer, but gives {} at {}",
                        name, call.results.size(), where));
      }
      program::synth::Signature here{{}, program.variables[call.results.front()].read.type()};
      here.parameters.reserve(call.arguments.size());
      for (const Expr& argument : call.arguments) here.parameters.push_back(argument.type());
      if (signature && *signature != here) {
        throw lts::InputError(
            fmt::format("--stub: {} is called with other types at {}; give it one prototype", name, where));
      }
      signature = here;
    }
  }
  if (!signature) throw lts::InputError(fmt::format("--stub: no task, ISR, hook or callback calls '{}'", name));
  return *signature;
}

void inline_stub(program::Program& program, std::size_t number, const Stub& stub,
                 const std::optional<Examples>& allowed, bool is_certain) {
  for (program::Thread& thread : program.threads) {
    std::vector<program::Statement> statements;
    program::LocationId unused = thread.location_count();
    for (const program::Statement& statement : thread.statements()) {
      if (!calls_stub(statement, number)) {
        statements.push_back(statement);
        continue;
      }
      program::LocationId at = statement.source;
      for (program::Statement& step : Replacement(program, statement, stub).statements(number, allowed, is_certain)) {
        step.source = at;
        step.target = at = unused++;
        statements.push_back(std::move(step));
      }
      statements.back().target = statement.target;
    }
    if (unused == thread.location_count()) continue;
    program::Thread rewritten(thread.name, std::move(statements), 0, thread.exit());
    rewritten.place = thread.place;
    rewritten.end = thread.end;
    rewritten.parameters = thread.parameters;
    rewritten.result = thread.result;
    thread = std::move(rewritten);
  }
}

}  // namespace proviso::osek
