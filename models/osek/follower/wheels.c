/* Ramps the motors towards what the pilot demands. After a bump they stay off until the button is pressed. */
#include "follower.h"

#define RAMP 4

enum { LEFT, RIGHT, WHEEL_COUNT };

static int8_t demand[WHEEL_COUNT];
static int8_t power[WHEEL_COUNT];
static volatile bool has_bumped;

ISR(Bumper)
{
    has_bumped = true;
}

void wheels_demand(int left, int right)
{
    assert(left >= -FULL_POWER && left <= FULL_POWER);
    assert(right >= -FULL_POWER && right <= FULL_POWER);
    GetResource(DemandLock);
    demand[LEFT] = (int8_t)left;
    demand[RIGHT] = (int8_t)right;
    ReleaseResource(DemandLock);
}

TASK(Wheels)
{
    bool is_released = start_button_is_down();
    bool is_blocked;
    uint8_t wheel;

    DisableAllInterrupts();
    if (is_released)
        has_bumped = false;
    is_blocked = has_bumped;
    EnableAllInterrupts();

    GetResource(DemandLock);
    for (wheel = 0; wheel < WHEEL_COUNT; wheel++) {
        int next = is_blocked ? 0 : clamp(demand[wheel], power[wheel] - RAMP, power[wheel] + RAMP);

        assert(!is_blocked || next == 0);
        power[wheel] = (int8_t)next;
        motor_set(wheel, power[wheel]);
    }
    ReleaseResource(DemandLock);
    TerminateTask();
}
