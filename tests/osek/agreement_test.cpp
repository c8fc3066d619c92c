// Ranges, slicing, cones, reduction and refinement against a naive twin, which tries every interrupt and every input
// at every step of the concrete system.
#include <cstdlib>
#include <random>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "osek/kernel/execution.hpp"
#include "osek/questions.hpp"
#include "tests/osek/applications.hpp"
#include "tests/support/naive.hpp"

namespace proviso::osek::testing {
namespace {

/// Small applications whose variables stay within 0..2.
class RandomApplication {
 public:
  explicit RandomApplication(unsigned seed) : random_(seed) {
    tasks_ = 2 + below(2);
    has_isr_ = below(2) == 0;
    has_alarms_ = !has_isr_ || below(2) == 0;
    is_signalled_ = has_isr_ && has_alarms_ && below(3) == 0;
    waiter_ = below(2) == 0 ? below(tasks_) : tasks_;
    is_guarded_ = below(3) == 0;
    add_objects();
    code = "static int a, b = 1, cells[2];\n";
    for (int id = 0; id < tasks_; ++id) {
      const std::string body = block(1 + below(4), 2, id);
      const std::string loop = fmt::format("for (;;) {{ WaitEvent(E); ClearEvent(E);\n{}}}\n", body);
      const std::string end = below(12) == 0   ? ""
                              : below(10) == 0 ? fmt::format("ChainTask(T{});\n", below(tasks_))
                                               : "TerminateTask();\n";
      code += fmt::format("TASK(T{}) {{ int x = 0; static int n;\n{}{}}}\n", id,
                          id == waiter_ && below(3) != 0 ? loop : body, end);
    }
    if (has_isr_) {
      code += fmt::format("ISR(I) {{ int x = 0; static int n;\n{}{}}}\n", block(1 + below(2), 1, -1),
                          is_signalled_ ? "SignalCounter(Clock);\n" : "");
    }
    if (hook_ != nullptr) code += fmt::format("void {} {{ {} = {}; }}\n", hook_, pick({"a", "b"}), below(3));
    if (has_callback_) code += fmt::format("ALARMCALLBACK(Back) {{ {} = {}; }}\n", pick({"a", "b"}), below(3));
    if (has_isr_ && has_alarms_ && below(4) == 0) options.timing.spacings = {{"I", 2}};
    if (const int id = has_alarms_ && below(4) == 0 ? below(tasks_) : waiter_;
        id != waiter_ && !code.contains("while")) {
      options.timing.deadlines = {{fmt::format("T{}", id), 2}};
    }
    options.timing.overrun_is_error = below(5) == 0;
    options.compositional = below(8) == 0;
    options.simulates_first = seed % 4 == 0;
    const auto label = [&](int id) {
      return fmt::format("t{}.{}", id, pick({"start", "terminate", "activate", "preempt", "activateTask"}));
    };
    if (below(3) == 0)
      options.properties = {
          proviso::testing::source_of(fmt::format("property P = ({} -> {} -> P).", label(0), label(1)))};
  }

  std::string objects, code;
  VerifyOptions options;

 private:
  int below(int count) { return static_cast<int>(random_() % count); }
  const char* pick(std::initializer_list<const char*> choices) { return choices.begin()[below(choices.size())]; }

