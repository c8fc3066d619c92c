/* The interface of OSEK OS 2.2.3. The services have no bodies: the model of the kernel stands behind them. */
#ifndef PROVISO_OS_H
#define PROVISO_OS_H

typedef unsigned char StatusType;
typedef unsigned char TaskStateType;
typedef unsigned char OSServiceIdType;
typedef unsigned int TaskType;
typedef unsigned int ISRType;
typedef unsigned int ResourceType;
typedef unsigned int AlarmType;
typedef unsigned int CounterType;
typedef unsigned int AppModeType;
typedef __UINT32_TYPE__ TickType;
typedef struct {
  TickType maxallowedvalue, ticksperbase, mincycle;
} AlarmBaseType;

/* EventMaskType, the status codes, the ids of the services, and the objects of the OIL file. */
#include "proviso_objects.h"

typedef TaskType* TaskRefType;
typedef TaskStateType* TaskStateRefType;
typedef EventMaskType* EventMaskRefType;
typedef TickType* TickRefType;
typedef AlarmBaseType* AlarmBaseRefType;

/* Every object is declared already, and kernels accept the declaration of one that does not exist. */
#define DeclareTask(name) extern void ProvisoDeclared(void)
#define DeclareResource(name) DeclareTask(name)
#define DeclareEvent(name) DeclareTask(name)
#define DeclareAlarm(name) DeclareTask(name)
#define DeclareCounter(name) DeclareTask(name)
#define DeclareApplicationMode(name) DeclareTask(name)
#define DeclareISR(name) DeclareTask(name)
#define DeclareIsr(name) DeclareTask(name)

#define TASKNAME(name) TASK_##name
#define ISRNAME(name) ISR_##name
#define ALARMCALLBACKNAME(name) name##_callback
#define TASK(name) void TASKNAME(name)(void)
#define ISR(name) void ISRNAME(name)(void)
#define ALARMCALLBACK(name) void ALARMCALLBACKNAME(name)(void)

StatusType ActivateTask(TaskType task);
StatusType TerminateTask(void);
StatusType ChainTask(TaskType task);
StatusType Schedule(void);
StatusType GetTaskID(TaskRefType task);
StatusType GetTaskState(TaskType task, TaskStateRefType state);

void EnableAllInterrupts(void);
void DisableAllInterrupts(void);
void ResumeAllInterrupts(void);
void SuspendAllInterrupts(void);
void ResumeOSInterrupts(void);
void SuspendOSInterrupts(void);

StatusType GetResource(ResourceType resource);
StatusType ReleaseResource(ResourceType resource);

StatusType SetEvent(TaskType task, EventMaskType mask);
StatusType ClearEvent(EventMaskType mask);
StatusType GetEvent(TaskType task, EventMaskRefType mask);
StatusType WaitEvent(EventMaskType mask);

StatusType ProvisoGetAlarmBase(AlarmType alarm, TickRefType most, TickRefType per_base, TickRefType least_cycle);
static __inline__ StatusType GetAlarmBase(AlarmType alarm, AlarmBaseRefType base) {
  return ProvisoGetAlarmBase(alarm, &base->maxallowedvalue, &base->ticksperbase, &base->mincycle);
}
StatusType GetAlarm(AlarmType alarm, TickRefType left);
StatusType SetRelAlarm(AlarmType alarm, TickType increment, TickType cycle);
StatusType SetAbsAlarm(AlarmType alarm, TickType start, TickType cycle);
StatusType CancelAlarm(AlarmType alarm);

StatusType IncrementCounter(CounterType counter);
StatusType GetCounterValue(CounterType counter, TickRefType value);
#define SignalCounter IncrementCounter
#define OSServiceId_SignalCounter OSServiceId_IncrementCounter
#define OSServiceId_GetAlarmBase OSServiceId_ProvisoGetAlarmBase

AppModeType GetActiveApplicationMode(void);
void StartOS(AppModeType mode);
void ShutdownOS(StatusType error);

