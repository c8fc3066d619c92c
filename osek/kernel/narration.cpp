#include "osek/kernel/narration.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace proviso::osek {
namespace {

using lts::guarded::Op;
using Type = Happening::Type;

constexpr std::ptrdiff_t kept_of_a_loop = 50;

class Narrator {
 public:
  Narrator(const System& system, std::span<const Monitor> monitors)
      : system_(system), monitors_(monitors), run_(system, monitors) {
    run_.on_step = [this](const Execution::Step& step) { tell(step); };
    if (system.code(system.main).place.line != 0)
      add(Type::Enter, system.main, system.code(system.main).place, "begins");
  }

  std::vector<Happening> narrate(const Script& script, const Site& site) && {
    run_.follow(script);
    const auto& failures = run_.failures();
    const bool has_failed = site.form == Site::Form::Wait
                                ? run_.state().is_waiting(system_.roles[site.thread].object)
                                : std::ranges::contains(failures, site, &Execution::Failure::site);
    if (!has_failed) throw std::logic_error("a trace does not replay to its failure");
    tell_failure(site);
    return std::move(trace_);
  }

 private:
  void add(Type type, ThreadId thread, program::Place place, std::string text, std::vector<Integer> values = {}) {
    trace_.push_back(
        {type, system_.name(thread), system_.roles[thread].kind, place, std::move(text), std::move(values)});
    computed_ = type >= Type::Read && type <= Type::Branch ? computed_ + 1 : 0;
    if (computed_ == 0) left_out_ = 0;
    if (computed_ == 4 * kept_of_a_loop) leave_out();
  }

  /// Of a long computation, which has no input and no call, only the beginning and the end are told.
  void leave_out() {
    const auto gap = trace_.end() - 3 * kept_of_a_loop;
    left_out_ += 2 * kept_of_a_loop - (left_out_ == 0 ? 0 : 1);
    *gap = {Type::Branch, gap->actor, gap->role, gap->place, fmt::format("… {} more steps …", left_out_)};
    trace_.erase(gap + 1, gap + 2 * kept_of_a_loop);
    computed_ = 2 * kept_of_a_loop + 1;
  }

  /// Where a thread stands.
  [[nodiscard]] program::Place place_of(ThreadId thread, LocationId location) const {
    const auto ways = system_.code(thread).from(location);
    return ways.empty() ? system_.code(thread).end : ways.front().place;
  }

  void tell(const Execution::Step& step) {
    last_ = {step.thread, step.statement};
    if (step.outcome == nullptr) {
      if (!system_.is(step.thread, Role::Kind::Tick)) tell_statement(step.thread, *step.statement);
      return;
    }
    const Outcome& outcome = *step.outcome;
    const std::string call = step.statement == nullptr ? "" : tell_call(step);
    if (!outcome.fault.empty()) {
      fault_ = fmt::format("{} {}", call.empty() ? system_.name(step.thread) : call, outcome.fault);
      if (outcome.status != Status::Ok) fault_ += fmt::format(": {}", status_of(outcome));
    }
    for (const Notice& notice : outcome.notices) tell_notice(notice, step);
  }

  static std::string_view status_of(const Outcome& outcome) {
    return status_names[static_cast<std::size_t>(outcome.status)];
  }

  void tell_notice(const Notice& notice, const Execution::Step& step) {
    const auto [type, thread] = notice;
    const program::Thread& code = system_.code(thread);
    if (system_.is(thread, Role::Kind::Tick)) return type == Type::Enter ? tell_tick(thread) : void();
    if (thread == system_.main && code.place.line == 0) return;
    const bool is_own_call = step.thread == thread && step.statement != nullptr;
    const program::Place here = is_own_call ? step.statement->place : place_of(thread, run_.location(thread));
    switch (type) {
      case Type::Activate:
        return add(type, thread, {}, "is activated");
      case Type::Release:
        return add(type, thread, {}, "is released");
      case Type::Start:
        return add(type, thread, code.place, "starts");
      case Type::Enter:
        return add(type, thread, code.place, system_.is(thread, Role::Kind::Isr) ? "interrupts" : "begins");
      case Type::Resume:
        return add(type, thread, here, "resumes");
      case Type::Preempt: {
        const ThreadId winner = system_.tasks[step.outcome->state.ready.front().task].thread;
        return add(type, thread, here, "is preempted by " + system_.name(winner));
      }
      case Type::Wait:
        waits_at_[thread] = last_call_[thread];
        return add(type, thread, last_call_[thread], "waits");
      default:
        return add(type, thread, type == Type::Leave ? here : last_call_[thread],
                   type == Type::Leave ? "returns" : "ends");
    }
  }

