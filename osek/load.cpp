#include "osek/load.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "osek/headers/headers.hpp"
#include "osek/services.hpp"

namespace proviso::osek {
namespace {

constexpr std::array<std::string_view, 5> hook_functions{"StartupHook", "ShutdownHook", "ErrorHook", "PreTaskHook",
                                                         "PostTaskHook"};
constexpr std::string_view runtime_prefix = "Proviso";

/// Who mentions whom. Static functions of one name count as one, which only errs towards more being reached.
class CallGraph {
 public:
  explicit CallGraph(const std::vector<program::Function>& functions) {
    for (const program::Function& function : functions) {
      mentions_[function.name].insert(function.mentions.begin(), function.mentions.end());
      mentioned_.insert(function.mentions.begin(), function.mentions.end());
      names_.push_back(function.name);
    }
  }

  [[nodiscard]] bool has_body(const std::string& name) const { return mentions_.contains(name); }
  [[nodiscard]] bool is_mentioned(const std::string& name) const { return mentioned_.contains(name); }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  /// The first of `candidates` that has a body.
  [[nodiscard]] std::optional<std::string> first_of(const std::vector<std::string>& candidates) const {
    const auto found = std::ranges::find_if(candidates, [&](const std::string& name) { return has_body(name); });
    return found == candidates.end() ? std::nullopt : std::optional(*found);
  }

  [[nodiscard]] std::set<std::string> reached_from(std::vector<std::string> open) const {
    std::set<std::string> reached(open.begin(), open.end());
    while (!open.empty()) {
      const auto callees = mentions_.find(open.back());
      open.pop_back();
      if (callees == mentions_.end()) continue;
      for (const std::string& callee : callees->second) {
        if (reached.insert(callee).second) open.push_back(callee);
      }
    }
    return reached;
  }

 private:
  std::map<std::string, std::set<std::string>> mentions_;
  std::set<std::string> mentioned_;
  std::vector<std::string> names_;
};

/// What a vendor's runtime does around the application. Whether that has a `main` is not yet known, so there is a
/// start for each case.
std::string runtime_source(const Configuration& configuration, const std::vector<std::string>& startup,
                           const std::string& idle_hook) {
  std::string text = "#include \"proviso_os.h\"\n", calls;
  for (const std::string& function : startup) {
    const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    if (function.empty() || !std::ranges::all_of(function, is_plain)) {
      throw lts::InputError(fmt::format("'{}' is not the name of a function", function));
    }
    text += fmt::format("void {}(void);\n", function);
    calls += fmt::format("  {}();\n", function);
  }
  if (!startup.empty()) {
    const std::size_t modes = configuration.modes.size();
    text += fmt::format("int main();\nvoid ProvisoStartMain(void) {{\n{}  main();\n}}\n", calls);
    text += fmt::format("AppModeType ProvisoMode(void);\nvoid ProvisoStart(void) {{\n{}  StartOS({});\n}}\n", calls,
                        modes == 1 ? "0" : fmt::format("ProvisoMode() % {}", modes));
  }
  if (!idle_hook.empty())
    text += fmt::format("void {0}(void);\nTASK(ProvisoIdle) {{\n  for (;;) {0}();\n}}\n", idle_hook);
  return text;
}

/// An idle hook is the body of a task below all others.
void add_idle_task(Configuration& configuration) {
  for (Task& task : configuration.tasks) ++task.priority;
  Task idle{"ProvisoIdle"};
  idle.autostart.resize(configuration.modes.size());
  std::ranges::iota(idle.autostart, 0);
  configuration.tasks.push_back(std::move(idle));
}

class Loader {
 public:
  Loader(const oil::Description& description, const LoadOptions& options)
      : description_(description),
        options_(options),
        configuration_(description.configuration),
        assumptions_(description.remarks.assumptions) {}

  Application run() {
    if (!description_.idle_hook.empty()) add_idle_task(configuration_);
    compile();
    bind_tasks_and_callbacks();
    bind_isrs();
    bind_hooks();
    bind_main();
    bind_runtime_isrs();
    list_unreached();
    program::LinkOptions link{entries_, {service_names.begin(), service_names.end()}, options_.ranges};
    link.is_scheduled = true;
    link.endings = {"TerminateTask", "ChainTask"};
    link.primitives.append_range(options_.stubs);
    Application application{std::move(configuration_), sources_->link(link), std::move(roles_)};
    program::Program& program = application.program;
    program.assumptions.append_range(assumptions_);
    const std::vector<lts::Diagnostic>& warnings = description_.remarks.warnings;
    program.warnings.insert(program.warnings.begin(), warnings.begin(), warnings.end());
    return application;
  }

 private:
  void compile() {
    program::BuildOptions build = options_.build;
    if (build.files.empty() && build.compile_commands.empty()) build.files = description_.sources;
    std::ranges::move(supplied_headers(configuration_), std::back_inserter(build.headers));
    if (!options_.startup.empty() || !description_.idle_hook.empty()) {
      build.generated.push_back(
          {"proviso_runtime.c", runtime_source(configuration_, options_.startup, description_.idle_hook)});
    }
    calls_.emplace(sources_.emplace(build).functions());
  }

  void bind(std::string function, Role::Kind kind, std::size_t object = 0) {
    entries_.push_back(std::move(function));
    roles_.push_back({kind, static_cast<ObjectId>(object)});
  }
  [[nodiscard]] bool is_bound(const std::string& function) const { return std::ranges::contains(entries_, function); }

