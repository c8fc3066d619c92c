/* One step of a cruise control. The overspeed branch is dead, since the speed has been clamped before it. */
#include <stdint.h>

enum Mode { OFF, CRUISING, SUSPENDED };

extern uint8_t read_speed(void);
extern int brake_pressed(void);

static enum Mode mode;
static uint8_t wanted;

static int clamp(int value, int low, int high) {
  if (value < low)
    return low;
  if (value > high)
    return high;
  return value;
}

int throttle(void) {
  int speed = clamp(read_speed(), 30, 180);
  if (brake_pressed())
    mode = SUSPENDED;
  if (mode != CRUISING)
    return 0;
  if (speed > 200)
    return -1;
  return 2 * (wanted - speed);
}
