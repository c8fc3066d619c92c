// Each kind of check, on an application that keeps it and a twin that does not.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "agreason/verify.hpp"
#include "tests/osek/applications.hpp"

namespace proviso::osek::testing {
namespace {

const std::string one_task = task("T", 1, autostart);
const std::string periodic = counter(1000) + alarm("A", activates("T"), 10, 10) + task("T", 1);
const std::string with_isr = "ISR I { CATEGORY = 2; };" + one_task;
const std::string waiter = "EVENT E { MASK = 1; };" + task("W", 2, autostart + "EVENT = E;");
const std::string waiting = "TASK(W) { for (;;) { WaitEvent(E); ClearEvent(E); } }\n";
const VerifyOptions only_assertions{.only = {Kind::Assert}};

TEST(Checks, AnInterruptComesBetweenTheReadAndTheWrite) {
  const std::string isr = "static int n, seen; ISR(I) { if (!seen) { seen = 1; n += 10; } }\n";
  const std::string test =
      "SuspendOSInterrupts(); assert(n == 1 + 10 * seen); ResumeOSInterrupts(); TerminateTask(); }";
  EXPECT_EQ(findings_of(with_isr, isr + "TASK(T) { n++;" + test), "assert violated, race violated");
  EXPECT_EQ(findings_of(with_isr, isr + "TASK(T) { SuspendOSInterrupts(); n++; ResumeOSInterrupts();" + test), "");
}

TEST(Checks, OnlyATickOrAnInterruptMakesARace) {
  const std::string code =
      "static int n; TASK(H) { n = 2; TerminateTask(); } TASK(T) { n = 1; CALL; n++; TerminateTask(); }";
  EXPECT_EQ(findings_of(one_task + task("H", 2), "#define CALL ActivateTask(H)\n" + code), "");
  EXPECT_EQ(
      findings_of(one_task + task("H", 2) + counter(999) + alarm("A", activates("H"), 900, 0), "#define CALL\n" + code),
      "race violated");
}

TEST(Checks, DifferentCellsDoNotRace) {
  const std::string code =
      "static int a[4]; ISR(I) { a[input() & 1] = 1; } TASK(T) { a[FIRST + (input() & 1)] = 2; TerminateTask(); }";
  EXPECT_EQ(findings_of(with_isr, "#define FIRST 2\n" + code), "");
  EXPECT_EQ(findings_of(with_isr, "#define FIRST 1\n" + code), "race violated");
}

TEST(Checks, BoundsAndDivisionsHoldForRunsOfAnyLength) {
  const std::string code =
      "static int ring[100], at; TASK(T) { ring[at] = 1000 / (100 - at); if (++at >= LAST) at = 0; TerminateTask(); }";
  EXPECT_EQ(findings_of(periodic, "#define LAST 100\n" + code, {.only = {Kind::Bounds, Kind::Division}}), "");
  EXPECT_NE(
      findings_of(periodic, "#define LAST 101\n" + code, {.only = {Kind::Bounds, Kind::Division}}).find("violated"),
      std::string::npos);
}

TEST(Checks, ALocalEndsWithItsTask) {
  const VerifyOptions only_bounds{.only = {Kind::Bounds}};
  const std::string lender = "static int* p; TASK(T) { int x = 0; p = &x; LAST; TerminateTask(); }\n";
  const std::string isr = "ISR(I) { if (p) *p = 1; }";
  EXPECT_EQ(findings_of(with_isr, "#define LAST\n" + lender + isr, only_bounds), "bounds violated");
  EXPECT_EQ(findings_of("ISR I { CATEGORY = 2; };" + periodic, "#define LAST p = 0\n" + lender + isr, only_bounds), "");
  EXPECT_EQ(
      findings_of(with_isr, "static int* p; ISR(I) { int x; p = &x; } TASK(T) { if (p) *p = 1; TerminateTask(); }",
                  only_bounds),
      "bounds violated");
  // The local lives again, but the pointer is from its last life.
  EXPECT_EQ(findings_of(periodic,
                        "static int* p; TASK(T) { int x = 0, *old = p; p = &x; if (old) *old = 1; TerminateTask(); }",
                        only_bounds),
            "bounds violated");
}

TEST(Checks, ALocalThatIsLentToAnotherTaskLastsUntilItsFunctionReturns) {
  const VerifyOptions only_bounds{.only = {Kind::Bounds, Kind::Assert}};
  const std::string objects = periodic + task("H", 2);
  const std::string code = R"(static int* p; TASK(H) { *p = 1; TerminateTask(); }
    static void lend(void) { int x = 0; p = &x; ActivateTask(H); assert(x == 1); }
    TASK(T) { int y; lend(); THEN; TerminateTask(); })";
  EXPECT_EQ(findings_of(objects, "#define THEN\n" + code, only_bounds), "");
  EXPECT_EQ(findings_of(objects, "#define THEN ActivateTask(H)\n" + code, only_bounds), "bounds violated");
  EXPECT_EQ(findings_of(objects, "#define THEN p = &y; ChainTask(H)\n" + code, only_bounds), "bounds violated");
  EXPECT_EQ(findings_of(objects, "#define THEN p = &y; ChainTask(99); ActivateTask(H)\n" + code, only_bounds), "");
}

TEST(Checks, APointerThatMayAlsoComeFromOutsideIsNotTakenToBeAlive) {
  const std::string code = R"(int* ext(void); static int* p; static void f(void) { int x = 0; p = &x; *p = 1; }
    TASK(T) { f(); USE; p = ext(); TerminateTask(); })";
  EXPECT_EQ(findings_of(one_task, "#define USE\n" + code), "");
  EXPECT_EQ(findings_of(one_task, "#define USE if (input()) *p = 2\n" + code), "bounds unknown");
}

