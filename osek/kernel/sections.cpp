#include "osek/kernel/sections.hpp"

namespace proviso::osek {
namespace {

KernelState running_alone(const System& system, ThreadId thread) {
  if (!system.is(thread, Role::Kind::Task)) return {.phase = KernelState::Phase::Running, .frames = {thread}};
  return {.phase = KernelState::Phase::Running, .running = system.roles[thread].object};
}

}  // namespace

Sections::Sections(const System& system, const Kernel& kernel, ThreadId thread) {
  const program::Thread& code = system.code(thread);
  std::vector<Section> sections;
  std::vector<std::optional<std::uint32_t>> on_arrival(code.location_count());
  std::vector<std::uint32_t> innermost(code.location_count(), none);
  const KernelState outside = running_alone(system, thread);
  const auto state_in = [&](std::uint32_t section) { return section == none ? outside : sections[section].inside; };
  on_arrival[0] = none;
  for (std::vector<LocationId> open{0}; !open.empty();) {
    const LocationId location = open.back();
    open.pop_back();
    std::uint32_t section = innermost[location] = *on_arrival[location];
    for (const Statement& statement : code.from(location)) {
      if (!system.fact(thread, statement).is_alive) continue;
      if (statement.kind == Statement::Kind::Call && opens_or_closes_section(service_of(statement))) {
        const KernelState before = state_in(section);
        const std::vector<Outcome> outcomes =
            kernel.call(before, thread, statement, system.arguments(thread, statement));
        if (outcomes.size() != 1 || !outcomes.front().fault.empty()) return;
        const KernelState& after = outcomes.front().state;
        if (after.holds.size() > before.holds.size()) {
          sections.push_back({section, {location}, after});
          section = innermost[location] = sections.size() - 1;
        } else {
          sections[section].brackets.push_back(location);
          section = sections[section].outer;
          if (after != state_in(section)) return;
        }
      }
      std::optional<std::uint32_t>& known = on_arrival[statement.target];
      if (known && *known != section) return;
      if (!known) open.push_back(statement.target);
      known = section;
    }
  }
  sections_ = std::move(sections);
  innermost_ = std::move(innermost);
}

}  // namespace proviso::osek
