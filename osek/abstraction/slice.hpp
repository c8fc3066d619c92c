#pragma once
#include "osek/abstraction/uses.hpp"
#include "osek/kernel/monitor.hpp"
#include "osek/kernel/site.hpp"

namespace proviso::osek {

/// What stays the same in all the checks of one system.
struct Subjects {
  const System& system;
  const Uses& uses;
  std::span<const Monitor> monitors;
};

/// The statements that matter to some sites: Weiser's slice of each thread in the cone, in which scheduling always
/// matters, and the statements of the other threads that can touch the cone. A loop that is left out is taken to end,
/// which only adds runs. A critical section is left out if all that is in it is.
class Slice {
 public:
  /// The precision must be closed, and its cone must have the threads of the sites. At most one is a property.
  Slice(const Subjects& subjects, std::span<const Site> sites, const Precision& precision);

  [[nodiscard]] bool has(ThreadId thread, LocationId location) const { return kept_[thread][location]; }
  /// The first location of the slice that a thread comes to from here.
  [[nodiscard]] LocationId skip(ThreadId thread, LocationId location) const;
  [[nodiscard]] bool is_relevant(VariableId variable) const { return relevant_[variable]; }
  [[nodiscard]] const std::set<Line>& stand_ins() const { return stand_ins_; }
  /// The tracked Locals of a thread that the abstraction will not read again; of one outside the cone, all. Sorted.
  [[nodiscard]] std::vector<VariableId> dead(ThreadId thread, LocationId location) const;

  /// It is a branch that is taken whenever a run comes to it.
  [[nodiscard]] bool is_forced(ThreadId thread, const Statement& statement) const;
  /// If it is an access that one of the sites is about, its variable; or else none.
  [[nodiscard]] VariableId raced_for(ThreadId thread, LocationId location) const {
    const auto found = racing_.find({thread, location});
    return found == racing_.end() ? none : found->second;
  }
  [[nodiscard]] bool may_race(ThreadId thread, LocationId location) const {
    return raced_for(thread, location) != none;
  }
  /// It does not commute with all that can come in between, so interrupts must be tried after it.
  [[nodiscard]] bool is_visible(ThreadId thread, const Statement& statement) const;

 private:
  void keep_site(const Site& site);
  void keep_ends(ThreadId thread);
  void keep_calls(ThreadId thread, std::span<const Site> sites, bool keeps_all_sections);
  void keep_section_around(ThreadId thread, LocationId location);
  void keep(ThreadId thread, LocationId location);
  void keep(const Line& line) { keep(line.thread, system_.statement(line.thread, line.statement).source); }
  void need(VariableId variable);
  void close();
  void find_life(VariableId local);

  const Subjects& subjects_;
  const System& system_;
  const Precision& precision_;
  std::vector<std::vector<bool>> kept_;
  std::vector<bool> relevant_;
  std::vector<std::pair<ThreadId, LocationId>> open_;
  /// Racing statements whose values have not been needed so far.
  std::vector<std::pair<ThreadId, LocationId>> idle_accesses_;
  /// By thread and tracked Local: the locations at which it is live.
  std::vector<std::map<VariableId, std::vector<bool>>> lives_;
  std::set<Line> stand_ins_;
  std::map<std::pair<ThreadId, LocationId>, VariableId> racing_;
};

}  // namespace proviso::osek
