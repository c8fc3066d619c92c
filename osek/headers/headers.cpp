#include "osek/headers/headers.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "osek/services.hpp"

namespace proviso::osek {
namespace {

/// The objects are enumerators, not macros, so that members and locals may still have their names.
class ObjectHeader {
 public:
  explicit ObjectHeader(const Configuration& configuration) {
    const bool is_wide = std::ranges::any_of(configuration.events, [](const Event& event) {
      return event.mask > std::numeric_limits<std::uint32_t>::max();
    });
    text = fmt::format("typedef __UINT{}_TYPE__ EventMaskType;\n", is_wide ? 64 : 32);
    add_standard();
    number("TaskType", configuration.tasks);
    number("ISRType", configuration.isrs, "ProvisoIsr_");
    number("ResourceType", configuration.resources);
    number("CounterType", configuration.counters);
    number("AlarmType", configuration.alarms);
    for (const Event& event : configuration.events) constant("EventMaskType", event.name, event.mask);
    for (ObjectId id = 0; id < configuration.modes.size(); ++id) constant("AppModeType", configuration.modes[id], id);
    constant("AppModeType", "OSDEFAULTAPPMODE", configuration.default_mode);
    add_counters(configuration.counters);
  }

  std::string text;

 private:
  void macro(std::string_view name, std::uint64_t value, std::string_view suffix = {}) {
    text += fmt::format("#undef {0}\n#define {0} {1}{2}\n", name, value, suffix);
  }

  void constant(std::string_view type, const std::string& name, std::uint64_t value) {
    const auto [known, is_new] = values_.try_emplace(name, value);
    if (known->second != value) {
      throw lts::InputError(
          fmt::format("two objects of the OIL file are called '{}', which C cannot tell apart", name));
    }
    if (is_new) text += fmt::format("enum : {} {{ {} = {}U }};\n", type, name, value);
  }

  template <class Object>
  void number(std::string_view type, const std::vector<Object>& objects, const std::string& prefix = {}) {
    for (ObjectId id = 0; id < objects.size(); ++id) constant(type, prefix + objects[id].name, id);
  }

  void add_standard() {
    for (std::size_t code = 0; code < status_names.size(); ++code) macro(status_names[code], code);
    for (std::size_t id = 0; id < service_names.size(); ++id)
      macro(fmt::format("OSServiceId_{}", service_names[id]), id);
    for (const auto& [name, state] : {std::pair{"SUSPENDED", TaskState::Suspended},
                                      {"READY", TaskState::Ready},
                                      {"RUNNING", TaskState::Running},
                                      {"WAITING", TaskState::Waiting}}) {
      macro(name, static_cast<std::uint64_t>(state));
    }
    for (const char* kind : {"TASK", "ISR", "RESOURCE", "ALARM", "COUNTER"}) {
      macro(fmt::format("INVALID_{}", kind), invalid_object, "U");
    }
  }

  /// Without a name, the constants are those of the system counter.
  void add_counters(const std::vector<Counter>& counters) {
    const auto describe = [&](const Counter& counter, const std::string& suffix) {
      macro("OSMAXALLOWEDVALUE" + suffix, counter.max_value, "U");
      macro("OSTICKSPERBASE" + suffix, counter.ticks_per_base, "U");
      macro("OSMINCYCLE" + suffix, counter.min_cycle, "U");
    };
    for (const Counter& counter : counters) describe(counter, "_" + counter.name);
    auto system = std::ranges::find(counters, "SystemCounter", &Counter::name);
    if (system == counters.end()) system = std::ranges::find_if(counters, &Counter::is_hardware);
    if (system == counters.end()) system = counters.begin();
    if (system != counters.end()) describe(*system, "");
  }

  std::map<std::string, std::uint64_t> values_;
};

}  // namespace

std::vector<lts::Source> supplied_headers(const Configuration& configuration) {
  std::vector<lts::Source> headers{
#include "os_headers.inc"
  };
  headers.push_back({"proviso_objects.h", ObjectHeader(configuration).text});
  const std::map<std::string, std::vector<std::string>> aliases{
      {"proviso_os.h", {"os.h", "OS.h", "osek.h", "OSEK.h", "osek_os.h", "osapi.h", "Os_Cfg.h", "os_cfg.h"}},
      {"proviso_autosar.h",
       {"Os.h", "tpl_os.h", "tpl_app_config.h", "tpl_app_define.h", "tpl_memmap.h", "tpl_compiler.h"}},
      {"proviso_toppers.h", {"kernel.h", "kernel_id.h"}},
      {"proviso_erika.h", {"ee.h", "ee_irq.h", "ee_api.h", "ee_oo_api_osek.h", "eecfg.h"}},
  };
  for (const auto& [target, names] : aliases) {
    for (const std::string& name : names) headers.push_back({name, fmt::format("#include \"{}\"\n", target)});
  }
  return headers;
}

}  // namespace proviso::osek
