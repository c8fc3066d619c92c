#ifndef PLATOON_H
#define PLATOON_H

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

#include "os.h"

/* Distances are in cm, speeds in cm/s, and accelerations in cm/s². */
#define MOST_MEMBERS 6
#define TOP_SPEED    2500
#define FULL_BRAKE   (-600)
#define FULL_THRUST  150

typedef enum { ALONE, JOINING, MEMBER } Role;
enum { MESSAGE_BEACON, MESSAGE_JOIN, MESSAGE_ACCEPT, MESSAGE_REFUSE, MESSAGE_LEAVE, MESSAGE_EMERGENCY };

typedef struct {
    uint8_t kind;
    uint8_t place; /* The leader has 0. */
    int16_t speed;
} Message;

/* What the manager knows. Guarded by StatusLock. */
typedef struct {
    Role role;
    uint8_t place;
    bool must_brake;
    int16_t speeds[MOST_MEMBERS];
} Status;
extern Status status;

/* The vehicle. */
void vehicle_init(void);
uint8_t radio_read(void);
void radio_send(uint8_t kind, uint8_t place, int16_t speed);
uint16_t radar_gap(void);
uint16_t wheel_speed(void);
bool join_button_is_down(void);
void drivetrain_request(int16_t acceleration);
void log_fault(uint8_t service, uint8_t error);

bool inbox_take(Message *message);

static inline int32_t clamp(int32_t value, int32_t low, int32_t high)
{
    return value < low ? low : value > high ? high : value;
}

#endif