  void add_objects() {
    objects =
        "RESOURCE R { RESOURCEPROPERTY = STANDARD; }; RESOURCE In { RESOURCEPROPERTY = INTERNAL; }; EVENT E { MASK = "
        "1; };\n";
    if (const int hook = below(10); hook < 2) {
      hook_ = hook == 0 ? "ErrorHook(StatusType e)" : "PostTaskHook(void)";
      objects += hook == 0 ? "OS o { ERRORHOOK = TRUE; };\n" : "OS o { POSTTASKHOOK = TRUE; };\n";
    }
    for (int id = 0; id < tasks_; ++id) {
      std::string more = id == waiter_ ? "EVENT = E; " : below(4) == 0 ? "ACTIVATION = 2; " : "";
      more += id == 0 || below(id == waiter_ ? 2 : 6) == 0 ? autostart : "";
      more += below(5) == 0 ? "SCHEDULE = NON; " : below(6) == 0 ? "RESOURCE = In; " : "";
      more += below(8) != 0 ? "RESOURCE = R;" : "";
      objects += task(fmt::format("T{}", id), 1 + below(3), more);
    }
    if (has_isr_) objects += fmt::format("ISR I {{ CATEGORY = 2; {} }};\n", below(2) == 0 ? "RESOURCE = R;" : "");
    if (!has_alarms_) return;
    objects += counter(3) + alarm("A", activates(fmt::format("T{}", 1 + below(tasks_ - 1))), below(4), below(3));
    has_callback_ = below(6) == 0;
    if (has_callback_) {
      objects += alarm("B", "ALARMCALLBACK { ALARMCALLBACKNAME = \"Back\"; }", 1 + below(3), below(3));
    } else if (waiter_ < tasks_ && below(2) == 0) {
      objects += alarm("B", fmt::format("SETEVENT {{ TASK = T{}; EVENT = E; }}", waiter_), 1 + below(3), below(3));
    }
  }

  std::string variable() { return pick({"a", "a", "b", "b", "x", "n", "cells[0]", "cells[x & 1]"}); }
  std::string value() {
    const int kind = below(6);
    return kind < 2    ? std::to_string(below(3))
           : kind == 2 ? "input()"
           : kind == 3 ? variable()
                       : fmt::format("({} + 1) % 3", variable());
  }
  std::string condition() {
    const std::string left = variable(), right = below(3) == 0 ? variable() : std::to_string(below(3));
    return fmt::format("{} {} {}", left, pick({"==", "!=", "!=", "<=", "<"}), right);
  }

  std::string block(int count, int depth, int task) {
    std::string text;
    while (count-- > 0) text += statement(depth, task) + '\n';
    return text;
  }

  std::string statement(int depth, int task) {
    const auto inner = [&] { return block(1 + below(2), depth - 1, task); };
    const auto two = [&](const char* form, const std::string& first, const std::function<std::string()>& second) {
      return fmt::format(fmt::runtime(form), first, second());
    };
    switch (is_guarded_ && depth != 0 && below(2) == 0 ? 17 + below(2) : below(depth == 0 ? 14 : 20)) {
      case 0:
      case 1:
      case 2:
        return two("assert({} || {});", condition(), [&] { return condition(); });
      case 3:
      case 4:
        return fmt::format("{}ActivateTask(T{}){};", below(3) == 0 ? "x = !" : "", below(tasks_), "");
      case 5:
        if (waiter_ < tasks_)
          return task == waiter_ ? pick({"WaitEvent(E);", "ClearEvent(E);"})
                                 : fmt::format("SetEvent(T{}, E);", waiter_);
        return task >= 0 ? "Schedule();" : ";";
      case 6:
        if (has_alarms_)
          return pick({"x = !CancelAlarm(A);", "SetRelAlarm(A, 2, 0);", "SetAbsAlarm(A, x, 2);",
                       "{ TickType t; if (!GetAlarm(A, &t)) x = t % 3; }"});
        return fmt::format("{{ TaskStateType s; GetTaskState(T{}, &s); x = s % 3; }}", below(tasks_));
      case 7:
        return pick({"x = cells[a];", "x = 2 / (b + x);", "assume(x != 2);", "for (x = 0; x < 2; x++) cells[x] = n;"});
      case 14:
      case 15:
      case 16:
        return two("if ({}) {{\n{}}}", condition(), inner);
      case 17:
        return fmt::format("GetResource(R);\n{}ReleaseResource(R);", inner());
      case 18:
        return fmt::format("GetResource(R);\n{}\nReleaseResource(R);",
                           pick({"a = input(); b = (a + 1) % 3;", "x = a; a = b; b = x;", "assert(a != b);",
                                 "if (a != 2 && b != 2) { a = 2; b = 0; }"}));
      case 19:
        return below(3) == 0 ? fmt::format("while ({}) {{}}", condition())
                             : fmt::format("SuspendOSInterrupts();\n{}ResumeOSInterrupts();", inner());
      default:
        return two("{} = {};", variable(), [&] { return value(); });
    }
  }

