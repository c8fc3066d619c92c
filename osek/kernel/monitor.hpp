#pragma once
#include <map>

#include "osek/kernel/kernel.hpp"

namespace proviso::osek {

/// An FSP property that watches the kernel. Its labels are `ACTOR.EVENT`, `ACTOR.SERVICE` and `ACTOR.SERVICE.OBJECT`,
/// in any letter case.
class Monitor {
 public:
  /// Throws InputError for a label that means nothing in this system.
  Monitor(lts::Component property, const lts::Actions& actions, const System& system);

  [[nodiscard]] const lts::Component& property() const { return property_; }
  /// Those that it names, and those that can preempt a task whose preemptions it watches.
  [[nodiscard]] const std::set<ThreadId>& threads() const { return threads_; }
  [[nodiscard]] bool watches(ThreadId caller, Service service) const;

  /// What it sees of a step. `call` is null unless the step is a call.
  [[nodiscard]] std::vector<lts::ActionId> letters(ThreadId caller, const Statement* call,
                                                   const Outcome& outcome) const;
  [[nodiscard]] lts::StateId after(lts::StateId state, std::span<const lts::ActionId> letters) const;

 private:
  lts::Component property_;
  std::set<ThreadId> threads_;
  std::map<std::pair<ThreadId, Happening::Type>, lts::ActionId> notices_;
  std::map<std::tuple<ThreadId, Service, ObjectId>, lts::ActionId> calls_;
};

/// One for each `property` of the files. A file without any is read as the traces that are allowed.
[[nodiscard]] std::vector<Monitor> read_monitors(std::span<const std::shared_ptr<const lts::Source>> files,
                                                 const System& system, lts::Budget& budget);

}  // namespace proviso::osek
