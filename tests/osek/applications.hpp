#pragma once
#include <algorithm>
#include <map>

#include "osek/load.hpp"
#include "osek/verify.hpp"
#include "tests/support/files.hpp"

namespace proviso::osek::testing {

/// `objects` is the body of a CPU. The code has os.h and assert.h, and `int input(void)` gives a value of `inputs`.
inline Application application_of(const std::string& objects, const std::string& code,
                                  std::optional<program::Range> inputs = std::nullopt) {
  LoadOptions options;
  options.build.generated = {
      {"app.c", "#include <assert.h>\n#include \"os.h\"\nextern int input(void);\n#line 1\n" + code}};
  if (inputs && code.contains("input()")) options.ranges["input"] = *inputs;
  return load(oil::read(proviso::testing::source_of("CPU c { APPMODE m {};\n" + objects + "\n};", "app.oil")), options);
}

inline std::string task(const std::string& name, int priority, const std::string& more = {}) {
  const auto unless_given = [&](const std::string& attribute, const std::string& value) {
    return !more.contains(attribute) ? attribute + " = " + value + "; " : "";
  };
  return "TASK " + name + " { PRIORITY = " + std::to_string(priority) + "; " + unless_given("SCHEDULE", "FULL") +
         unless_given("ACTIVATION", "1") + unless_given("AUTOSTART", "FALSE") + more + " };\n";
}

inline const std::string autostart = "AUTOSTART = TRUE { APPMODE = m; }; ";

inline std::string counter(int highest) {
  return "COUNTER Clock { MAXALLOWEDVALUE = " + std::to_string(highest) + "; TICKSPERBASE = 1; MINCYCLE = 1; };\n";
}

/// With a `time` of 0 it does not start by itself.
inline std::string alarm(const std::string& name, const std::string& action, int time, int cycle) {
  const std::string start = time == 0 ? "FALSE"
                                      : "TRUE { APPMODE = m; ALARMTIME = " + std::to_string(time) +
                                            "; CYCLETIME = " + std::to_string(cycle) + "; }";
  return "ALARM " + name + " { COUNTER = Clock; ACTION = " + action + "; AUTOSTART = " + start + "; };\n";
}

inline std::string activates(const std::string& name) { return "ACTIVATETASK { TASK = " + name + "; }"; }

inline Report report_of(const Application& application, const VerifyOptions& options = {}) {
  solver::Queries queries;
  return verify(application, options, queries, {});
}

/// The checks that do not hold, as in "assert violated, race unknown".
inline std::string findings_of(const Report& report) {
  std::string text;
  for (const Check& check : report.checks) {
    if (check.verdict == lts::Verdict::Holds) continue;
    text += text.empty() ? "" : ", ";
    text.append(kind_names[static_cast<std::size_t>(check.kind)]).append(" ").append(to_string(check.verdict));
  }
  return text;
}

inline std::string findings_of(const std::string& objects, const std::string& code, const VerifyOptions& options = {}) {
  return findings_of(report_of(application_of(objects, code), options));
}

}  // namespace proviso::osek::testing
