// The rules of the standard, each as an application whose assertions spell out the order of events.
#include <gtest/gtest.h>

#include "tests/osek/applications.hpp"

namespace proviso::osek::testing {
namespace {

/// STEP(n) asserts that it is the nth to be passed.
const std::string steps = "static int step;\n#define STEP(n) assert(++step == n)\n";

/// Every assertion holds and is reached.
void expect_in_order(const std::string& objects, const std::string& code) {
  const Report report =
      report_of(application_of(objects, steps + code), {.only = {Kind::Assert}, .timing = {.on_request = true}});
  for (const Check& check : report.checks) {
    EXPECT_EQ(check.verdict, lts::Verdict::Holds) << check.name << ": " << check.message;
    EXPECT_EQ(check.is_reached, true) << check.name;
  }
}

const std::string standard = "{ RESOURCEPROPERTY = STANDARD; };\n";

TEST(Kernel, RequestsOfOnePriorityRunInTheOrderOfTheirMaking) {
  expect_in_order(task("Main", 2, autostart) + task("A", 1, "ACTIVATION = 2;") + task("B", 1), R"(
    TASK(Main) { ActivateTask(A); ActivateTask(B); ActivateTask(A);
      assert(ActivateTask(A) == E_OS_LIMIT);
      STEP(1); TerminateTask(); }
    TASK(A) { ++step; assert(step == 2 || step == 4); TerminateTask(); }
    TASK(B) { STEP(3); TerminateTask(); })");
}

TEST(Kernel, APreemptedTaskGoesToTheFrontAndAChainedOneToTheBack) {
  expect_in_order(task("A", 1, autostart) + task("B", 1) + task("High", 2), R"(
    TASK(A) { if (step) { STEP(5); TerminateTask(); }
      STEP(1); ActivateTask(B); ActivateTask(High);
      STEP(3); ChainTask(A); }
    TASK(High) { STEP(2); TerminateTask(); }
    TASK(B) { STEP(4); TerminateTask(); })");
}

TEST(Kernel, TheCeilingDefersUsersAndNotThoseAboveIt) {
  expect_in_order("RESOURCE R " + standard + "RESOURCE L { RESOURCEPROPERTY = LINKED { LINKEDRESOURCE = R; }; };" +
                      task("Low", 1, autostart + "RESOURCE = R;") + task("Mid", 2, "RESOURCE = L;") + task("High", 3),
                  R"(
    TASK(Low) { GetResource(R); ActivateTask(Mid);
      STEP(1); ActivateTask(High);
      assert(GetResource(R) == E_OS_ACCESS && TerminateTask() == E_OS_RESOURCE && GetResource(L) == E_OK);
      assert(ReleaseResource(R) == E_OS_NOFUNC && ReleaseResource(L) == E_OK);
      STEP(3); ReleaseResource(R);
      STEP(5); TerminateTask(); }
    TASK(Mid) { STEP(4); TerminateTask(); }
    TASK(High) { STEP(2);
      assert(GetResource(R) == E_OS_ACCESS); TerminateTask(); })");
}

TEST(Kernel, AnInternalResourceIsGivenUpOnlyInSchedule) {
  expect_in_order("RESOURCE G { RESOURCEPROPERTY = INTERNAL; };" + task("Low", 1, autostart + "RESOURCE = G;") +
                      task("Peer", 1) + task("Mid", 2, "RESOURCE = G;") + task("High", 3),
                  R"(
    TASK(Low) { ActivateTask(Mid); ActivateTask(Peer); ActivateTask(High);
      STEP(2); Schedule();
      STEP(4); TerminateTask(); }
    TASK(High) { STEP(1); TerminateTask(); }
    TASK(Mid) { STEP(3); TerminateTask(); }
    TASK(Peer) { STEP(5); TerminateTask(); })");
}

TEST(Kernel, EventsReleaseOnlyWhoAwaitsThemAndAreWipedAtActivation) {
  expect_in_order("EVENT X { MASK = 1; }; EVENT Y { MASK = 2; };" + task("Low", 1, autostart) +
                      task("W", 2, "EVENT = X; EVENT = Y;"),
                  R"(
    TASK(Low) { assert(SetEvent(W, X) == E_OS_STATE && SetEvent(Low, X) == E_OS_ACCESS && WaitEvent(X) == E_OS_ACCESS);
      ActivateTask(W); SetEvent(W, Y);
      STEP(2); SetEvent(W, X); ActivateTask(W); TerminateTask(); }
    TASK(W) { EventMaskType got; GetEvent(W, &got);
      assert(got == 0);
      if (step) { STEP(4); TerminateTask(); }
      STEP(1); WaitEvent(X); WaitEvent(Y); GetEvent(W, &got);
      assert(got == (X | Y));
      STEP(3); TerminateTask(); })");
}

TEST(Kernel, AlarmsCountTicksAndWrap) {
  expect_in_order(counter(7) + alarm("A", activates("B"), 0, 0) + task("Main", 1, autostart) + task("B", 2), R"(
    TASK(Main) { TickType left;
      assert(SetRelAlarm(A, 8, 0) == E_OS_VALUE && CancelAlarm(A) == E_OS_NOFUNC);
      IncrementCounter(Clock); IncrementCounter(Clock); SetAbsAlarm(A, 2, 3); GetAlarm(A, &left);
      assert(left == 8 && SetRelAlarm(A, 1, 0) == E_OS_STATE);
      ProvisoAwaitAlarm(A); GetAlarm(A, &left);
      assert(left == 3);
      STEP(2); CancelAlarm(A); TerminateTask(); }
    TASK(B) { STEP(1); TerminateTask(); })");
}

TEST(Kernel, MasksDeferInterruptsAndIsrsDeferTasks) {
  expect_in_order("ISR Two { CATEGORY = 2; PRIORITY = 1; }; ISR One { CATEGORY = 1; PRIORITY = 2; };" +
                      task("Main", 1, autostart) + task("B", 2),
                  R"(
    TASK(Main) { SuspendOSInterrupts(); SuspendOSInterrupts(); ProvisoRaise(Two); ProvisoRaise(One); ResumeOSInterrupts();
      STEP(2); ResumeOSInterrupts();
      STEP(5); TerminateTask(); }
    ISR(One) { STEP(1); }
    ISR(Two) { ActivateTask(B);
      assert(Schedule() == E_OS_CALLEVEL);
      STEP(3); }
    TASK(B) { STEP(4); TerminateTask(); })");
}

TEST(Kernel, HooksSeeTheTaskAndTheFailedService) {
  expect_in_order(
      "OS o { STARTUPHOOK = TRUE; SHUTDOWNHOOK = TRUE; ERRORHOOK = TRUE; PRETASKHOOK = TRUE; POSTTASKHOOK = TRUE; };" +
          task("A", 1, autostart) + task("B", 2),
      R"(
    static int before, after;
    void StartupHook(void) { STEP(1); }
    void PreTaskHook(void) { TaskType id; GetTaskID(&id); before = before * 10 + id + 1; }
    void PostTaskHook(void) { TaskType id; GetTaskID(&id); after = after * 10 + id + 1; }
    void ErrorHook(StatusType error) { STEP(2);
      assert(error == E_OS_LIMIT && OSErrorGetServiceId() == OSServiceId_ActivateTask); }
    void ShutdownHook(StatusType error) { assert(error == 9 && before == 121 && after == 12); }
    TASK(A) { ActivateTask(B); ActivateTask(A);
      STEP(3); ShutdownOS(9); }
    TASK(B) { TerminateTask(); })");
}

}  // namespace
}  // namespace proviso::osek::testing
