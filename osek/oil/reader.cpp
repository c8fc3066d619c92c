#include "osek/oil/reader.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <filesystem>
#include <limits>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "osek/oil/extensions.hpp"

namespace proviso::osek::oil {
namespace {

constexpr std::uint64_t max_word = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint64_t max_long_word = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint32_t default_counter_limit = std::numeric_limits<std::int32_t>::max();
constexpr std::size_t max_objects = 4'000;
constexpr std::uint32_t max_activations = 65'535;

/// These are copied into C.
const std::string& identifier(const Token& token) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (token.text.empty() || !std::ranges::all_of(token.text, is_plain) || std::isdigit(token.text.front()) != 0) {
    token.fail(fmt::format("'{}' is not a name in C", token.text));
  }
  return token.text;
}

void add_once(std::vector<ObjectId>& list, ObjectId id) {
  if (!std::ranges::contains(list, id)) list.push_back(id);
}

class Resolver {
 public:
  Resolver(const Document& document, Description& result)
      : reading_{document}, result_(result), configuration_(result.configuration) {
    for (const Entry& object : document.objects) {
      if (objects_[object.key.text].size() == max_objects) {
        object.key.fail(fmt::format("there are more than {} objects of the kind {}", max_objects, object.key.text));
      }
      objects_[object.key.text].push_back(&object);
      names_[object.key.text].push_back(object.value.text);
    }
  }

  void run() {
    read_modes();
    for (const Attribute& resource : objects("RESOURCE")) read_resource(resource);
    follow_links();
    for (const Attribute& counter : objects("COUNTER")) read_counter(counter);
    for (const Attribute& task : objects("TASK")) read_task(task);
    for (const Attribute& isr : objects("ISR")) read_isr(isr);
    for (const Attribute& alarm : objects("ALARM")) read_alarm(alarm);
    read_events();
    const Entry unwritten{{.text = "OS"}};
    read_os(objects_["OS"].empty() ? Attribute(reading_, unwritten) : objects("OS").front());
    reading_.used.erase(&unwritten);
    for (const auto& [setting, owners] : defaulted_) {
      assume(fmt::format("{} where the OIL file gives none: {}", setting, fmt::join(owners, ", ")));
    }
    remark_on_unused(reading_, result_.remarks);
  }

 private:
  std::vector<Attribute> objects(const std::string& kind) {
    std::vector<Attribute> found;
    found.reserve(objects_[kind].size());
    for (const Entry* object : objects_[kind]) {
      if (kind != "OS") identifier(object->value);
      found.emplace_back(reading_, *object);
    }
    return found;
  }

  void assume(const std::string& sentence) { result_.remarks.assumptions.push_back(sentence + "."); }
  void warn(const Token& token, std::string message) { token.report(result_.remarks.warnings, std::move(message)); }

  [[nodiscard]] bool is_declared(const std::string& kind, const std::string& name) {
    return std::ranges::contains(names_[kind], name);
  }

  /// Objects that the kernels bring along come into being here.
  ObjectId id_of(const std::string& kind, const Token& reference) {
    std::vector<std::string>& names = names_[kind];
    const std::string& name = reference.text;
    const auto found = std::ranges::find(names, name);
    const ObjectId id = found - names.begin();
    if (found != names.end()) return id;
    if (kind == "APPMODE" && name == "OSDEFAULTAPPMODE") return configuration_.default_mode;
    if (kind == "RESOURCE" && name == "RES_SCHEDULER") {
      configuration_.resources.push_back({name, Resource::Kind::Scheduler});
    } else if (kind == "COUNTER" && name == "SystemCounter") {
      configuration_.counters.push_back({.name = name, .max_value = default_counter_limit, .is_hardware = true});
      assume(
          fmt::format("The undeclared SystemCounter has MAXALLOWEDVALUE = {} and MINCYCLE = 1", default_counter_limit));
    } else {
      reference.fail(fmt::format("there is no {} '{}'{}", kind, name, lts::did_you_mean(name, names)));
    }
    names.push_back(name);
    return id;
  }

  std::uint64_t number_or(const Attribute& parent, const std::string& key, const std::string& owner,
                          std::uint64_t fallback, std::uint64_t least, std::uint64_t most) {
    const auto given = parent.find(key);
    if (given && given->word() != "AUTO") return given->number(least, most);
    defaulted_[fmt::format("{} = {}", key, fallback)].push_back(owner);
    return fallback;
  }