TEST(Checks, AShortUndefinedTableMayHoldAnything) {
  EXPECT_EQ(findings_of(one_task, "extern const int t[3]; TASK(T) { assert(t[1] != 9); TerminateTask(); }"),
            "assert violated");
}

TEST(Checks, AnUndefinedConstantHasOneValue) {
  const std::string code = R"(extern QUALIFIERS unsigned limit, table[4]; static unsigned seen, cell;
    TASK(H) { assert(seen == limit && cell == table[2]); TerminateTask(); }
    TASK(T) { seen = limit; cell = table[2]; ActivateTask(H); assert(limit != ODD); TerminateTask(); })";
  const std::string objects = one_task + task("H", 2);
  EXPECT_EQ(findings_of(objects, "#define QUALIFIERS const\n#define ODD ~seen\n" + code), "");
  EXPECT_EQ(findings_of(objects, "#define QUALIFIERS const\n#define ODD 12345\n" + code), "assert violated");
  EXPECT_EQ(findings_of(objects, "#define QUALIFIERS const volatile\n#define ODD ~seen\n" + code),
            "assert violated, assert violated");
}

TEST(Checks, ARelationThatNoPathShowsIsProved) {
  const std::string code = R"(static int in, out, level;
    TASK(T) { if (input() && in < 1000000) { in++; level++; } else if (level > 0) { out++; level--; }
      assert(in - out == level); TerminateTask(); })";
  EXPECT_EQ(findings_of(periodic, code), "");
  EXPECT_EQ(findings_of(periodic,
                        "static unsigned i, j; TASK(T) { if (i < 50000) { i++; j += 2; } assert(j != 100001); assert(j "
                        "<= 100000); TerminateTask(); }"),
            "");
}

TEST(Checks, AConditionThatNoValuesSatisfyIsNoAlarm) {
  const std::string code = R"(static int a, b; TASK(H) { if (a * b == 1759) assert(0); TerminateTask(); }
    TASK(T) { a = input() & 127; b = input() & 127; ActivateTask(H); TerminateTask(); })";
  EXPECT_EQ(findings_of(one_task + task("H", 2), code), "");
}

