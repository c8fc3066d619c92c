#ifndef WINDOW_H
#define WINDOW_H

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

#include "os.h"

/* Positions count Hall edges from the closed window. */
#define POSITION_CLOSED 0
#define POSITION_SEAL   16
#define POSITION_OPEN   1600

typedef enum { MOTOR_OFF, MOTOR_UP, MOTOR_DOWN } Direction;
typedef enum { REQUEST_NONE, REQUEST_UP, REQUEST_DOWN, REQUEST_AUTO_UP, REQUEST_AUTO_DOWN } Request;

typedef struct {
    int16_t position;
    uint8_t edges;   /* since the last measurement */
    uint32_t micros; /* that those edges took */
} Measurement;

/* The board. */
void board_init(void);
bool switch_is_down(uint8_t contact);
bool hall_phase_b(void);
uint16_t hall_capture_micros(void);
uint16_t battery_millivolts(void);
void relay_set(uint8_t relay, bool closed);
void bridge_disable(void);

Request switches_request(void);
void hall_measure(Measurement *result);
void monitor_reset(Direction direction);

#endif
