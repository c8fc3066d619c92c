/* The median of the last three echoes, which drops a single stray one. */
#include "follower.h"

#define MICROS_PER_CM 58

static volatile uint8_t echoes[3] = {FAR_CM, FAR_CM, FAR_CM};
static uint8_t oldest;

ALARMCALLBACK(Ping)
{
    sonar_trigger();
}

ISR(SonarEcho)
{
    echoes[oldest] = (uint8_t)clamp(sonar_echo_micros() / MICROS_PER_CM, 0, FAR_CM);
    oldest = oldest == 2 ? 0 : oldest + 1;
}

uint8_t sonar_distance(void)
{
    uint8_t a, b, c;

    SuspendOSInterrupts();
    a = echoes[0];
    b = echoes[1];
    c = echoes[2];
    ResumeOSInterrupts();
    return (uint8_t)(a < b ? clamp(c, a, b) : clamp(c, b, a));
}
