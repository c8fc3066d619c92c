/* Holds a time gap to the vehicle ahead: a short one in the platoon, where the radio tells what those ahead do. */
#include "platoon.h"

#define STANDSTILL_GAP 400
#define CRUISE_SPEED   2200
#define SHORTEST_TIME  15 /* to a collision, in tenths of a second */

/* In tenths of a second, by Role. */
static const uint8_t headway[] = {18, 18, 5};

static int32_t last_gap;

/* The mean speed of the members ahead. */
static int32_t platoon_speed(void)
{
    int32_t sum = 0;
    uint8_t member;

    assert(status.place > 0 && status.place < MOST_MEMBERS);
    for (member = 0; member < status.place; member++)
        sum += status.speeds[member];
    return sum / status.place;
}

static bool is_collision_near(int32_t gap)
{
    int32_t closing = (last_gap - gap) * 50;

    last_gap = gap;
    return closing > 0 && gap * 10 / closing < SHORTEST_TIME;
}

TASK(Cruise)
{
    int32_t speed = clamp(wheel_speed(), 0, TOP_SPEED);
    int32_t gap = radar_gap();
    int32_t wanted_speed = CRUISE_SPEED, wanted_gap, for_speed, for_gap, acceleration;
    bool must_brake;

    GetResource(StatusLock);
    if (status.role == MEMBER)
        wanted_speed = platoon_speed();
    wanted_gap = STANDSTILL_GAP + speed * headway[status.role] / 10;
    must_brake = status.must_brake;
    ReleaseResource(StatusLock);

    for_speed = (wanted_speed - speed) / 2;
    for_gap = (gap - wanted_gap) / 4;
    acceleration = clamp(for_gap < for_speed ? for_gap : for_speed, FULL_BRAKE, FULL_THRUST);
    if (is_collision_near(gap) || must_brake)
        acceleration = FULL_BRAKE;

    assert(gap >= STANDSTILL_GAP || acceleration <= 0);
    assert(acceleration >= FULL_BRAKE && acceleration <= FULL_THRUST);
    drivetrain_request((int16_t)acceleration);
    TerminateTask();
}
