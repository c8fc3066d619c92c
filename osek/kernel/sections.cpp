#include "osek/kernel/sections.hpp"

namespace proviso::osek {
namespace {

using Holds = KernelState::List<KernelState::Hold>;

/// What the thread holds after a call that opens or closes a section. Nothing if the call may fail.
std::optional<Holds> holds_after(const System& system, const Kernel& kernel, ThreadId thread, const Statement& call,
                                 Holds before) {
  KernelState state{.phase = KernelState::Phase::Running, .holds = std::move(before)};
  if (system.is(thread, Role::Kind::Task)) {
    state.running = system.roles[thread].object;
  } else {
    state.frames = {thread};
  }
  const std::vector<Outcome> outcomes = kernel.call(state, thread, call, system.arguments(thread, call));
  if (outcomes.size() != 1 || !outcomes.front().fault.empty()) return std::nullopt;
  return outcomes.front().state.holds;
}

}  // namespace

Sections::Sections(const System& system, const Kernel& kernel, ThreadId thread) {
  const program::Thread& code = system.code(thread);
  std::vector<std::optional<std::uint32_t>> on_arrival(code.location_count());
  std::vector<std::uint32_t> innermost(code.location_count(), none);
  std::vector<Holds> held_in;
  const auto holds_in = [&](std::uint32_t section) { return section == none ? Holds() : held_in[section]; };
  on_arrival[0] = none;
  for (std::vector<LocationId> open{0}; !open.empty();) {
    const LocationId location = open.back();
    open.pop_back();
    std::uint32_t section = innermost[location] = *on_arrival[location];
    for (const Statement& statement : code.from(location)) {
      if (!system.fact(thread, statement).is_alive) continue;
      if (statement.kind == Statement::Kind::Call && opens_or_closes_section(service_of(statement))) {
        const std::optional<Holds> holds = holds_after(system, kernel, thread, statement, holds_in(section));
        if (!holds) return;
        if (holds->size() > holds_in(section).size()) {
          sections_.push_back({section, {location}});
          held_in.push_back(*holds);
          section = innermost[location] = sections_.size() - 1;
        } else {
          sections_[section].brackets.push_back(location);
          section = sections_[section].outer;
          if (*holds != holds_in(section)) return;
        }
      }
      std::optional<std::uint32_t>& known = on_arrival[statement.target];
      if (known && *known != section) return;
      if (!known) open.push_back(statement.target);
      known = section;
    }
  }
  innermost_ = std::move(innermost);
}

}  // namespace proviso::osek