  void read_modes() {
    std::vector<std::string>& names = names_["APPMODE"];
    for (const Attribute& mode : objects("APPMODE")) {
      if (mode.if_true("DEFAULT")) configuration_.default_mode = id_of("APPMODE", mode.value());
    }
    if (names.empty()) names.emplace_back("OSDEFAULTAPPMODE");
    configuration_.default_mode = id_of("APPMODE", {.text = "OSDEFAULTAPPMODE"});
    configuration_.modes = names;
    if (names.size() > 1 && !is_declared("APPMODE", "OSDEFAULTAPPMODE")) {
      assume("OSDEFAULTAPPMODE is " + names[configuration_.default_mode]);
    }
  }

  /// An AUTOSTART that names no mode is for all of them.
  std::vector<ObjectId> modes_of(const Attribute& autostart) {
    std::vector<ObjectId> modes;
    for (const Token& mode : autostart.all("APPMODE")) add_once(modes, id_of("APPMODE", mode));
    if (!modes.empty()) return modes;
    modes.resize(configuration_.modes.size());
    std::ranges::iota(modes, 0);
    if (modes.size() > 1) warn(autostart.key(), "AUTOSTART names no APPMODE, so it is taken for all of them");
    return modes;
  }

  void read_resource(const Attribute& object) {
    Resource resource{object.value().text};
    const auto property = object.find("RESOURCEPROPERTY");
    if (property && property->one_of({"STANDARD", "LINKED", "INTERNAL"}) == "INTERNAL") {
      resource.kind = Resource::Kind::Internal;
    }
    if (resource.name == "RES_SCHEDULER") resource.kind = Resource::Kind::Scheduler;
    configuration_.resources.push_back(std::move(resource));
  }

  void follow_links() {
    std::map<ObjectId, std::pair<ObjectId, Token>> links;
    for (const Attribute& resource : objects("RESOURCE")) {
      if (!resource.has("RESOURCEPROPERTY", "LINKED")) continue;
      const Token target = resource.get("RESOURCEPROPERTY").get("LINKEDRESOURCE").value();
      links[id_of("RESOURCE", resource.value())] = {id_of("RESOURCE", target), target};
    }
    for (const auto& [resource, link] : links) {
      ObjectId end = resource;
      for (std::size_t steps = 0; links.contains(end); end = links[end].first) {
        if (++steps > links.size()) link.second.fail("the linked resources form a cycle");
      }
      if (configuration_.resources[end].kind == Resource::Kind::Internal) {
        link.second.fail("a resource cannot be linked to an internal one");
      }
      configuration_.resources[resource].linked = end;
    }
  }

  std::vector<ObjectId> resources_of(const Attribute& owner) {
    std::vector<ObjectId> resources;
    std::optional<ObjectId> internal;
    for (const Token& name : owner.all("RESOURCE")) {
      const ObjectId id = id_of("RESOURCE", name);
      add_once(resources, id);
      if (configuration_.resources[id].kind != Resource::Kind::Internal) continue;
      if (owner.key().is("ISR")) name.fail("an ISR cannot have an internal resource");
      if (internal.value_or(id) != id) {
        name.fail(fmt::format("a task has at most one internal resource, and {} already has {}", owner.value().text,
                              configuration_.resources[*internal].name));
      }
      internal = id;
    }
    return resources;
  }

  void read_counter(const Attribute& object) {
    Counter counter{object.value().text};
    counter.max_value = number_or(object, "MAXALLOWEDVALUE", counter.name, default_counter_limit, 1, max_word);
    counter.min_cycle = number_or(object, "MINCYCLE", counter.name, 1, 0, counter.max_value);
    if (const auto base = object.find("TICKSPERBASE")) counter.ticks_per_base = base->number(0, max_word);
    const bool is_soft = object.if_true("SOFTCOUNTER") || object.has("TYPE", "SOFTWARE");
    counter.is_hardware = object.has("TYPE", "HARDWARE") || object.has("SOFTCOUNTER", "FALSE") ||
                          (counter.name == "SystemCounter" && !is_soft);
    configuration_.counters.push_back(std::move(counter));
  }

  bool is_preemptive(const Attribute& task) {
    const auto schedule = task.find("SCHEDULE");
    if (!schedule) defaulted_["SCHEDULE = FULL"].push_back(task.value().text);
    if (!schedule || schedule->word() == "FULL") return true;
    if (schedule->word() == "NON" || schedule->word() == "NONE") return false;
    const std::string& name = schedule->value().text;
    if (!name.contains('_')) return schedule->one_of({"FULL", "NON"}) == "FULL";
    schedule->value().report(result_.obstacles,
                             fmt::format("'{0}' is a placeholder; fill it in with -D {0}=FULL or -D {0}=NON", name));
    return true;
  }