  /// Ticks at which nothing else happens are counted together.
  void tell_tick(ThreadId tick) {
    if (trace_.empty() || trace_.back().type != Type::Tick || trace_.back().actor != system_.name(tick)) {
      add(Type::Tick, tick, {}, "", {0});
    }
    const Integer count = ++trace_.back().values.front();
    trace_.back().text = count == 1 ? "ticks" : fmt::format("ticks {} times", count);
  }

  /// Returns the call without its result.
  std::string tell_call(const Execution::Step& step) {
    const Service service = service_of(*step.statement);
    const Outcome& outcome = *step.outcome;
    std::vector<Integer> values;
    std::vector<std::string> shown;
    for (const Expr& argument : step.arguments) {
      values.push_back(argument.value());
      shown.push_back(fmt::to_string(argument.value()));
    }
    if (outcome.object != none && !shown.empty()) shown.front() = system_.name(subject_of(service), outcome.object);
    const bool has_mask =
        service == Service::SetEvent || service == Service::ClearEvent || service == Service::WaitEvent;
    if (has_mask && !values.empty()) shown.back() = events_in(values.back());
    std::string call = service == Service::Expire ? fmt::format("alarm {}", shown.front())
                                                  : fmt::format("{}({})", name_of(service), fmt::join(shown, ", "));
    std::string text = service == Service::Expire ? call + " expires" : call;
    if (outcome.status != Status::Ok) {
      text += service == Service::Expire && outcome.status == Status::Limit ? ", and the activation is lost"
                                                                            : fmt::format(" = {}", status_of(outcome));
    }
    last_call_[step.thread] = step.statement->place;
    if (service == Service::WaitEvent) awaited_[step.thread] = shown.empty() ? "" : shown.back();
    if (step.thread != system_.main || step.statement->place.line != 0) {
      add(service == Service::Note ? Type::Note : Type::Call, step.thread, step.statement->place, text, values);
    }
    return call;
  }

  /// Tasks may use one bit for different events, so a name is given only where it is the only one.
  [[nodiscard]] std::string events_in(Integer mask) const {
    std::vector<std::string> names;
    const std::vector<Event>& events = system_.configuration.events;
    for (const Event& event : events) {
      const auto overlaps = [&](const Event& other) { return (other.mask & event.mask) != 0; };
      if ((mask & event.mask) != event.mask || std::ranges::count_if(events, overlaps) != 1) continue;
      names.push_back(event.name);
      mask ^= event.mask;
    }
    if (mask != 0 || names.empty()) names.push_back(fmt::format("{:#x}", static_cast<std::uint64_t>(mask)));
    return fmt::to_string(fmt::join(names, " | "));
  }

  /// `name = value` for a variable, or for one cell of it. Empty for a temporary.
  [[nodiscard]] std::string shown(VariableId id, const std::optional<Expr>& index, const Expr& value) const {
    const program::Variable& variable = system_.program.variables[id];
    if (variable.name.empty() || variable.is_pointer || value.type().is_array()) return {};
    std::string name = variable.name;
    if (index) {
      const std::size_t brackets = name.find("[]");
      const bool has_one_index = brackets != std::string::npos && brackets == name.rfind("[]");
      const Integer cell = run_.memory().value(*index);
      if (has_one_index) name.insert(brackets + 1, fmt::to_string(cell));
      if (!has_one_index)
        name += brackets == std::string::npos ? fmt::format("[{}]", cell) : fmt::format(" (cell {})", cell);
    }
    return fmt::format("{} = {}", name, run_.memory().value(value));
  }

