/* Steers towards the object and keeps its distance. When the object is gone, turns to where it was last seen. */
#include "follower.h"

#define KEEP_CM        40
#define TOO_CLOSE_CM   15
#define OBJECT_SPAN    2400 /* pixels times centimetres */
#define SEARCH_PERIODS 100
#define SEARCH_POWER   25

static enum { RESTING, FOLLOWING, SEARCHING } behaviour;
static uint8_t patience;
static int last_error, error_sum;

static int steer(const Target *target)
{
    int error = target->column - IMAGE_WIDTH / 2;
    int turn;

    assert(target->column < IMAGE_WIDTH);
    error_sum = clamp(error_sum + error, -400, 400);
    turn = error / 2 + error_sum / 40 + (error - last_error) / 4;
    last_error = error;
    return clamp(turn, -FULL_POWER / 2, FULL_POWER / 2);
}

/* Beyond the sonar's reach, the size of the image tells the distance. */
static int approach(const Target *target, int distance)
{
    if (distance == FAR_CM)
        distance = OBJECT_SPAN / target->width;
    return clamp(distance - KEEP_CM, -FULL_POWER / 4, FULL_POWER / 2);
}

TASK(Pilot)
{
    Target target;
    int distance = sonar_distance();
    int forward = 0, turn = 0;

    camera_target(&target);
    if (target.is_seen) {
        behaviour = FOLLOWING;
        patience = SEARCH_PERIODS;
    } else if (patience > 0) {
        behaviour = SEARCHING;
        patience--;
    } else {
        behaviour = RESTING;
        error_sum = 0;
    }

    if (behaviour == FOLLOWING) {
        turn = steer(&target);
        forward = approach(&target, distance);
    } else if (behaviour == SEARCHING) {
        turn = last_error < 0 ? -SEARCH_POWER : SEARCH_POWER;
    }
    assert(distance > TOO_CLOSE_CM || forward <= 0);
    wheels_demand(forward + turn, forward - turn);
    TerminateTask();
}
