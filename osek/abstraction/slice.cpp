#include "osek/abstraction/slice.hpp"

#include <algorithm>

namespace proviso::osek {
namespace {

bool is_scheduling(Service service) {
  using enum Service;
  return is_one_of(service, {TerminateTask, ChainTask, Schedule, WaitEvent, ClearEvent, StartOS, ShutdownOS});
}

/// A critical section in which nothing matters only delays a preemption. Whether the cone could see that delay.
bool sees_who_runs(const Subjects& subjects, std::span<const Site> sites, const Precision& precision) {
  const System& system = subjects.system;
  for (ThreadId thread = 0; thread < system.thread_count(); ++thread) {
    if (!precision.cone[thread]) continue;
    const auto asks = [&](StatementId id) {
      return is_one_of(service_of(system.statement(thread, id)), {Service::GetTaskID, Service::GetTaskState});
    };
    if (thread == system.hook(Hook::PreTask) || thread == system.hook(Hook::PostTask)) return true;
    if (std::ranges::any_of(subjects.uses.calls[thread], asks)) return true;
  }
  return std::ranges::contains(sites, Site::Form::Property, &Site::form);
}

}  // namespace

Slice::Slice(const Subjects& subjects, std::span<const Site> sites, const Precision& precision)
    : subjects_(subjects),
      system_(subjects.system),
      precision_(precision),
      kept_(system_.thread_count()),
      relevant_(system_.program.variables.size()) {
  const bool keeps_all_sections = sees_who_runs(subjects, sites, precision);
  for (ThreadId thread = 0; thread < system_.thread_count(); ++thread) {
    if (precision.cone[thread]) kept_[thread].resize(system_.code(thread).location_count());
  }
  for (ThreadId thread = 0; thread < system_.thread_count(); ++thread) {
    if (!precision.cone[thread]) continue;
    keep_ends(thread);
    keep_calls(thread, sites, keeps_all_sections || !subjects.uses.sections[thread].are_known());
    for (const Line& rouser : subjects.uses.rousers[thread]) {
      keep(rouser);
      if (!precision.cone[rouser.thread]) stand_ins_.insert(rouser);
    }
  }
  // Ticks and interrupts test the clocks of stated timing.
  for (const System::TaskFacts& task : system_.tasks) {
    if (task.due != none && precision.cone[task.thread]) need(task.due);
  }
  for (const System::IsrFacts& isr : system_.isrs) {
    if (isr.gap != none && precision.cone[isr.thread]) need(isr.gap);
  }
  for (const Site& site : sites) keep_site(site);
  for (const Line& line : precision.kept) keep(line);
  for (const VariableId variable : precision.tracked) {
    need(variable);
    if (system_.program.variables[variable].storage != program::Storage::Shared) continue;
    std::ranges::copy_if(subjects.uses.writes[variable], std::inserter(stand_ins_, stand_ins_.end()),
                         [&](const Line& line) { return !precision.cone[line.thread]; });
  }
  close();
  lives_.resize(system_.thread_count());
  for (const VariableId variable : precision.tracked) {
    if (system_.program.variables[variable].storage == program::Storage::Local) find_life(variable);
  }
}

void Slice::find_life(VariableId local) {
  const std::set<ThreadId>& users =
      subjects_.uses.readers[local].empty() ? subjects_.uses.writers[local] : subjects_.uses.readers[local];
  if (users.empty()) return;
  const ThreadId thread = *users.begin();
  const program::Thread& code = system_.code(thread);
  std::vector<bool>& is_live = lives_[thread][local] = std::vector<bool>(code.location_count());
  std::vector<LocationId> open;
  for (const Statement& statement : precision_.cone[thread] ? code.statements() : std::span<Statement>()) {
    if (!has(thread, statement.source) ||
        !std::ranges::binary_search(system_.flows[thread].reads(code.id_of(statement)), local))
      continue;
    if (statement.kind != Statement::Kind::Assign || precision_.tracked.contains(statement.variable) ||
        may_race(thread, statement.source)) {
      open.push_back(statement.source);
    }
  }
  while (!open.empty()) {
    const LocationId location = open.back();
    open.pop_back();
    if (is_live[location]) continue;
    is_live[location] = true;
    for (const StatementId id : system_.flows[thread].into(location)) {
      if (!std::ranges::contains(code.statements()[id].writes(), local)) open.push_back(code.statements()[id].source);
    }
  }
}

std::vector<VariableId> Slice::dead(ThreadId thread, LocationId location) const {
  std::vector<VariableId> locals;
  for (const auto& [local, is_live] : lives_[thread]) {
    if (!is_live[location]) locals.push_back(local);
  }
  return locals;
}

/// The places at which a run of the thread can end, or go on for ever.
void Slice::keep_ends(ThreadId thread) {
  const program::Thread& code = system_.code(thread);
  for (LocationId location = 0; location < code.location_count(); ++location) {
    if (system_.flows[thread].is_endless(location)) keep(thread, location);
  }
  for (const StatementId id : subjects_.uses.assumes[thread]) keep({thread, id});
  keep(thread, code.exit());
}

void Slice::keep_calls(ThreadId thread, std::span<const Site> sites, bool keeps_all_sections) {
  const ThreadId error_hook = system_.hook(Hook::Error);
  const auto property = std::ranges::find(sites, Site::Form::Property, &Site::form);
  for (const StatementId id : subjects_.uses.calls[thread]) {
    const Service service = service_of(system_.statement(thread, id));
    if (is_scheduling(service) || (keeps_all_sections && opens_or_closes_section(service)) ||
        (property != sites.end() && subjects_.monitors[property->index].watches(thread, service)) ||
        (service != Service::Note && error_hook != none && precision_.cone[error_hook])) {
      keep({thread, id});
    }
  }
}

void Slice::keep_section_around(ThreadId thread, LocationId location) {
  const Sections& sections = subjects_.uses.sections[thread];
  for (std::uint32_t section = sections.at(location); section != none; section = sections.all()[section].outer) {
    for (const LocationId bracket : sections.all()[section].brackets) keep(thread, bracket);
  }
}

void Slice::keep_site(const Site& site) {
  if (site.form <= Site::Form::Reach) keep({site.thread, site.index});
  if (site.form != Site::Form::Race) return;
  for (const auto& [thread, id] : subjects_.uses.accesses[site.index]) {
    if (thread != site.thread && thread != site.other) continue;
    const ThreadId partner = thread == site.thread ? site.other : site.thread;
    const Statement& statement = system_.statement(thread, id);
    if (system_.access(thread, statement)->is_write || subjects_.uses.writers[site.index].contains(partner)) {
      racing_.emplace(std::pair(thread, statement.source), site.index);
    }
  }
}

void Slice::keep(ThreadId thread, LocationId location) {
  if (!precision_.cone[thread] || kept_[thread][location]) return;
  kept_[thread][location] = true;
  open_.emplace_back(thread, location);
}

void Slice::need(VariableId variable) {
  if (relevant_[variable]) return;
  relevant_[variable] = true;
  for (const Line& line : subjects_.uses.writes[variable]) keep(line);
}

void Slice::close() {
  for (const auto& [place, variable] : racing_) keep(place.first, place.second);
  while (!open_.empty()) {
    const auto [thread, location] = open_.back();
    open_.pop_back();
    const program::Flow& flow = system_.flows[thread];
    keep_section_around(thread, location);
    for (const Statement& statement : system_.code(thread).from(location)) {
      if (!system_.fact(thread, statement).is_alive) continue;
      for (const LocationId controller : flow.controllers(location)) keep(thread, controller);
      if (is_forced(thread, statement)) continue;
      // Of an access that is only kept for its place, the value does not matter.
      if (may_race(thread, location) && !relevant_[statement.variable]) {
        const auto index = system_.access(thread, statement)->index;
        for (const VariableId read : index ? variables_of(*index) : std::vector<VariableId>()) need(read);
        idle_accesses_.emplace_back(thread, location);
        continue;
      }
      for (const VariableId read : flow.reads(system_.code(thread).id_of(statement))) need(read);
      if (statement.kind != Statement::Kind::Call) continue;
      for (const VariableId variable : kernel_variables_of(system_, thread, statement)) need(variable);
    }
    if (!open_.empty()) continue;
    std::erase_if(idle_accesses_, [this](const auto& access) {
      if (!relevant_[system_.code(access.first).from(access.second).front().variable]) return false;
      open_.push_back(access);
      return true;
    });
  }
}

LocationId Slice::skip(ThreadId thread, LocationId location) const {
  while (!has(thread, location)) location = system_.flows[thread].join(location);
  return location;
}

bool Slice::is_forced(ThreadId thread, const Statement& statement) const {
  const auto is_alive = [&](const Statement& way) { return system_.fact(thread, way).is_alive; };
  return statement.kind == Statement::Kind::Branch &&
         std::ranges::count_if(system_.code(thread).from(statement.source), is_alive) == 1;
}

bool Slice::is_visible(ThreadId thread, const Statement& statement) const {
  const auto conflicts = [&](VariableId variable, const std::set<ThreadId>& users) {
    return precision_.tracked.contains(variable) &&
           std::ranges::any_of(users, [&](ThreadId user) { return system_.may_preempt(user, thread); });
  };
  const Uses& uses = subjects_.uses;
  return std::ranges::any_of(system_.flows[thread].reads(system_.code(thread).id_of(statement)),
                             [&](VariableId read) { return conflicts(read, uses.writers[read]); }) ||
         std::ranges::any_of(statement.writes(), [&](VariableId written) {
           return conflicts(written, uses.writers[written]) || conflicts(written, uses.readers[written]);
         });
}

}  // namespace proviso::osek
