#include <stdint.h>

/* The sensor gives 0.5 V at rest and 4.5 V at the floor, of 5 V in 1023 steps. */
uint8_t scale_pedal(uint16_t raw)
{
    if (raw < 102) return 0;
    if (raw > 921) return 100;
    return (uint32_t)(raw - 102) * 100 / 819;
}