/* An ISR is often a plain function, so its name cannot be a constant as well. */
void ProvisoRaise(ISRType isr);
#define ProvisoRaise(isr) ProvisoRaise(ProvisoIsr_##isr)
void ProvisoAwaitAlarm(AlarmType alarm);
#if __STDC_VERSION__ < 202311L
void ProvisoNote();
#else
void ProvisoNote(...);
#endif

OSServiceIdType OSErrorGetServiceId(void);
EventMaskType ProvisoErrorArgument(int place);
/* It has no body, so it yields any pointer. */
void* ProvisoErrorPointer(void);
#define OSError_ActivateTask_TaskID() ((TaskType)ProvisoErrorArgument(0))
#define OSError_ChainTask_TaskID() ((TaskType)ProvisoErrorArgument(0))
#define OSError_GetTaskID_TaskID() ((TaskRefType)ProvisoErrorPointer())
#define OSError_GetTaskState_TaskID() ((TaskType)ProvisoErrorArgument(0))
#define OSError_GetTaskState_State() ((TaskStateRefType)ProvisoErrorPointer())
#define OSError_GetResource_ResID() ((ResourceType)ProvisoErrorArgument(0))
#define OSError_ReleaseResource_ResID() ((ResourceType)ProvisoErrorArgument(0))
#define OSError_SetEvent_TaskID() ((TaskType)ProvisoErrorArgument(0))
#define OSError_SetEvent_Mask() ProvisoErrorArgument(1)
#define OSError_ClearEvent_Mask() ProvisoErrorArgument(0)
#define OSError_GetEvent_TaskID() ((TaskType)ProvisoErrorArgument(0))
#define OSError_GetEvent_Event() ((EventMaskRefType)ProvisoErrorPointer())
#define OSError_GetEvent_Mask() OSError_GetEvent_Event()
#define OSError_WaitEvent_Mask() ProvisoErrorArgument(0)
#define OSError_GetAlarmBase_AlarmID() ((AlarmType)ProvisoErrorArgument(0))
#define OSError_GetAlarmBase_Info() ((AlarmBaseRefType)ProvisoErrorPointer())
#define OSError_GetAlarm_AlarmID() ((AlarmType)ProvisoErrorArgument(0))
#define OSError_GetAlarm_Tick() ((TickRefType)ProvisoErrorPointer())
#define OSError_SetRelAlarm_AlarmID() ((AlarmType)ProvisoErrorArgument(0))
#define OSError_SetRelAlarm_increment() ((TickType)ProvisoErrorArgument(1))
#define OSError_SetRelAlarm_cycle() ((TickType)ProvisoErrorArgument(2))
#define OSError_SetAbsAlarm_AlarmID() ((AlarmType)ProvisoErrorArgument(0))
#define OSError_SetAbsAlarm_start() ((TickType)ProvisoErrorArgument(1))
#define OSError_SetAbsAlarm_cycle() ((TickType)ProvisoErrorArgument(2))
#define OSError_CancelAlarm_AlarmID() ((AlarmType)ProvisoErrorArgument(0))
#define OSError_IncrementCounter_CounterID() ((CounterType)ProvisoErrorArgument(0))
#define OSError_SignalCounter_CounterID() OSError_IncrementCounter_CounterID()
/* FreeOSEK's way. */
#define OSErrorGetParam1() ProvisoErrorArgument(0)
#define OSErrorGetParam2() ProvisoErrorArgument(1)
#define OSErrorGetParam3() ProvisoErrorArgument(2)

/* AUTOSAR's compiler abstraction. */
#ifndef FUNC
#define FUNC(type, memory) type
#define FUNC_P2CONST(type, target, memory) const type*
#define FUNC_P2VAR(type, target, memory) type*
#define P2VAR(type, memory, target) type*
#define P2CONST(type, memory, target) const type*
#define CONSTP2VAR(type, memory, target) type* const
#define CONSTP2CONST(type, memory, target) const type* const
#define P2FUNC(type, target, name) type(*name)
#define CONSTP2FUNC(type, target, name) type(*const name)
#define VAR(type, memory) type
#ifndef CONST
#define CONST(type, memory) const type
#endif
#endif

#endif
