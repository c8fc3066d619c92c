#include "cli/simulate/console.hpp"

#include <algorithm>
#include <iostream>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include "cli/command.hpp"
#include "cli/report/trace_text.hpp"
#include "cli/simulate/trace_file.hpp"

namespace proviso::cli {
namespace {

constexpr std::string_view console_help =
    "NUMBER, ACTION  take a step of the list; write \"step ACTION\" if a command has its name\n"
    "back [N]        take steps back\n"
    "forward [N]     take them again\n"
    "random [N]      take steps at random\n"
    "list            show the steps that can come next\n"
    "state           show the state of each component\n"
    "trace           show the run so far\n"
    "save FILE       write it, for --replay\n"
    "quit\n";

std::uint64_t repetitions(const std::string& argument) {
  if (argument.empty()) return 1;
  if (const auto number = whole_number(argument)) return *number;
  throw lts::InputError("'" + argument + "' is not a number of steps");
}

}  // namespace

std::vector<lts::Step> Console::menu() const {
  constexpr std::size_t most_ways = 1000;
  std::vector<lts::Step> steps;
  for (const lts::ActionId action : simulator_.enabled()) {
    std::ranges::move(simulator_.ways(action, most_ways), std::back_inserter(steps));
  }
  return steps;
}

void Console::step(const std::string& choice) {
  const lts::Network& network = simulator_.network();
  std::vector<lts::Step> steps = menu();
  std::vector<std::string> names;
  names.reserve(steps.size());
  for (const lts::Step& offered : steps) names.emplace_back(network.actions->label(offered.action));
  if (const auto number = whole_number(choice); number && *number >= 1 && *number <= steps.size()) {
    steps = {steps[*number - 1]};
  } else {
    std::erase_if(steps, [&](const lts::Step& offered) { return !is_called(network, offered.action, choice); });
  }
  if (steps.empty()) throw lts::InputError("'" + choice + "' cannot happen now" + lts::did_you_mean(choice, names));
  if (steps.size() > 1) {
    throw lts::InputError(fmt::format("'{}' can happen in {} ways; choose one by its number", choice, steps.size()));
  }
  undone_.clear();
  simulator_.take(std::move(steps.front()));
}

void Console::run_at_random(std::uint64_t steps) {
  constexpr lts::Work work_of_a_step = 16;
  for (; steps != 0; --steps) {
    std::optional<lts::Step> next = simulator_.random_step(random_);
    if (!next) return;
    budget_.charge(work_of_a_step);
    undone_.clear();
    simulator_.take(std::move(*next));
  }
}

void Console::save(const std::string& path) const {
  replace_file(path, [&](std::ostream& out) { write_saved_form(out, simulator_); });
}

Console::Outcome Console::outcome() const {
  lts::Replay replay(simulator_.network(), simulator_.check());
  if (!replay.take(simulator_.trace())) throw std::logic_error("the simulated run does not replay");
  if (simulator_.has_failed()) return Outcome::Error;
  if (!simulator_.enabled().empty()) return Outcome::Running;
  // Under the rules of a safety check, a component in ERROR or an absent property can be what stops the run.
  return simulator_.check() || replay.is_deadlocked() ? Outcome::Deadlock : Outcome::End;
}

std::string Console::trace_text(std::size_t cycle_start) const {
  Story story(simulator_.network(), simulator_.trace());
  story.cycle_start = cycle_start;
  return trace_table(story, terminal_);
}

std::string Console::menu_text() const {
  const std::string when = "after " + counted(simulator_.trace().size(), "step");
  const Outcome now = outcome();
  if (now == Outcome::End) return fmt::format("{} {}\n", terminal_.paint(Ink::Green, "END"), when);
  if (now != Outcome::Running) {
    return fmt::format("{} {}\n", terminal_.paint(Ink::Red, now == Outcome::Error ? "ERROR" : "deadlock"), when);
  }
  std::string text = "enabled " + when + ":\n";
  const Story options(simulator_.network(), menu());
  std::size_t width = 0, number = 0;
  for (const Story::Step& option : options.steps) width = std::max(width, text_width(option.caption()));
  for (const Story::Step& option : options.steps) {
    text += fmt::format("{:>4}) {}{:{}}{}\n", ++number, terminal_.paint(Ink::Bold, option.caption()), "",
                        2 + width - text_width(option.caption()), moves_text(option, options.network, terminal_));
  }
  return text;
}

std::string Console::states_text() const {
  std::string text;
  for (lts::ComponentId id = 0; id < simulator_.states().size(); ++id) {
    const lts::Component& component = simulator_.network().components[id];
    if (component.is_property && simulator_.check().value_or(id) != id) continue;
    text +=
        terminal_.paint(Ink::Plain, component.name + "=" + state_name(*component.lts, simulator_.states()[id])) + "\n";
  }
  return text;
}

std::string Console::steps_text(std::size_t first) const {
  const lts::Trace& trace = simulator_.trace();
  const Story story(simulator_.network(), {trace.begin() + std::min(first, trace.size()), trace.end()});
  std::string text;
  for (const Story::Step& taken : story.steps) {
    text += fmt::format("step {}: {}\n", ++first, terminal_.paint(Ink::Bold, taken.caption()));
  }
  return text;
}

void Console::obey(const std::string& line) {
  const std::string verb = line.substr(0, line.find(' ')), argument = boost::trim_copy(line.substr(verb.size()));
  const std::size_t before = simulator_.trace().size();
  if (verb == "help" || verb == "?") return print(console_help);
  if (verb == "state") return print(states_text());
  if (verb == "trace") return print(trace_text(before));
  if (verb == "save") {
    if (argument.empty()) throw lts::InputError("save needs the name of a file");
    return save(argument);
  }
  if (verb == "back") {
    for (std::uint64_t left = repetitions(argument); left != 0 && !simulator_.trace().empty(); --left) {
      undone_.push_back(simulator_.trace().back());
      simulator_.back();
    }
  } else if (verb == "forward") {
    for (std::uint64_t left = repetitions(argument); left != 0 && !undone_.empty(); --left) {
      simulator_.take(std::move(undone_.back()));
      undone_.pop_back();
    }
  } else if (verb == "random") {
    run_at_random(repetitions(argument));
  } else if (verb != "list") {
    step(verb == "step" && !argument.empty() ? argument : line);
  }
  const std::string next = menu_text();
  print(steps_text(before) + next);
}

void Console::converse() {
  const bool is_typed = isatty(STDIN_FILENO) != 0;
  if (is_typed) print_note("Type a number, an action, or help.\n");
  for (std::string line;;) {
    if (is_typed) print_note("> ");
    const bool has_line = static_cast<bool>(std::getline(std::cin, line));
    if (const char* reason = budget_.limits().stop_reason()) throw lts::Stopped(reason);
    if (!has_line) return;
    boost::trim(line);
    if (line == "quit") return;
    try {
      if (!line.empty()) obey(line);
    } catch (const lts::InputError& error) {
      if (!is_typed) throw;
      print_note(error.what());
    }
  }
}

}  // namespace proviso::cli