  void bind_tasks_and_callbacks() {
    std::vector<lts::Diagnostic> errors;
    std::vector<std::string> defined;
    for (const std::string& name : calls_->names()) {
      if (name.starts_with("TASK_")) defined.push_back(name.substr(5));
    }
    for (const Task& task : configuration_.tasks) std::erase(defined, task.name);
    for (ObjectId id = 0; id < configuration_.tasks.size(); ++id) {
      const std::string& name = configuration_.tasks[id].name;
      if (auto body = calls_->first_of({"TASK_" + name, "TaskMain" + name, "Func" + name, name + "_function"})) {
        bind(*std::move(body), Role::Kind::Task, id);
        continue;
      }
      description_.task_names.at(id).report(
          errors, fmt::format("no C file has the body TASK({}){}", name, lts::did_you_mean(name, defined)));
    }
    std::set<std::string> callbacks;
    for (ObjectId id = 0; id < configuration_.alarms.size(); ++id) {
      const Alarm& alarm = configuration_.alarms[id];
      if (alarm.action != Alarm::Action::Callback || !callbacks.insert(alarm.callback).second) continue;
      if (auto body = calls_->first_of({alarm.callback + "_callback", alarm.callback})) {
        bind(*std::move(body), Role::Kind::Callback, id);
        continue;
      }
      errors.push_back({fmt::format("no C file has the body ALARMCALLBACK({}) of {}", alarm.callback, alarm.name)});
    }
    if (!errors.empty()) throw lts::InputError(std::move(errors));
  }

  void bind_isrs() {
    std::vector<Isr> kept;
    std::vector<std::string> dropped;
    bool is_renumbered = false;
    for (const Isr& isr : configuration_.isrs) {
      const auto named = description_.handlers.find(isr.name);
      const std::string& handler = named == description_.handlers.end() ? isr.name : named->second;
      if (auto body = calls_->first_of(
              {"ISR_" + handler, handler, "ISR_" + isr.name, isr.name, "ISRMain" + isr.name, isr.name + "_function"})) {
        bind(*std::move(body), Role::Kind::Isr, kept.size());
        kept.push_back(isr);
        is_renumbered = !dropped.empty();
      } else {
        dropped.push_back(isr.name);
      }
    }
    configuration_.isrs = std::move(kept);
    if (dropped.empty()) return;
    assumptions_.push_back(fmt::format("ISRs without a body in the C files do nothing: {}.", fmt::join(dropped, ", ")));
    // The numbers of the ISRs are compiled into the calls that raise them.
    if (is_renumbered && calls_->is_mentioned("ProvisoRaise")) compile();
  }

  void bind_hooks() {
    for (const Hook hook : configuration_.hooks) {
      const std::string name(hook_functions[static_cast<std::size_t>(hook)]);
      if (calls_->has_body(name)) {
        bind(name, Role::Kind::Hook, static_cast<std::size_t>(hook));
      } else {
        assumptions_.push_back(name + ", which has no body in the C files, does nothing.");
      }
    }
  }

  void require_body(const std::string& function, std::string_view option) const {
    if (calls_->has_body(function)) return;
    throw lts::InputError(
        fmt::format("{}: no C file defines '{}'{}", option, function, lts::did_you_mean(function, calls_->names())));
  }

  void bind_main() {
    for (const std::string& function : options_.startup) require_body(function, "--startup");
    const bool has_main = calls_->has_body("main");
    // Every check would hold, for want of a run.
    if (has_main && !calls_->reached_from({"main"}).contains("StartOS")) {
      throw lts::InputError(
          "main never calls StartOS, so no task would run; add the file that calls it, or leave out the one with main");
    }
    if (!options_.startup.empty()) return bind(has_main ? "ProvisoStartMain" : "ProvisoStart", Role::Kind::Main);
    if (has_main) bind("main", Role::Kind::Main);
  }

  void add_isr(const std::string& function) {
    bind(function, Role::Kind::Isr, configuration_.isrs.size());
    configuration_.isrs.push_back({function});
  }

  void bind_runtime_isrs() {
    for (const std::string& function : options_.isrs) {
      require_body(function, "--isr");
      if (is_bound(function)) throw lts::InputError(fmt::format("--isr: '{}' has a role already", function));
      add_isr(function);
    }
    for (const std::string& function : roots()) {
      const bool is_declared_body = function.starts_with("TASK_") || function.ends_with("_callback") ||
                                    std::ranges::contains(hook_functions, function);
      if (is_declared_body || !calls_->reached_from({function}).contains("IncrementCounter")) continue;
      add_isr(function);
      assumptions_.push_back(function + ", which advances a counter and which nothing calls, is an ISR of category 2.");
    }
  }

  /// The functions that only code outside the files could call.
  [[nodiscard]] std::vector<std::string> roots() const {
    std::vector<std::string> names;
    for (const program::Function& function : sources_->functions()) {
      if (function.is_in_main_file && !function.is_static && !function.name.starts_with(runtime_prefix) &&
          !calls_->is_mentioned(function.name) && !is_bound(function.name)) {
        names.push_back(function.name);
      }
    }
    return names;
  }

  void list_unreached() {
    const std::vector<std::string> names = roots();
    if (names.empty()) return;
    assumptions_.push_back(fmt::format(
        "Nothing outside the files calls these functions, which are not checked (see --isr and --startup): {}.",
        fmt::join(names, ", ")));
  }

  const oil::Description& description_;
  const LoadOptions& options_;
  Configuration configuration_;
  std::vector<std::string> assumptions_;
  std::optional<program::Sources> sources_;
  std::optional<CallGraph> calls_;
  /// By thread.
  std::vector<std::string> entries_;
  std::vector<Role> roles_;
};

}  // namespace

Application load(const oil::Description& description, const LoadOptions& options) {
  if (!description.obstacles.empty()) throw lts::InputError(description.obstacles);
  return Loader(description, options).run();
}

}  // namespace proviso::osek