  std::mt19937 random_;
  /// Most of its statements are critical sections.
  bool is_guarded_;
  int tasks_, waiter_;
  bool has_isr_, has_alarms_, is_signalled_, has_callback_ = false;
  const char* hook_ = nullptr;
};

class NaiveChecker {
 public:
  NaiveChecker(const System& system, std::span<const Monitor> monitors) : system_(system) { visit({system, monitors}); }

  /// Nothing if there are too many states.
  std::optional<std::set<Site>> failing_sites() {
    constexpr std::size_t most_states = 5000;
    for (std::size_t number = 0; number < runs_.size(); ++number) {
      if (runs_.size() > most_states) return std::nullopt;
      const Execution& run = runs_[number];
      for (const ThreadId source : system_.sources) {
        if (Execution next = run; next.interrupt(source)) sources_[visit(std::move(next))].push_back(number);
      }
      const Statement* statement = run.can_step() ? run.next() : nullptr;
      // The outputs of a service that fails are any values too.
      const bool chooses =
          statement != nullptr && (statement->kind == Statement::Kind::Choose || statement->results.size() > 1);
      for (Integer input = 0; run.can_step() && input <= (chooses ? 2 : 0); ++input) {
        Execution next = run;
        next.step(chooses ? std::optional(Expr::constant(system_.read(statement->writes().back()).type(), input))
                          : std::nullopt);
        sources_[visit(std::move(next))].push_back(number);
      }
    }
    for (ObjectId task = 0; task < system_.tasks.size(); ++task) {
      if (waits_in_vain(task)) failing_.insert({Site::Form::Wait, system_.tasks[task].thread});
    }
    return failing_;
  }

 private:
  std::size_t visit(Execution run) {
    for (const Execution::Failure& failure : run.failures()) failing_.insert(failure.site);
    std::vector<std::int64_t> key(run.watched().begin(), run.watched().end());
    key.push_back(run.is_over() ? 1 : 0);
    std::set<VariableId> live;
    for (ThreadId thread = 0; thread < system_.thread_count(); ++thread) {
      key.push_back(run.location(thread) * 2 + (run.is_cut(thread) ? 1 : 0));
      live.insert(system_.flows[thread].live(run.location(thread)).begin(),
                  system_.flows[thread].live(run.location(thread)).end());
    }
    for (const program::Variable& variable : system_.program.variables) {
      if (variable.storage == program::Storage::Local && !live.contains(variable.read.id())) continue;
      if (!variable.read.type().is_array()) key.push_back(run.memory().value(variable.read));
      for (std::uint64_t cell = 0; cell < variable.length; ++cell) {
        const Expr index = Expr::constant({variable.read.type().index_width}, cell);
        key.push_back(run.memory().value(Expr::make(lts::guarded::Op::Select, {variable.read, index})));
      }
    }
    const auto [known, is_new] = numbers_.try_emplace({run.state(), std::move(key)}, runs_.size());
    if (is_new) runs_.push_back(std::move(run));
    return known->second;
  }

