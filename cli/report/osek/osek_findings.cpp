#include "cli/report/osek/osek_findings.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace proviso::cli {

std::string census_of(const osek::Configuration& configuration) {
  std::vector parts{counted(configuration.tasks.size(), "task")};
  const auto add = [&](std::size_t count, std::string_view noun) {
    if (count != 0) parts.push_back(counted(count, noun));
  };
  add(configuration.isrs.size(), "ISR");
  add(configuration.resources.size() -
          std::ranges::count(configuration.resources, osek::Resource::Kind::Scheduler, &osek::Resource::kind),
      "resource");
  add(configuration.events.size(), "event");
  add(configuration.counters.size(), "counter");
  add(configuration.alarms.size(), "alarm");
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string caption_of(const osek::Happening& happening, const program::Program& program) {
  if (happening.place.line == 0) return fmt::format("{}: {}", happening.actor, happening.text);
  return fmt::format("{} {}: {}", happening.actor, program.where(happening.place), happening.text);
}

std::vector<std::string> unreached_assertions(const osek::Report& report) {
  std::vector<std::string> names;
  for (const osek::Check& check : report.checks) {
    if (check.is_reached == false) names.push_back(check.name);
  }
  return names;
}

std::optional<lts::Diagnostic> locate(program::Place place, const program::Program& program) {
  if (place.line == 0) return std::nullopt;
  const lts::Source& source = *program.files.at(place.file);
  const std::string& text = source.text;
  std::size_t offset = 0;
  for (std::uint32_t line = 1; line < place.line && offset < text.size(); ++line) {
    offset = std::min(text.find_first_of("\r\n", offset), text.size());
    offset += text.compare(offset, 2, "\r\n") == 0 ? 2 : 1;
  }
  return lts::Diagnostic::at(source, offset + std::max(place.column, 1U) - 1, {});
}

bool is_detail(const osek::Happening& happening) {
  using Type = osek::Happening::Type;
  return happening.type == Type::Read || happening.type == Type::Write || happening.type == Type::Branch;
}

std::string_view to_string(osek::Kind kind) { return osek::kind_names.at(static_cast<std::size_t>(kind)); }

std::string_view to_string(osek::Happening::Type type) {
  constexpr std::array names{"activate",  "release", "start", "resume", "preempt", "wait",
                             "terminate", "enter",   "leave", "tick",   "call",    "note",
                             "input",     "read",    "write", "branch", "failure"};
  static_assert(names.size() == static_cast<std::size_t>(osek::Happening::Type::Failure) + 1);
  return names.at(static_cast<std::size_t>(type));
}

std::string_view to_string(osek::Role::Kind role) {
  constexpr std::array names{"task", "isr", "hook", "callback", "main", "counter"};
  return names.at(static_cast<std::size_t>(role));
}

std::string describe_configuration(const osek::Configuration& configuration) {
  const auto users_of = [&](const std::vector<osek::ObjectId>& resources) {
    std::string text;
    for (const osek::ObjectId id : resources)
      text += (text.empty() ? ", uses " : " ") + configuration.resources[id].name;
    return text;
  };
  std::string text;
  for (const osek::Task& task : configuration.tasks) {
    text += fmt::format("task {}: priority {}, {}, {}, {}{}{}\n", task.name, task.priority,
                        task.is_extended ? "extended" : "basic", task.is_preemptive ? "preemptive" : "not preemptive",
                        counted(task.activations, "activation"), task.autostart.empty() ? "" : ", starts by itself",
                        users_of(task.resources));
  }
  for (const osek::Isr& isr : configuration.isrs) {
    text +=
        fmt::format("ISR {}: category {}, {}{}\n", isr.name, isr.category,
                    isr.priority ? fmt::format("priority {}", *isr.priority) : "any priority", users_of(isr.resources));
  }
  for (const osek::Event& event : configuration.events)
    text += fmt::format("event {}: {:#x}\n", event.name, event.mask);
  for (const osek::Counter& counter : configuration.counters) {
    text += fmt::format("counter {}: 0 to {}\n", counter.name, counter.max_value);
  }
  for (const osek::Alarm& alarm : configuration.alarms) {
    using Action = osek::Alarm::Action;
    text += fmt::format("alarm {}: on {}, ", alarm.name, configuration.counters[alarm.counter].name);
    if (alarm.action == Action::SetEvent) text += fmt::format("sets {} of ", configuration.events[alarm.event].name);
    if (alarm.action == Action::ActivateTask) text += "activates ";
    text += alarm.action == Action::Callback ? "calls " + alarm.callback : configuration.tasks[alarm.task].name;
    if (!alarm.autostart.empty()) text += fmt::format(" after {}", counted(alarm.time, "tick"));
    text += !alarm.autostart.empty() && alarm.cycle != 0 ? fmt::format(", then every {}\n", alarm.cycle) : "\n";
  }
  return text;
}

}  // namespace proviso::cli