TEST(Checks, ADeepFailureIsFound) {
  EXPECT_EQ(
      findings_of(periodic,
                  "static int n; TASK(T) { n = input() == 77777 ? n + 1 : 0; assert(n < 200); TerminateTask(); }"),
      "assert violated");
}

TEST(Checks, AnImpossibleScheduleIsNoAlarm) {
  const auto two_alarms = [](int first) {
    return counter(999) + task("X", 1) + task("Y", 1) + alarm("A", activates("X"), first, 0) +
           alarm("B", activates("Y"), 300, 0);
  };
  const std::string code =
      "static int done; TASK(X) { done = 1; TerminateTask(); } TASK(Y) { assert(done); TerminateTask(); }";
  EXPECT_EQ(findings_of(two_alarms(299), code), "");
  EXPECT_EQ(findings_of(two_alarms(301), code), "assert violated");
}

TEST(Checks, AnOverrunIsAnAssumptionUnlessAskedFor) {
  const std::string code = "TASK(T) { TerminateTask(); }";
  const Report report = report_of(application_of(periodic, code));
  EXPECT_EQ(findings_of(report), "");
  EXPECT_TRUE(
      std::ranges::any_of(report.assumptions, [](const std::string& text) { return text.contains("is lost"); }));
  EXPECT_EQ(findings_of(periodic, code, {.timing = {.overrun_is_error = true}}), "service violated");
  EXPECT_EQ(findings_of(periodic, code, {.timing = {.deadlines = {{"T"}}, .overrun_is_error = true}}), "");
}

TEST(Checks, StatedTimingKeepsAnIsrFromFloodingItsTask) {
  const std::string objects = "ISR I { CATEGORY = 2; };" + counter(99) + task("T", 1);
  const std::string code = "ISR(I) { ActivateTask(T); } TASK(T) { TerminateTask(); }";
  EXPECT_EQ(findings_of(objects, code), "service violated");
  EXPECT_EQ(findings_of(objects, code, {.timing = {{{"I", 5}}, {{"T", 5}}}}), "");
  EXPECT_EQ(findings_of(objects, code, {.timing = {{{"I", 5}}, {{"T", 6}}}}), "service violated");
  EXPECT_THROW(findings_of(objects, code, {.timing = {{{"J", 5}}}}), lts::InputError);
}

TEST(Checks, ATaskThatNeverEndsCanHaveNoDeadline) {
  EXPECT_THROW(findings_of(periodic, "TASK(T) { for (;;) {} }", {.timing = {.deadlines = {{"T"}}}}), lts::InputError);
}

TEST(Checks, MisuseAndAMissingEndAreFound) {
  EXPECT_EQ(findings_of(one_task, "TASK(T) { if (input()) TerminateTask(); }"), "termination violated");
  EXPECT_EQ(findings_of(one_task, "TASK(T) { ResumeAllInterrupts(); TerminateTask(); }"), "service violated");
  EXPECT_EQ(findings_of(with_isr, "ISR(I) { SuspendAllInterrupts(); } TASK(T) { TerminateTask(); }"),
            "service violated");
  EXPECT_EQ(findings_of(one_task,
                        "TASK(T) { int x = input();\n if (x) GetResource(RES_SCHEDULER);\n if (x) "
                        "ReleaseResource(RES_SCHEDULER);\n TerminateTask(); }"),
            "");
}

TEST(Checks, AnEventHoldsOnlyIfItCanReallyCome) {
  const auto sender = [](const std::string& condition) {
    return waiting + "TASK(T) { int x = input() % 50; if (" + condition + ") SetEvent(W, E); TerminateTask(); }";
  };
  EXPECT_EQ(findings_of(waiter + periodic, sender("x * x == 1681")), "");
  EXPECT_EQ(findings_of(waiter + periodic, sender("x * x == 1682")), "wait violated");
}