  void tell_statement(ThreadId thread, const Statement& statement) {
    const auto tell_if = [&](Type type, const std::string& text) {
      if (!text.empty()) add(type, thread, statement.place, type == Type::Read ? "reads " + text : text);
    };
    if (statement.kind == Statement::Kind::Branch) {
      // With one way on, it tells of the end of a local.
      tell_if(system_.code(thread).from(statement.source).size() > 1 ? Type::Branch : Type::Write, statement.text);
    }
    if (statement.writes().empty()) return;
    const Expr& written = system_.read(statement.variable);
    if (statement.kind == Statement::Kind::Choose) {
      const bool is_told = statement.choice != program::Choice::Clobber || run_.script().steps == last_input();
      if (!is_told || statement.text.empty()) return;
      tell_if(Type::Input, written.type().is_array()
                               ? (statement.choice == program::Choice::Clobber
                                      ? statement.text + " fills " + system_.program.variables[written.id()].name
                                      : statement.text + " is filled")
                               : fmt::format("{} = {}", statement.text, run_.memory().value(written)));
      return;
    }
    if (const auto access = system_.access(thread, statement); access && !access->is_write) {
      const bool index_is_gone = access->index && std::ranges::contains(variables_of(*access->index), written.id());
      if (!index_is_gone) tell_if(Type::Read, shown(access->variable, access->index, written));
    }
    const bool is_one_cell = statement.value.op() == Op::Store && statement.value[0].op() == Op::Variable;
    if (!is_one_cell) return tell_if(Type::Write, shown(written.id(), {}, written));
    if (std::ranges::contains(variables_of(statement.value[1]), written.id())) return;
    tell_if(Type::Write,
            shown(written.id(), statement.value[1], Expr::make(Op::Select, {written, statement.value[1]})));
  }

  [[nodiscard]] std::uint64_t last_input() const {
    return run_.script().decisions.empty() ? 0 : run_.script().decisions.back().step + 1;
  }

  void tell_failure(const Site& site) {
    const auto [thread, statement] = last_;
    const program::Place place = statement != nullptr ? statement->place : program::Place();
    switch (site.form) {
      case Site::Form::Check: {
        constexpr std::array texts{"the assertion {} fails", "{} is out of bounds", "{} divides by zero",
                                   "{} uses a local whose life has ended"};
        const char* text = texts[static_cast<std::size_t>(statement->hazard)];
        return add(Type::Failure, thread, place, fmt::format(fmt::runtime(text), '`' + statement->text + '`'));
      }
      case Site::Form::Race: {
        const LocationId cut_at = run_.location(site.thread);
        const auto verb = [this](ThreadId user, const Statement& use) {
          return system_.access(user, use)->is_write ? "write" : "read";
        };
        return add(Type::Failure, thread, place,
                   fmt::format("{} {}s {} while {} is cut off at {}, about to {} it", system_.name(thread),
                               verb(thread, *statement), system_.program.variables[site.index].name,
                               system_.name(site.thread), system_.program.where(place_of(site.thread, cut_at)),
                               verb(site.thread, system_.code(site.thread).from(cut_at).front())));
      }
      case Site::Form::Wait:
        return add(
            Type::Failure, site.thread, waits_at_[site.thread],
            fmt::format("{} waits for {}, which can no longer come", system_.name(site.thread), awaited_[site.thread]));
      case Site::Form::Property:
        trace_.push_back(trace_.empty() ? Happening{.actor = "main", .role = Role::Kind::Main} : trace_.back());
        trace_.back().type = Type::Failure;
        trace_.back().text = fmt::format("property {} does not allow this step", monitors_[site.index].property().name);
        return;
      default:
        return add(Type::Failure, thread, statement != nullptr ? place : system_.code(thread).end, fault_);
    }
  }

  const System& system_;
  std::span<const Monitor> monitors_;
  Execution run_;
  std::vector<Happening> trace_;
  std::pair<ThreadId, const Statement*> last_;
  std::string fault_;
  /// How many of the last happenings are reads, writes and branches; and how many of those are left out.
  std::ptrdiff_t computed_ = 0, left_out_ = 0;
  std::map<ThreadId, program::Place> last_call_, waits_at_;
  std::map<ThreadId, std::string> awaited_;
};

}  // namespace

std::vector<Happening> narrate(const System& system, std::span<const Monitor> monitors, const Script& script,
                               const Site& site) {
  return Narrator(system, monitors).narrate(script, site);
}

}  // namespace proviso::osek
