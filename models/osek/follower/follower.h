#ifndef FOLLOWER_H
#define FOLLOWER_H

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

#include "os.h"

#define IMAGE_WIDTH 176
#define FULL_POWER  100
#define FAR_CM      255

typedef struct {
    bool is_seen;
    uint8_t column; /* of its centre */
    uint8_t width;
} Target;

/* The board. */
void board_init(void);
uint8_t uart_read(void);
void sonar_trigger(void);
uint16_t sonar_echo_micros(void);
bool start_button_is_down(void);
void motor_set(uint8_t wheel, int8_t percent);
void lcd_show(uint8_t row, int value);

void camera_target(Target *result);
uint8_t sonar_distance(void);
void wheels_demand(int left, int right);

static inline int clamp(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

#endif