TEST(Checks, AnEventThatCameOnceMayNeverComeAgain) {
  const auto sender = [](const std::string& then) {
    return waiting + "TASK(T) { static int off; if (!off) SetEvent(W, E); " + then + " TerminateTask(); }";
  };
  EXPECT_EQ(findings_of(waiter + periodic, sender("off = input();")), "");
  EXPECT_EQ(findings_of(waiter + periodic, sender("if (input() == 7) off = 1;")), "wait violated");
  EXPECT_EQ(findings_of(waiter + periodic + task("Hog", 1, autostart), sender("") + "TASK(Hog) { for (;;) {} }"),
            "wait violated");
}

TEST(Checks, RunsThatTheUserRulesOutDoNotCountAgainstAnEvent) {
  const std::string once = "static int v; TASK(W) { v = input(); WaitEvent(E); TerminateTask(); }\n";
  EXPECT_EQ(findings_of(waiter + one_task, once + "TASK(T) { assume(v > 0); SetEvent(W, E); TerminateTask(); }"), "");
  EXPECT_EQ(findings_of(waiter + periodic, waiting + "TASK(T) { assume(input() > 0); TerminateTask(); }"),
            "wait violated");
}

TEST(Checks, ATaskThatLeavesAnEventSetStarvesTheOthers) {
  const std::string objects =
      "EVENT F { MASK = 2; };" + waiter + one_task + task("H", 3, autostart + "EVENT = E; EVENT = F;");
  const std::string code = R"(TASK(H) { for (;;) { WaitEvent(E | F); ClearEvent(CLEARED); } }
    TASK(W) { WaitEvent(E); TerminateTask(); }
    TASK(T) { SetEvent(H, F); SetEvent(W, E); for (;;) SetEvent(H, E); })";
  EXPECT_EQ(findings_of(objects, "#define CLEARED E | F\n" + code), "");
  EXPECT_EQ(findings_of(objects, "#define CLEARED E\n" + code), "wait violated");
}

TEST(Checks, ALoopBlocksOnlyIfEachRoundClearsAnEventThatIsSet) {
  const std::string objects =
      "EVENT F { MASK = 2; };" + waiter + one_task + task("H", 3, autostart + "EVENT = E; EVENT = F;");
  const auto with_round = [&](const std::string& round) {
    return findings_of(objects,
                       "TASK(H) { for (;;) { EventMaskType e; WaitEvent(E | F); GetEvent(H, &e); " + round + R"( } }
      TASK(W) { WaitEvent(E); TerminateTask(); }
      TASK(T) { SetEvent(H, F); SetEvent(W, E); for (;;) SetEvent(H, E); })");
  };
  EXPECT_EQ(with_round("ClearEvent(e);"), "");
  EXPECT_EQ(with_round("if (e & E) ClearEvent(E); else if (e & F) ClearEvent(F);"), "");
  EXPECT_EQ(with_round("if (e & E) ClearEvent(E | F);"), "wait violated");
  EXPECT_EQ(with_round("int x = input(); if (x > 0 && x * 2 == 7) ClearEvent(E | F);"), "wait violated");
}

TEST(Checks, CriticalSectionsThatDoNotMatterAddNoStates) {
  const auto states_with = [](int sections) {
    std::string idle;
    for (int i = 0; i < sections; ++i) idle += "SuspendOSInterrupts(); input(); ResumeOSInterrupts();";
    const std::string code = "static int a, b; ISR(I) { " + idle + "assert(a == b); } TASK(T) { " + idle +
                             "SuspendOSInterrupts(); a = 1; b = 1; ResumeOSInterrupts(); TerminateTask(); }";
    const Report report = report_of(application_of(with_isr, code), only_assertions);
    EXPECT_EQ(findings_of(report), "");
    return report.statistics.states;
  };
  EXPECT_EQ(states_with(30), states_with(1));
}

