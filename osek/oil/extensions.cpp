#include "osek/oil/extensions.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace proviso::osek::oil {
namespace {

constexpr std::string_view multicore = "multicore", communication = "OSEK COM";

std::string feature_of_object(const Entry& object) {
  static const std::map<std::string_view, std::string_view> features{
      {"SPINLOCK", multicore},
      {"COM", communication},
      {"MESSAGE", communication},
      {"NETWORKMESSAGE", communication},
      {"IPDU", communication},
      {"NM", "OSEK network management"},
      {"SCHEDULETABLE", "a schedule table"},
      {"APPLICATION", "an AUTOSAR OS-Application"},
      {"IOC", "AUTOSAR's IOC"},
      {"SEMAPHORE", "a semaphore"},
  };
  const auto found = features.find(object.key.text);
  return found == features.end() ? "" : std::string(found->second);
}

std::string feature_of_attribute(const Entry& attribute) {
  const Token& key = attribute.key;
  const std::string word = boost::to_upper_copy(attribute.value.text);
  if (key.is("NUMBER_OF_CORES") && attribute.number != Integer{1}) return std::string(multicore);
  if (key.is("MULTICORE") && word == "TRUE") return std::string(multicore);
  if (key.is("MESSAGE")) return std::string(communication);
  if (key.is("TIMING_PROTECTION") && word == "TRUE") return "timing protection";
  if (key.is("MEMORY_PROTECTION") && word == "TRUE") return "memory protection";
  if (key.is("KERNEL_TYPE") && (word == "EDF" || word == "FRSH" || word == "HR")) {
    return fmt::format("ERIKA's {} scheduler", word);
  }
  return {};
}

/// It says how to build or link, and every vendor has it.
bool is_about_building(const Entry& entry) {
  constexpr std::array keys{"BUILD", "APPDATA", "APP_SRC", "LIBRARY", "STACKSIZE", "CFLAGS", "ASFLAGS", "LDFLAGS"};
  return std::ranges::any_of(keys, [&](const char* key) { return entry.key.is(key); });
}

void collect_unused(const Reading& reading, const Entry& parent, std::set<std::string>& names, Remarks& remarks) {
  const auto asked = reading.asked.find(parent.key.text);
  std::vector<std::string> known;
  if (asked != reading.asked.end()) known.assign(asked->second.begin(), asked->second.end());
  for (const Entry& child : parent.children) {
    if (reading.used.contains(&child)) {
      collect_unused(reading, child, names, remarks);
    } else if (!is_about_building(child) && names.insert(child.key.text).second) {
      const std::string hint = lts::did_you_mean(child.key.text, known);
      if (hint.empty() || child.key.is("SOURCE")) continue;  // Not a misspelt RESOURCE.
      child.key.report(remarks.warnings, fmt::format("{} is ignored{}", child.key.text, hint));
    }
  }
}

}  // namespace

void refuse_unmodelled(const Document& document) {
  std::set<std::string> refused;
  std::vector<lts::Diagnostic> errors;
  const auto refuse = [&](const Entry& entry, const std::string& feature) {
    if (feature.empty() || !refused.insert(feature).second) return;
    errors.push_back(entry.key.diagnostic(
        fmt::format("{} ({}) is not modelled: Proviso knows OSEK OS on one core", feature, entry.key.text)));
  };
  // ERIKA describes each core by a CPU_DATA, possibly in parts, and the dialects place objects by CORE or CPU_ID.
  std::set<std::string> described, inhabited;
  const auto core_of = [](const Entry& id) { return id.number ? fmt::format("{}", *id.number) : id.value.text; };
  for (const Entry& object : document.objects) {
    refuse(object, feature_of_object(object));
    for (const Entry& attribute : object.children) {
      refuse(attribute, feature_of_attribute(attribute));
      if (attribute.key.is("CORE") || attribute.key.is("CPU_ID")) inhabited.insert(core_of(attribute));
      if (attribute.key.is("CPU_DATA")) {
        const auto id = std::ranges::find_if(attribute.children, [](const Entry& entry) { return entry.key.is("ID"); });
        described.insert(id == attribute.children.end() ? "0" : core_of(*id));
      }
      if (described.size() > 1 || inhabited.size() > 1) refuse(attribute, std::string(multicore));
    }
  }
  if (!errors.empty()) throw lts::InputError(std::move(errors));
}

void remark_on_unused(const Reading& reading, Remarks& remarks) {
  const std::vector<std::string> kinds{"OS", "APPMODE", "TASK", "ISR", "RESOURCE", "EVENT", "COUNTER", "ALARM"};
  std::set<std::string> names;
  for (const Entry& object : reading.document.objects) {
    if (reading.used.contains(&object)) {
      collect_unused(reading, object, names, remarks);
    } else if (!is_about_building(object) && names.insert(object.key.text).second) {
      const std::string hint = lts::did_you_mean(object.key.text, kinds);
      if (!hint.empty()) object.key.fail(fmt::format("unknown kind of object '{}'{}", object.key.text, hint));
    }
  }
  if (names.empty()) return;
  remarks.assumptions.push_back(
      fmt::format("These extensions of OIL do not change behaviour: {}.", fmt::join(names, ", ")));
}

}  // namespace proviso::osek::oil
