#include "osek/refinement/blocking.hpp"

#include <algorithm>
#include <bit>

namespace proviso::osek {
namespace {

/// Walks one round of a loop with given events, knowing only the values that come from GetEvent.
class Round {
 public:
  Round(const Subjects& subjects, ThreadId thread, LocationId head, const std::set<LocationId>& body)
      : subjects_(subjects), system_(subjects.system), thread_(thread), head_(head), body_(body) {}

  /// Whether a way leads back to the head on which the events stay as they are, and no wait blocks.
  bool may_be_idle(Integer events) {
    constexpr std::size_t most_steps = 1'000'000;
    std::set<std::pair<LocationId, Known>> seen{{head_, {}}};
    for (std::vector open(seen.begin(), seen.end()); !open.empty();) {
      const auto [location, before] = std::move(open.back());
      open.pop_back();
      for (const Statement& statement : system_.code(thread_).from(location)) {
        Known known = before;
        if (!body_.contains(statement.target) || !goes_on(statement, events, known)) continue;
        if (statement.target == head_ || ++steps_ > most_steps) return true;
        if (seen.emplace(statement.target, known).second) open.emplace_back(statement.target, std::move(known));
      }
    }
    return false;
  }

 private:
  using Known = std::map<VariableId, Integer>;

  [[nodiscard]] Expr with(const Known& known, const Expr& expression) const {
    return system_.narrowed(substitute(expression, [&](const Expr& variable) {
      const auto found = known.find(variable.id());
      return found == known.end() ? variable : Expr::constant(variable.type(), found->second);
    }));
  }

  /// The first argument of a call, if it has only one value.
  [[nodiscard]] std::optional<Integer> argument_of(const Statement& call, const Known& known) const {
    const std::vector<Range>& ranges = system_.fact(thread_, call).arguments;
    if (ranges.empty()) return std::nullopt;
    if (ranges.front().size() == 1) return ranges.front().low;
    const Expr value = with(known, call.arguments.front());
    return value.is_constant() ? std::optional(value.value()) : std::nullopt;
  }

  bool goes_on(const Statement& statement, Integer events, Known& known) const {
    if (!system_.fact(thread_, statement).is_alive || with(known, statement.condition).is_false()) return false;
    const auto argument = statement.kind == Statement::Kind::Call ? argument_of(statement, known) : std::nullopt;
    // Inside a critical section these calls may fail, and then do nothing.
    const Sections& sections = subjects_.uses.sections[thread_];
    const bool succeeds = argument && sections.are_known() && sections.at(statement.source) == none;
    if (succeeds && is_call(statement, Service::WaitEvent) && (events & *argument) == 0) return false;
    if (succeeds && is_call(statement, Service::ClearEvent) && (events & *argument) != 0) return false;

    const auto is_known = [&](VariableId id) { return known.contains(id); };
    const bool derives =
        statement.kind == Statement::Kind::Assign && statement.value.type().is_integer() &&
        std::ranges::any_of(system_.flows[thread_].reads(system_.code(thread_).id_of(statement)), is_known);
    const Expr value = derives ? with(known, statement.value) : Expr();
    for (const VariableId written : statement.writes()) known.erase(written);
    if (derives && value.is_constant() && subjects_.uses.writers[statement.variable].size() == 1) {
      known[statement.variable] = value.value();
    }
    if (succeeds && is_call(statement, Service::GetEvent) && *argument == system_.roles[thread_].object &&
        statement.results.size() == 2) {
      known[statement.results[0]] = static_cast<Integer>(Status::Ok);
      known[statement.results[1]] = events;
    }
    std::erase_if(known, [&](const auto& entry) {
      return system_.program.variables[entry.first].storage == program::Storage::Local &&
             !std::ranges::binary_search(system_.flows[thread_].live(statement.target), entry.first);
    });
    return true;
  }

  const Subjects& subjects_;
  const System& system_;
  ThreadId thread_;
  LocationId head_;
  const std::set<LocationId>& body_;
  std::size_t steps_ = 0;
};

/// All the bits that a call or an alarm can set for the task.
Integer events_of(const Subjects& subjects, ThreadId thread) {
  const System& system = subjects.system;
  Integer bits = 0;
  for (const Line& rouser : subjects.uses.rousers[thread]) {
    const Statement& call = system.statement(rouser.thread, rouser.statement);
    const std::vector<Range>& arguments = system.fact(rouser.thread, call).arguments;
    if (is_call(call, Service::SetEvent)) {
      const Range& mask = arguments.back();
      const auto width = std::bit_width(static_cast<std::uint64_t>(mask.low < 0 ? -1 : mask.high));
      bits |= mask.size() == 1 && mask.low >= 0 ? mask.low : (Integer{1} << width) - 1;
    } else if (is_call(call, Service::Expire)) {
      const Alarm& alarm = system.configuration.alarms[arguments.front().low];
      if (alarm.action == Alarm::Action::SetEvent) bits |= system.configuration.events[alarm.event].mask;
    }
  }
  return bits;
}

}  // namespace

bool must_block(const Subjects& subjects, ThreadId thread, LocationId head, const std::set<LocationId>& body) {
  constexpr int most_events = 12;
  const System& system = subjects.system;
  if (!system.is(thread, Role::Kind::Task) || system.task_of(thread).awaited == none) return false;
  const auto all = static_cast<std::uint64_t>(events_of(subjects, thread));
  if (std::popcount(all) > most_events) return false;
  Round round(subjects, thread, head, body);
  for (std::uint64_t events = all;; events = (events - 1) & all) {
    if (round.may_be_idle(events)) return false;
    if (events == 0) return true;
  }
}

}  // namespace proviso::osek