TEST(Checks, ACriticalSectionThatDoesNothingElseStillDelaysAPreemption) {
  const std::string code = R"(static int activated;
    ISR(I) { TaskType t; GetTaskID(&t); assert(!(activated && t == T)); if (!activated && t == T) { activated = 1; ActivateTask(H); } }
    TASK(H) { activated = 0; TerminateTask(); }
    TASK(T) { SECTION; TerminateTask(); })";
  const std::string objects = with_isr + task("H", 2);
  EXPECT_EQ(findings_of(objects, "#define SECTION\n" + code, only_assertions), "");
  EXPECT_EQ(findings_of(objects, "#define SECTION GetResource(RES_SCHEDULER); ReleaseResource(RES_SCHEDULER)\n" + code,
                        only_assertions),
            "assert violated");
}

/// The first task asserts `a == b`, and the others write both, all under one resource.
Report report_on_shared_pair(int tasks, const std::string& last_update, const std::string& isr = {}) {
  std::string objects = "RESOURCE R { RESOURCEPROPERTY = STANDARD; }; ISR I { CATEGORY = 2; };" + counter(999);
  std::string code = "static int a, b; ISR(I) { " + isr + " }\n";
  for (int i = 1; i <= tasks; ++i) {
    const std::string name = fmt::format("T{}", i);
    objects += task(name, i, "RESOURCE = R;") + alarm("A" + name, activates(name), 100 - i, 100);
    code += fmt::format("TASK({}) {{ GetResource(R); {} ReleaseResource(R); TerminateTask(); }}\n", name,
                        i == 1       ? "assert(a == b);"
                        : i == tasks ? last_update
                                     : "a = input(); b = a;");
  }
  return report_of(application_of(objects, code), only_assertions);
}

TEST(Checks, AnInvariantThatManyTasksKeepNeedsOnlyOneInTheCone) {
  const Report kept = report_on_shared_pair(10, "if (a > 5) { a--; b--; }");
  EXPECT_EQ(findings_of(kept), "");
  EXPECT_LT(kept.statistics.states, 1000);
  EXPECT_EQ(findings_of(report_on_shared_pair(10, "if (a > 5) { a--; if ((b ^ 99) != 123457) b--; }")),
            "assert violated");
}

TEST(Checks, ASummaryWithAHardProductStillChangesWhatItChooses) {
  const std::string objects = "RESOURCE R { RESOURCEPROPERTY = STANDARD; };" +
                              task("A", 1, autostart + "RESOURCE = R;") + task("B", 2, "RESOURCE = R;") + counter(9) +
                              alarm("Al", activates("B"), 1, 1);
  const std::string code = R"(void get(unsigned*); unsigned x, z = 3, y, w;
    TASK(A) { GetResource(R); x = 7; z = input() & 3; x = 0; w = input(); y = w; ReleaseResource(R);
              GetResource(R); assert(x != 7 && y == w); ReleaseResource(R); TerminateTask(); }
    TASK(B) { GetResource(R); get(&y); x = x * z; ReleaseResource(R); TerminateTask(); })";
  EXPECT_EQ(findings_of(objects, code, {.only = {Kind::Assert}, .simulates_first = false}), "assert violated");
}

TEST(Checks, AResourceProtectsNothingFromAnIsrThatLacksIt) {
  const std::string update = "if ((input() ^ 99) == 123457) b = 7; b = 0;";
  EXPECT_EQ(findings_of(report_on_shared_pair(2, update, "assert(b != 7);")), "assert violated");
  EXPECT_EQ(findings_of(report_on_shared_pair(2, "a = 1; b = a;", "if ((input() ^ 99) == 123457 && a != b) a = 2;")),
            "assert violated");
}

TEST(Checks, TheStatusOfACallOnAnotherTaskIsExact) {
  EXPECT_EQ(
      findings_of("EVENT E { MASK = 1; };" + one_task + task("X", 2, "EVENT = E;"),
                  "TASK(T) { assert(SetEvent(X, E) == E_OS_STATE); TerminateTask(); } TASK(X) { TerminateTask(); }",
                  only_assertions),
      "");
}

