#include "osek/kernel/monitor.hpp"

#include <algorithm>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>

#include "lts/targets.hpp"

namespace proviso::osek {
namespace {

/// By Happening::Type. Tasks have all but the last two.
constexpr std::array<std::string_view, 9> notice_names{"activate", "release",   "start", "resume", "preempt",
                                                       "wait",     "terminate", "enter", "leave"};

struct Meaning {
  ThreadId thread;
  std::optional<Happening::Type> notice;
  Service service = Service::Note;
  ObjectId object = none;
};

/// The labels of one actor, in lower case.
void add_labels(const System& system, ThreadId thread, std::multimap<std::string, Meaning>& labels) {
  const auto add = [&](const std::string& rest, Meaning meaning) {
    labels.emplace(boost::to_lower_copy(fmt::format("{}.{}", system.name(thread), rest)), meaning);
  };
  for (std::size_t i = 0; i < notice_names.size(); ++i) {
    const auto type = static_cast<Happening::Type>(i);
    if (system.is(thread, Role::Kind::Task) == (type < Happening::Type::Enter)) {
      add(std::string(notice_names[i]), {thread, type});
    }
  }
  for (std::size_t i = 0; i < static_cast<std::size_t>(Service::ErrorService); ++i) {
    const auto service = static_cast<Service>(i);
    add(std::string(name_of(service)), {thread, {}, service});
    const Subject subject = subject_of(service);
    for (ObjectId object = 0; object < system.count(subject); ++object) {
      add(fmt::format("{}.{}", name_of(service), system.name(subject, object)), {thread, {}, service, object});
    }
  }
}

}  // namespace

Monitor::Monitor(lts::Component property, const lts::Actions& actions, const System& system)
    : property_(std::move(property)) {
  const auto refuse = [this](const std::string& why) {
    throw lts::InputError(*property_.origin.source, property_.origin.offset, why);
  };
  if (!property_.lts->is_deterministic()) refuse(fmt::format("{} is in ERROR before anything happens", property_.name));
  std::multimap<std::string, Meaning> labels;
  for (ThreadId thread = 0; thread < system.thread_count(); ++thread) {
    if (!system.is(thread, Role::Kind::Tick)) add_labels(system, thread, labels);
  }
  for (const lts::ActionId action : property_.lts->alphabet()) {
    const std::string label = boost::to_lower_copy(actions.name(action));
    if (labels.count(label) != 1) {
      std::vector<std::string> known;
      known.reserve(labels.size());
      for (const auto& entry : labels) known.push_back(entry.first);
      refuse(
          labels.contains(label)
              ? fmt::format("'{}' is ambiguous, since names in the OIL file differ only in case", actions.name(action))
              : fmt::format("{} has the label '{}', which is no task switch or service call of this application{}",
                            property_.name, actions.name(action), lts::did_you_mean(label, known)));
    }
    const auto [thread, notice, service, object] = labels.find(label)->second;
    const bool is_new = notice ? notices_.emplace(std::pair(thread, *notice), action).second
                               : calls_.emplace(std::tuple(thread, service, object), action).second;
    if (!is_new) refuse(fmt::format("{} spells the label '{}' in two ways", property_.name, label));
    threads_.insert(thread);
    for (const System::TaskFacts& task : system.tasks) {
      const bool sees_preemption = notice == Happening::Type::Preempt || notice == Happening::Type::Resume;
      if (sees_preemption && task.base > system.task_of(thread).base) threads_.insert(task.thread);
    }
  }
}

bool Monitor::watches(ThreadId caller, Service service) const {
  return calls_.lower_bound({caller, service, 0}) != calls_.upper_bound({caller, service, none});
}

std::vector<lts::ActionId> Monitor::letters(ThreadId caller, const Statement* call, const Outcome& outcome) const {
  std::vector<lts::ActionId> seen;
  const auto look_up = [&](const auto& table, const auto& key) {
    if (const auto found = table.find(key); found != table.end()) seen.push_back(found->second);
  };
  if (call != nullptr) {
    if (outcome.object != none) look_up(calls_, std::tuple(caller, service_of(*call), outcome.object));
    look_up(calls_, std::tuple(caller, service_of(*call), none));
  }
  for (const Notice& notice : outcome.notices) look_up(notices_, std::pair(notice.thread, notice.type));
  return seen;
}

lts::StateId Monitor::after(lts::StateId state, std::span<const lts::ActionId> letters) const {
  for (const lts::ActionId letter : letters) {
    if (state != lts::error_state) state = property_.lts->edges(state, letter).front().target;
  }
  return state;
}

std::vector<Monitor> read_monitors(std::span<const std::shared_ptr<const lts::Source>> files, const System& system,
                                   lts::Budget& budget) {
  std::vector<Monitor> monitors;
  const auto add = [&](const lts::LoadOptions& options) {
    const lts::Network network = lts::load_model(options, budget).network;
    for (const lts::Component& component : network.components)
      monitors.emplace_back(component, *network.actions, system);
  };
  for (const auto& file : files) {
    const std::size_t before = monitors.size();
    for (const lts::Target& target : lts::targets_of(file)) {
      if (target.kind == lts::Target::Kind::Property) add({.files = {file}, .target = target.name});
    }
    if (monitors.size() == before) add({.properties = {file}});
  }
  return monitors;
}

}  // namespace proviso::osek
