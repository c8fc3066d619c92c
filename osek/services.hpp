#pragma once
#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace proviso::osek {

/// The primitives of an application. os.h declares each as a function with the standard's parameters; where the
/// standard has none, they are given here. OSServiceId_X is the number of X in this list.
enum class Service : std::uint8_t {
  ActivateTask,
  TerminateTask,
  ChainTask,
  Schedule,
  GetTaskID,
  GetTaskState,
  EnableAllInterrupts,
  DisableAllInterrupts,
  ResumeAllInterrupts,
  SuspendAllInterrupts,
  ResumeOSInterrupts,
  SuspendOSInterrupts,
  GetResource,
  ReleaseResource,
  SetEvent,
  ClearEvent,
  GetEvent,
  WaitEvent,
  /// StatusType (AlarmType, TickType* maxallowedvalue, TickType* ticksperbase, TickType* mincycle)
  GetAlarmBase,
  GetAlarm,
  SetRelAlarm,
  SetAbsAlarm,
  CancelAlarm,
  GetActiveApplicationMode,
  StartOS,
  ShutdownOS,
  /// StatusType (CounterType). SignalCounter is another name for it.
  IncrementCounter,
  /// StatusType (CounterType, TickType*)
  GetCounterValue,
  /// OSServiceIdType (void)
  ErrorService,
  /// unsigned (int n): argument n of the service that failed, if it is an integer.
  ErrorArgument,
  /// void (ISRType): makes the interrupt pending.
  Raise,
  /// void (AlarmType): its counter ticks until the alarm has expired once, or is no longer armed.
  AwaitAlarm,
  /// void (...): does nothing, but shows in a trace with its arguments.
  Note,
  /// The kernel's own: the action of an alarm.
  Expire,
};

[[nodiscard]] constexpr bool masks_or_unmasks(Service service) {
  return service >= Service::EnableAllInterrupts && service <= Service::SuspendOSInterrupts;
}
[[nodiscard]] constexpr bool opens_or_closes_section(Service service) {
  return masks_or_unmasks(service) || service == Service::GetResource || service == Service::ReleaseResource;
}
[[nodiscard]] constexpr bool is_one_of(Service service, std::initializer_list<Service> services) {
  return std::ranges::contains(services, service);
}

/// The names of the functions in C, by Service.
inline constexpr std::array<std::string_view, 34> service_names{"ActivateTask",
                                                                "TerminateTask",
                                                                "ChainTask",
                                                                "Schedule",
                                                                "GetTaskID",
                                                                "GetTaskState",
                                                                "EnableAllInterrupts",
                                                                "DisableAllInterrupts",
                                                                "ResumeAllInterrupts",
                                                                "SuspendAllInterrupts",
                                                                "ResumeOSInterrupts",
                                                                "SuspendOSInterrupts",
                                                                "GetResource",
                                                                "ReleaseResource",
                                                                "SetEvent",
                                                                "ClearEvent",
                                                                "GetEvent",
                                                                "WaitEvent",
                                                                "ProvisoGetAlarmBase",
                                                                "GetAlarm",
                                                                "SetRelAlarm",
                                                                "SetAbsAlarm",
                                                                "CancelAlarm",
                                                                "GetActiveApplicationMode",
                                                                "StartOS",
                                                                "ShutdownOS",
                                                                "IncrementCounter",
                                                                "GetCounterValue",
                                                                "OSErrorGetServiceId",
                                                                "ProvisoErrorArgument",
                                                                "ProvisoRaise",
                                                                "ProvisoAwaitAlarm",
                                                                "ProvisoNote",
                                                                "ProvisoExpire"};

/// By their numbers in the standard.
enum class Status : std::uint8_t { Ok, Access, CallLevel, Id, Limit, NoFunction, Resource, State, Value };
inline constexpr std::array<std::string_view, 9> status_names{"E_OK",          "E_OS_ACCESS", "E_OS_CALLEVEL",
                                                              "E_OS_ID",       "E_OS_LIMIT",  "E_OS_NOFUNC",
                                                              "E_OS_RESOURCE", "E_OS_STATE",  "E_OS_VALUE"};

/// What GetTaskState gives.
enum class TaskState : std::uint8_t { Suspended, Ready, Running, Waiting };

/// INVALID_TASK, and its like for other objects. It fits a 16-bit int.
inline constexpr std::uint32_t invalid_object = 0x7FFF;

}  // namespace proviso::osek