  void read_task(const Attribute& object) {
    Task task{object.value().text, object.get("PRIORITY").number(0, max_word)};
    task.activations = number_or(object, "ACTIVATION", task.name, 1, 1, max_activations);
    task.is_preemptive = is_preemptive(object);
    if (const auto autostart = object.if_true("AUTOSTART")) task.autostart = modes_of(*autostart);
    task.resources = resources_of(object);
    std::vector<ObjectId>& events = events_of_task_.emplace_back();
    for (const Token& event : object.all("EVENT")) add_once(events, id_of("EVENT", event));
    const auto stack = object.find("STACK");
    task.is_extended = object.has("TYPE", "EXTENDED") || (stack && stack->if_true("EXTENDED")) || !events.empty();
    if (task.is_extended && task.activations > 1) {
      object.get("ACTIVATION")
          .value()
          .fail(fmt::format("{} is an extended task, so its ACTIVATION must be 1", task.name));
    }
    result_.task_names.push_back(object.value());
    configuration_.tasks.push_back(std::move(task));
  }

  void read_isr(const Attribute& object) {
    Isr isr{object.value().text};
    isr.category = static_cast<int>(number_or(object, "CATEGORY", isr.name, 2, 1, 2));
    // A priority by a vendor's name says nothing about the order.
    const auto priority = object.find("PRIORITY");
    if (priority && priority->is_number()) isr.priority = priority->number(0, max_word);
    isr.resources = resources_of(object);
    if (const auto handler = object.find("HANDLER")) result_.handlers[isr.name] = handler->value().text;
    configuration_.isrs.push_back(std::move(isr));
  }

  void read_start(const Attribute& autostart, Alarm& alarm) {
    const Counter& counter = configuration_.counters[alarm.counter];
    alarm.autostart = modes_of(autostart);
    if (autostart.has("TYPE", "ABSOLUTE")) assume(fmt::format("{} is at 0 when {} starts", counter.name, alarm.name));
    const auto check = [&](const char* key, std::uint32_t ticks, std::uint32_t least) {
      if (ticks == 0 || (ticks >= least && ticks <= counter.max_value)) return;
      autostart.get(key).value().fail(
          fmt::format("{} is outside the range of {}, which is {} to {}", key, counter.name, least, counter.max_value));
    };
    alarm.time = autostart.get("ALARMTIME").number(0, max_word);
    alarm.cycle = number_or(autostart, "CYCLETIME", alarm.name, 0, 0, max_word);
    check("ALARMTIME", alarm.time, 0);
    check("CYCLETIME", alarm.cycle, counter.min_cycle);
  }

  void read_alarm(const Attribute& object) {
    Alarm alarm{object.value().text, id_of("COUNTER", object.get("COUNTER").value())};
    if (const auto autostart = object.if_true("AUTOSTART")) read_start(*autostart, alarm);
    const Attribute action = object.get("ACTION");
    if (action.word() == "INCREMENT" || action.word() == "INCREMENTCOUNTER") return cascade(action, alarm);
    const std::string kind = action.one_of({"ACTIVATETASK", "SETEVENT", "ALARMCALLBACK"});
    if (kind == "ALARMCALLBACK") {
      alarm.action = Alarm::Action::Callback;
      alarm.callback = identifier(action.get("ALARMCALLBACKNAME").value());
    } else {
      alarm.task = id_of("TASK", action.get("TASK").value());
    }
    if (kind == "SETEVENT") {
      const Token event = action.get("EVENT").value();
      alarm.action = Alarm::Action::SetEvent;
      alarm.event = id_of("EVENT", event);
      std::vector<ObjectId>& events = events_of_task_[alarm.task];
      if (!std::ranges::contains(events, alarm.event)) {
        warn(event, fmt::format("{} does not list the event {}", configuration_.tasks[alarm.task].name, event.text));
        events.push_back(alarm.event);
      }
    }
    configuration_.alarms.push_back(std::move(alarm));
  }

  /// An alarm that always runs, and only advances another counter, is that counter's timer.
  void cascade(const Attribute& action, const Alarm& alarm) {
    if (alarm.cycle == 0 || alarm.autostart.size() != configuration_.modes.size()) {
      action.value().fail("an alarm that advances a counter is modelled only if it is cyclic and starts in every mode");
    }
    Counter& counter = configuration_.counters[id_of("COUNTER", action.get("COUNTER").value())];
    counter.is_hardware = true;
    assume(fmt::format("{} ticks at any time, in place of the alarm {}", counter.name, alarm.name));
  }

