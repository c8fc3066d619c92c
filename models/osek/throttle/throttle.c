#include <assert.h>
#include <stdint.h>

#include "os.h"

uint16_t read_pedal(void);
uint8_t scale_pedal(uint16_t raw);
void set_plate(uint8_t degrees);

static uint8_t demand;

TASK(Pedal)
{
    const uint8_t percent = scale_pedal(read_pedal());

    GetResource(DemandLock);
    demand = percent;
    ReleaseResource(DemandLock);
    TerminateTask();
}

TASK(Plate)
{
    uint8_t degrees;

    GetResource(DemandLock);
    degrees = 5 + demand * 4 / 5;
    ReleaseResource(DemandLock);
    assert(degrees <= 85);
    set_plate(degrees);
    TerminateTask();
}
