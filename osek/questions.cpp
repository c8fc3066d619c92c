#include "osek/questions.hpp"

#include <algorithm>

namespace proviso::osek {
namespace {

/// Whether each expiry of the alarm is one of a cycle.
bool is_always_cyclic(const Subjects& subjects, ObjectId id) {
  const System& system = subjects.system;
  const Alarm& alarm = system.configuration.alarms[id];
  const auto may_set_once = [&](const Line& line) {
    const Statement& call = system.statement(line.thread, line.statement);
    const std::vector<Range>& arguments = system.fact(line.thread, call).arguments;
    return !is_call(call, Service::CancelAlarm) && (arguments.size() < 3 || arguments[2].meets({0, 0}));
  };
  return (alarm.autostart.empty() || alarm.cycle != 0) &&
         std::ranges::none_of(subjects.uses.writes[system.alarms[id].cycle], may_set_once);
}

class QuestionFinder {
 public:
  explicit QuestionFinder(const Subjects& subjects) : subjects_(subjects), system_(subjects.system) {}

  std::vector<Question> find() && {
    for (const program::Place& place : system_.program.assertions) at(Kind::Assert, place);
    for (ThreadId thread = 0; thread < system_.thread_count(); ++thread) {
      for (const Statement& statement : system_.code(thread).statements()) add_statement(thread, statement);
      add_end(thread);
    }
    for (VariableId id = 0; id < system_.first_kernel_variable; ++id) add_races(id);
    for (std::uint32_t monitor = 0; monitor < subjects_.monitors.size(); ++monitor) {
      named(Kind::Property, subjects_.monitors[monitor].property().name, {})
          .sites.push_back({Site::Form::Property, none, monitor});
    }
    std::vector<Question> all;
    all.reserve(questions_.size());
    for (auto& entry : questions_) all.push_back(std::move(entry.second));
    return all;
  }

 private:
  Question& named(Kind kind, const std::string& name, program::Place place) {
    return questions_.try_emplace({kind, place, name}, Question{kind, name, place}).first->second;
  }
  Question& at(Kind kind, program::Place place) { return named(kind, system_.program.where(place), place); }

  void add_statement(ThreadId thread, const Statement& statement) {
    const StatementId id = system_.code(thread).id_of(statement);
    const program::Ranges::Fact& fact = system_.fact(thread, statement);
    if (statement.kind == Statement::Kind::Check) {
      constexpr std::array kinds{Kind::Assert, Kind::Bounds, Kind::Division, Kind::Bounds};
      Question& question = at(kinds[static_cast<std::size_t>(statement.hazard)], statement.place);
      if (fact.may_fail) question.sites.push_back({Site::Form::Check, thread, id});
      if (fact.is_alive) question.passes.push_back({Site::Form::Reach, thread, id});
    }
    if (fact.is_alive && statement.kind == Statement::Kind::Call) add_call(thread, statement);
  }

  void add_call(ThreadId thread, const Statement& call) {
    const Service service = service_of(call);
    const Site site{Site::Form::Call, thread, system_.code(thread).id_of(call)};
    if (service == Service::Expire) {
      const ObjectId id = call.arguments.front().value();
      const Alarm& alarm = system_.configuration.alarms[id];
      const bool only_overruns = alarm.action == Alarm::Action::ActivateTask && is_always_cyclic(subjects_, id);
      if (alarm.action == Alarm::Action::Callback || (only_overruns && !system_.overrun_is_error)) return;
      named(Kind::Service, alarm.name, {}).sites.push_back(site);
    } else if (service != Service::Note && call.place.line != 0) {
      at(Kind::Service, call.place).sites.push_back(site);
    }
    if (service == Service::WaitEvent && system_.is(thread, Role::Kind::Task) &&
        system_.task_of(thread).awaited != none) {
      named(Kind::Wait, system_.name(thread), system_.code(thread).place).sites = {{Site::Form::Wait, thread}};
    }
  }

  void add_end(ThreadId thread) {
    const program::Thread& code = system_.code(thread);
    if (system_.is(thread, Role::Kind::Tick) || (thread == system_.main && code.place.line == 0)) return;
    named(system_.is(thread, Role::Kind::Task) ? Kind::Termination : Kind::Service, system_.name(thread), code.end)
        .sites.push_back({Site::Form::Return, thread});
  }

  void add_races(VariableId id) {
    std::map<ThreadId, bool> users;  // Whether each writes.
    for (const auto& [thread, statement] : subjects_.uses.accesses[id]) {
      users[thread] |= system_.access(thread, system_.statement(thread, statement))->is_write;
    }
    if (users.empty()) return;
    const program::Variable& variable = system_.program.variables[id];
    Question& question = named(Kind::Race, variable.name, variable.place);
    for (const auto& [cut, cut_writes] : users) {
      for (const auto& [other, other_writes] : users) {
        if ((cut_writes || other_writes) && system_.may_preempt(other, cut)) {
          question.sites.push_back({Site::Form::Race, cut, id, other});
        }
      }
    }
  }

  const Subjects& subjects_;
  const System& system_;
  std::map<std::tuple<Kind, program::Place, std::string>, Question> questions_;
};

}  // namespace

std::vector<Question> questions_of(const Subjects& subjects) { return QuestionFinder(subjects).find(); }

std::vector<Site> unsupported_sites(const System& system) {
  std::vector<Site> sites;
  for (ThreadId thread = 0; thread < system.thread_count(); ++thread) {
    for (const Statement& statement : system.code(thread).statements()) {
      if (statement.kind != Statement::Kind::Unsupported || !system.fact(thread, statement).is_alive) continue;
      sites.push_back({Site::Form::Reach, thread, system.code(thread).id_of(statement)});
    }
  }
  return sites;
}

}  // namespace proviso::osek
