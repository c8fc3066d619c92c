/* Runs while the motor does. A closing window that falls behind its own recent speed has met an obstacle. */
#include "window.h"

#define HISTORY       8
#define ZONE_EDGES    200
#define STALL_PERIODS 20

/* The loss of speed that friction explains, in percent, from the seal to the open end. */
static const uint8_t tolerance[POSITION_OPEN / ZONE_EDGES + 1] = {30, 18, 14, 12, 12, 12, 14, 16, 20};

static Direction moving;
static uint16_t speeds[HISTORY];
static uint8_t next_speed, known_speeds, silent_periods;

void monitor_reset(Direction direction)
{
    GetResource(MotorLock);
    moving = direction;
    next_speed = 0;
    known_speeds = 0;
    silent_periods = 0;
    ReleaseResource(MotorLock);
}

/* In edges a second, as if the battery had 12 V. */
static uint16_t speed_of(const Measurement *measured)
{
    uint32_t millivolts = battery_millivolts();
    uint32_t speed;

    if (measured->edges == 0)
        return 0;
    if (millivolts < 6000)
        millivolts = 6000;
    speed = measured->edges * 1000000UL / measured->micros;
    return (uint16_t)(speed * 12000 / millivolts);
}

static uint16_t usual_speed(void)
{
    uint32_t sum = 0;
    uint8_t index;

    assert(known_speeds > 0);
    for (index = 0; index < known_speeds; index++)
        sum += speeds[index];
    return (uint16_t)(sum / known_speeds);
}

static void remember(uint16_t speed)
{
    speeds[next_speed] = speed;
    next_speed = (next_speed + 1) % HISTORY;
    if (known_speeds < HISTORY)
        known_speeds++;
}

static bool is_pinched(int16_t position, uint16_t speed)
{
    uint32_t usual;

    if (moving != MOTOR_UP || position <= POSITION_SEAL || known_speeds < HISTORY / 2)
        return false;
    usual = usual_speed();
    return speed < usual - usual * tolerance[position / ZONE_EDGES] / 100;
}

TASK(Monitor)
{
    Measurement measured;
    EventMaskType findings = 0;
    uint16_t speed;

    hall_measure(&measured);
    assert(measured.position >= POSITION_CLOSED && measured.position <= POSITION_OPEN);
    speed = speed_of(&measured);

    GetResource(MotorLock);
    assert(moving != MOTOR_OFF);
    if (is_pinched(measured.position, speed))
        findings |= Pinch;
    remember(speed);
    if (measured.edges > 0)
        silent_periods = 0;
    else if (silent_periods < STALL_PERIODS)
        silent_periods++;
    if (silent_periods == STALL_PERIODS || measured.position == (moving == MOTOR_UP ? POSITION_CLOSED : POSITION_OPEN))
        findings |= EndStop;
    ReleaseResource(MotorLock);

    if (findings != 0)
        SetEvent(Control, findings);
    TerminateTask();
}
