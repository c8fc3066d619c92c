/* Decides what the motor does. Only this task touches the relays. */
#include "window.h"

#define MONITOR_PERIOD 5
#define REST_TICKS     50 /* for the relays to open */

enum { RELAY_UP, RELAY_DOWN };
typedef enum { IDLE, MANUAL, AUTOMATIC, REVERSING } Mode;

static Mode mode = IDLE;
static Direction motor = MOTOR_OFF;
static bool relay_closed[2];

static void switch_relay(uint8_t relay, bool closed)
{
    relay_closed[relay] = closed;
    assert(!(relay_closed[RELAY_UP] && relay_closed[RELAY_DOWN]));
    relay_set(relay, closed);
}

static void stop(void)
{
    mode = IDLE;
    if (motor == MOTOR_OFF)
        return;
    CancelAlarm(MonitorAlarm);
    switch_relay(motor == MOTOR_UP ? RELAY_UP : RELAY_DOWN, false);
    motor = MOTOR_OFF;
    monitor_reset(MOTOR_OFF);

    SetRelAlarm(RestAlarm, REST_TICKS, 0);
    WaitEvent(Rested);
    ClearEvent(Rested | Pinch | EndStop);
}

static void move(Direction direction, Mode how)
{
    if (motor != direction) {
        stop();
        monitor_reset(direction);
        motor = direction;
        switch_relay(direction == MOTOR_UP ? RELAY_UP : RELAY_DOWN, true);
        SetRelAlarm(MonitorAlarm, MONITOR_PERIOD, MONITOR_PERIOD);
    }
    mode = how;
}

static void obey(Request request)
{
    switch (request) {
    case REQUEST_UP:
    case REQUEST_DOWN:
        if (mode == AUTOMATIC && motor != (request == REQUEST_UP ? MOTOR_UP : MOTOR_DOWN))
            stop();
        else if (mode != AUTOMATIC)
            move(request == REQUEST_UP ? MOTOR_UP : MOTOR_DOWN, MANUAL);
        break;
    case REQUEST_AUTO_UP:
        move(MOTOR_UP, AUTOMATIC);
        break;
    case REQUEST_AUTO_DOWN:
        move(MOTOR_DOWN, AUTOMATIC);
        break;
    default:
        if (mode == MANUAL)
            stop();
        break;
    }
}

TASK(Control)
{
    EventMaskType events;

    for (;;) {
        WaitEvent(NewRequest | Pinch | EndStop | Overload);
        GetEvent(Control, &events);
        ClearEvent(events);

        if (events & Pinch)
            move(MOTOR_DOWN, REVERSING);
        else if (events & (EndStop | Overload))
            stop();
        else if (mode != REVERSING)
            obey(switches_request());

        assert(!(events & Pinch) || !relay_closed[RELAY_UP]);
        assert((mode == IDLE) == (motor == MOTOR_OFF));
        assert(mode != REVERSING || motor == MOTOR_DOWN);
    }
}
