#pragma once
#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// OSEK applications: their configuration, a model of the kernel, and proofs with the kernel in the loop.
namespace proviso::osek {

/// The place of an object in its list, which is also the value of its name in C.
using ObjectId = std::uint32_t;

struct Task {
  std::string name;
  /// Larger is more urgent.
  std::uint64_t priority = 0;
  std::uint32_t activations = 1;
  bool is_preemptive = true;
  bool is_extended = false;
  /// The modes in which it starts by itself.
  std::vector<ObjectId> autostart;
  /// At most one of them is internal.
  std::vector<ObjectId> resources;
};

struct Isr {
  std::string name;
  int category = 2;
  /// Larger is more urgent. Where it is missing, any order is taken to be possible.
  std::optional<std::uint64_t> priority;
  std::vector<ObjectId> resources;
};

struct Resource {
  enum class Kind : std::uint8_t { Standard, Internal, Scheduler };
  std::string name;
  Kind kind = Kind::Standard;
  /// Of a linked resource: the end of its chain of links.
  std::optional<ObjectId> linked;
};

struct Event {
  std::string name;
  std::uint64_t mask = 0;
};

struct Counter {
  std::string name;
  std::uint32_t max_value = 0, ticks_per_base = 1, min_cycle = 1;
  /// A timer drives it, whether or not code advances it too. Any other has a timer only if no code advances it.
  bool is_hardware = false;
};

struct Alarm {
  enum class Action : std::uint8_t { ActivateTask, SetEvent, Callback };
  std::string name;
  ObjectId counter = 0;
  Action action = Action::ActivateTask;
  ObjectId task = 0, event = 0;
  std::string callback;
  /// The modes in which it starts by itself, and how.
  std::vector<ObjectId> autostart;
  std::uint32_t time = 0, cycle = 0;
};

enum class Hook : std::uint8_t { Startup, Shutdown, Error, PreTask, PostTask };

/// What an OIL file says, with defaults filled in and names resolved.
struct Configuration {
  std::vector<Task> tasks;
  std::vector<Isr> isrs;
  std::vector<Resource> resources;
  std::vector<Event> events;
  std::vector<Counter> counters;
  std::vector<Alarm> alarms;
  /// Never empty.
  std::vector<std::string> modes;
  ObjectId default_mode = 0;
  /// Those that are switched on.
  std::vector<Hook> hooks;

  /// Whether a task's or an ISR's list has the resource, or another name of it.
  [[nodiscard]] bool lists(const std::vector<ObjectId>& listed, ObjectId resource) const {
    return std::ranges::any_of(listed, [&](ObjectId other) { return root_of(other) == root_of(resource); });
  }
  [[nodiscard]] ObjectId root_of(ObjectId resource) const { return resources[resource].linked.value_or(resource); }
};

}  // namespace proviso::osek
