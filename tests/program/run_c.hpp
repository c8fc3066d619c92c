#pragma once
#include <algorithm>

#include "program/memory.hpp"
#include "program/sources.hpp"

namespace proviso::testing {

/// Links C text. The function `note` is the only primitive.
inline program::Program link_c(const std::string& text, std::vector<std::string> entries = {"main"},
                               const std::string& target = {}) {
  return program::Sources({.generated = {{"test.c", text}}, .target = target}).link({std::move(entries), {"note"}});
}

struct Execution {
  /// The arguments of all calls of primitives.
  std::vector<std::int64_t> notes;
  /// "returned", or what stopped it and the statement's text.
  std::string ending;
};

/// Runs one thread. Each Choose yields `chosen`, or what is nearest to it.
inline Execution execute(const program::Program& program, std::size_t number = 0, program::Integer chosen = 0) {
  using Kind = program::Statement::Kind;
  const program::Thread& thread = program.threads[number];
  program::Memory memory(program.variables);
  Execution execution{.ending = "returned"};
  for (program::LocationId location = 0, steps = 0; location != thread.exit(); ++steps) {
    if (steps == 1'000'000) return {execution.notes, "endless"};
    const auto arms = thread.from(location);
    const auto is_open = [&](const program::Statement& arm) {
      return arm.kind != Kind::Branch || memory.holds(arm.condition);
    };
    if (std::ranges::count_if(arms, is_open) != 1) return {execution.notes, "not exactly one way on"};
    const program::Statement& step = *std::ranges::find_if(arms, is_open);
    if (step.kind == Kind::Unsupported) return {execution.notes, "unsupported " + step.text};
    if (!memory.holds(step.condition)) {
      constexpr const char* hazards[] = {"assert ", "bounds ", "division ", "lifetime "};
      return {execution.notes,
              (step.kind == Kind::Assume ? "assume " : hazards[static_cast<int>(step.hazard)]) + step.text};
    }
    if (step.kind == Kind::Assign) memory.assign(step.variable, step.value);
    if (step.kind == Kind::Choose) {
      const program::Type type = program.variables[step.variable].read.type();
      memory.assign(step.variable, program::Expr::constant(type, std::clamp(chosen, step.range.low, step.range.high)));
    }
    for (const program::Expr& argument : step.arguments) execution.notes.push_back(memory.value(argument));
    location = step.target;
  }
  return execution;
}

}  // namespace proviso::testing