TEST(Checks, AnUndefinedFunctionRacesOnWhatItIsGiven) {
  const std::string code = "static int x; ISR(I) { x++; } TASK(T) { use(&x); TerminateTask(); }";
  EXPECT_EQ(findings_of(with_isr, "void use(int*);" + code), "race violated");
  EXPECT_EQ(findings_of(with_isr, "void use(const int*);" + code), "");
}

TEST(Checks, WhatIsNotModelledGivesNoVerdict) {
  EXPECT_EQ(findings_of(one_task, "TASK(T) { float f = 0.5f; f *= input() & 1; assert(f < 1.0f); TerminateTask(); }"),
            "assert unknown");
  const std::string recursive =
      "static int down(int n) { return n > 0 ? down(n - 1) : 0; } TASK(T) { assert(down(input()) == 0); "
      "TerminateTask(); }";
  const Report report = report_of(application_of(one_task, recursive), only_assertions);
  EXPECT_EQ(findings_of(report), "assert unknown");
  EXPECT_NE(report.checks.front().message.find("app.c:"), std::string::npos);
}

TEST(Checks, AnAssertionThatIsNeverReachedSaysSo) {
  const Report report = report_of(
      application_of(
          one_task + task("U", 1),
          "TASK(T) { assert(1 + (input() & 1)); TerminateTask(); }\nTASK(U) { assert(input()); TerminateTask(); }"),
      only_assertions);
  ASSERT_EQ(report.checks.size(), 2);
  EXPECT_EQ(report.verdict(), lts::Verdict::Holds);
  EXPECT_EQ(report.checks[0].is_reached, true);
  EXPECT_EQ(report.checks[1].is_reached, false);
}

TEST(Checks, PropertiesWatchCallsAndSwitches) {
  const auto with = [](const std::string& fsp) {
    return findings_of(one_task + task("H", 2),
                       "TASK(T) { ActivateTask(H); TerminateTask(); } TASK(H) { TerminateTask(); }",
                       {.properties = {proviso::testing::source_of(fsp)}});
  };
  EXPECT_EQ(with("property P = (t.activateTask.h -> t.preempt -> h.start -> h.terminate -> t.resume -> STOP)."), "");
  EXPECT_EQ(with("property P = (t.terminate -> h.start -> STOP)."), "property violated");
  EXPECT_THROW(with("property P = (t.strat -> P)."), lts::InputError);
}

TEST(Checks, TheAbstractionIsANetworkThatTheOtherEnginesProve) {
  const std::string code = R"(static int ready, value; TASK(H) { assert(ready && value == 3); TerminateTask(); }
    TASK(T) { value = 3; ready = 1; ActivateTask(H); TerminateTask(); })";
  const Report report = report_of(application_of(one_task + task("H", 2), code),
                                  {.only = {Kind::Assert}, .compositional = true, .export_fsp = true});
  ASSERT_EQ(report.checks.size(), 1);
  EXPECT_EQ(report.checks.front().engine, "ag");
  ASSERT_TRUE(report.checks.front().proof);
  EXPECT_EQ(std::ranges::count(*report.checks.front().proof, lts::Lemma::Kind::Assumption, &lts::Lemma::kind), 2);

  lts::Network network = proviso::testing::network_of(report.fsp);
  const agreason::VerifyOptions plain{.engine = agreason::EngineChoice::Explicit, .only = {lts::CheckKind::Safety}};
  EXPECT_EQ(agreason::verify({network}, plain, {}).verdict(), lts::Verdict::Holds);
  network.components.pop_back();  // Without the data, the assertion can fail.
  EXPECT_EQ(agreason::verify({network}, plain, {}).verdict(), lts::Verdict::Violated);
}

}  // namespace
}  // namespace proviso::osek::testing