  /// An AUTO mask is a bit of its own while there are enough, and else one that no task of the event has in use.
  void read_events() {
    const std::vector<Attribute> events = objects("EVENT");
    std::uint64_t in_use = 0;
    for (const Attribute& event : events) {
      const auto mask = event.find("MASK");
      configuration_.events.push_back(
          {event.value().text, !mask || mask->word() == "AUTO" ? 0 : mask->number(1, max_long_word)});
      in_use |= configuration_.events.back().mask;
    }
    for (ObjectId id = 0; id < events.size(); ++id) {
      if (configuration_.events[id].mask != 0) continue;
      const std::uint64_t taken = std::countr_one(in_use) < 32 ? in_use : masks_beside(id);
      if (taken == max_long_word) events[id].value().fail("the tasks of this event have all 64 bits in use");
      in_use |= configuration_.events[id].mask = std::uint64_t{1} << std::countr_one(taken);
    }
  }

  [[nodiscard]] std::uint64_t masks_beside(ObjectId event) const {
    std::uint64_t masks = 0;
    for (const std::vector<ObjectId>& events : events_of_task_) {
      if (!std::ranges::contains(events, event)) continue;
      for (const ObjectId other : events) masks |= configuration_.events[other].mask;
    }
    return masks;
  }

  void read_os(const Attribute& os) {
    int hook = 0;
    for (const char* key : {"STARTUPHOOK", "SHUTDOWNHOOK", "ERRORHOOK", "PRETASKHOOK", "POSTTASKHOOK"}) {
      if (os.if_true(key)) configuration_.hooks.push_back(static_cast<Hook>(hook));
      ++hook;
    }
    // Errors are checked, and can be asked about, whatever these say.
    for (const char* key : {"STATUS", "USEGETSERVICEID", "USEPARAMETERACCESS"}) static_cast<void>(os.all(key));
    if (!os.find("USERESSCHEDULER") || os.if_true("USERESSCHEDULER")) id_of("RESOURCE", {.text = "RES_SCHEDULER"});
  }

  Reading reading_;
  Description& result_;
  Configuration& configuration_;
  /// By kind. The place of a name is its ObjectId, except for alarms.
  std::map<std::string, std::vector<const Entry*>> objects_;
  std::map<std::string, std::vector<std::string>> names_;
  std::vector<std::vector<ObjectId>> events_of_task_;
  /// The objects that took each default of ours.
  std::map<std::string, std::vector<std::string>> defaulted_;
};

/// Vendors nest these at various depths.
void read_build(const std::vector<Entry>& entries, const std::filesystem::path& folder, Description& result) {
  for (const Entry& entry : entries) {
    if (entry.key.is("APP_SRC") || entry.key.is("APP_CPPSRC") || entry.key.is("THUMB_SRC")) {
      std::string name = entry.value.text;
      std::ranges::replace(name, '\\', '/');
      name = (folder / name).lexically_normal();
      if (!std::ranges::contains(result.sources, name)) result.sources.push_back(name);
    }
    for (const Entry& child : entry.children) {
      if (entry.key.is("IDLEHOOK") && entry.value.is("TRUE") && child.key.is("HOOKNAME"))
        result.idle_hook = identifier(child.value);
    }
    if (entry.key.is("EE_OPT") && entry.value.text == "__OO_STARTOS_OLD__") {
      entry.value.report(result.obstacles,
                         "a StartOS that returns, so that main goes on below the tasks, is not modelled");
    }
    if (entry.key.is("KERNEL_TYPE") && entry.value.is("FP")) {
      entry.value.report(result.obstacles,
                         "ERIKA's FP kernel, which has no StartOS and no TerminateTask, is not modelled");
    }
    if (!entry.value.is("FALSE")) read_build(entry.children, folder, result);
  }
}

}  // namespace

Description read(const std::shared_ptr<const lts::Source>& file, const std::vector<std::string>& folders,
                 const std::vector<std::string>& defines) {
  Description result;
  const Preprocessed text = preprocess(file, folders, defines, result.remarks);
  const Document document = parse(text.tokens);
  if (document.objects.empty()) {
    throw lts::InputError(document.defaults.empty()
                              ? "the file declares no OIL objects"
                              : "the file has only an IMPLEMENTATION; give the one that includes it",
                          file->name);
  }
  result.files = text.files;
  refuse_unmodelled(document);
  Resolver(document, result).run();
  read_build(document.objects, std::filesystem::path(file->name).parent_path(), result);
  return result;
}

}  // namespace proviso::osek::oil