  bool waits_in_vain(ObjectId task) {
    std::vector<bool> can_wake(runs_.size());
    std::vector<std::size_t> open;
    for (std::size_t number = 0; number < runs_.size(); ++number) {
      if (!runs_[number].state().is_waiting(task)) open.push_back(number);
    }
    while (!open.empty()) {
      const std::size_t number = open.back();
      open.pop_back();
      if (!can_wake[number]) open.append_range(sources_[number]);
      can_wake[number] = true;
    }
    for (std::size_t number = 0; number < runs_.size(); ++number) {
      const ThreadId thread = runs_[number].current();
      if (!can_wake[number] && (thread == none || system_.flows[thread].is_loop_head(runs_[number].location(thread))))
        return true;
    }
    return false;
  }

  const System& system_;
  std::deque<Execution> runs_;
  boost::unordered_flat_map<std::pair<KernelState, std::vector<std::int64_t>>, std::size_t> numbers_;
  std::map<std::size_t, std::vector<std::size_t>> sources_;
  std::set<Site> failing_;
};

/// As the report would give them, but without the verdicts of ranges, so that those are put to the test too.
std::set<std::pair<Kind, std::string>> violated(const Subjects& subjects, const std::set<Site>& failing) {
  std::set<std::pair<Kind, std::string>> names;
  for (const Question& question : questions_of(subjects)) {
    const auto fails = [&](const Site& site) { return failing.contains(site); };
    if (std::ranges::any_of(question.sites, fails)) names.emplace(question.kind, question.name);
  }
  for (const Site& site : failing) {
    if (site.form > Site::Form::Reach) continue;
    const program::Ranges::Fact& fact = subjects.system.ranges.facts[site.thread][site.index];
    EXPECT_TRUE(site.form == Site::Form::Check ? fact.may_fail : fact.is_alive);
  }
  return names;
}

TEST(OsekAgreement, VerdictsAreThoseOfTheNaiveTwin) {
  const char *seeds = std::getenv("PROVISO_SEEDS"), *first = std::getenv("PROVISO_FIRST_SEED");
  const unsigned count = seeds != nullptr ? std::stoul(seeds) : proviso::testing::trials(60);
  const unsigned start = first != nullptr ? std::stoul(first) : 0;
  std::map<lts::Verdict, unsigned> verdicts;
  for (unsigned seed = start; seed < start + count; ++seed) {
    const RandomApplication text(seed);
    SCOPED_TRACE(fmt::format("seed {}\n{}{}", seed, text.objects, text.code));
    const Application application = application_of(text.objects, text.code, program::Range{0, 2});
    lts::Budget budget;
    std::optional<System> made;
    try {
      made.emplace(application, text.options.timing, budget);
    } catch (const lts::InputError&) {
      continue;  // A check that always fails keeps the task with the deadline from ending.
    }
    const System& system = *made;
    const Uses uses(system);
    const std::vector<Monitor> monitors = read_monitors(text.options.properties, system, budget);
    const auto failing = NaiveChecker(system, monitors).failing_sites();
    if (!failing) continue;
    const auto expected = violated({system, uses, monitors}, *failing);
    // A run that a failed check or an `assume` ends cannot wake anybody, and is not held against the event.
    const bool may_end =
        std::ranges::contains(*failing, Site::Form::Check, &Site::form) || text.code.contains("assume");
    std::set<std::pair<Kind, std::string>> found;
    Report report;
    EXPECT_NO_THROW(report = report_of(application, text.options));
    for (const Check& check : report.checks) {
      ++verdicts[check.verdict];
      if (check.verdict == lts::Verdict::Violated) found.emplace(check.kind, check.name);
      const bool is_excused = check.kind == Kind::Wait && may_end && check.verdict != lts::Verdict::Violated;
      if (is_excused && expected.contains({check.kind, check.name})) found.emplace(check.kind, check.name);
      EXPECT_TRUE(is_excused || check.verdict != lts::Verdict::Unknown) << check.name << ": " << check.message;
    }
    EXPECT_EQ(found, expected);
  }
  EXPECT_GE(verdicts[lts::Verdict::Holds], 3 * count);
  EXPECT_GE(verdicts[lts::Verdict::Violated], count);
}

}  // namespace
}  // namespace proviso::osek::testing
