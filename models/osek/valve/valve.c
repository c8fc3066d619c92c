#include <assert.h>
#include <stdint.h>

#include "os.h"

#define MOST_MILLIAMPS 1800

uint16_t read_lever(void);
uint8_t read_selector(void);
uint16_t coil_current(uint16_t raw, uint8_t mode);
void drive_coil(uint16_t milliamps);

static uint8_t selected;

ISR(Selector)
{
    selected = read_selector() & 3;
}

TASK(Control)
{
    uint8_t mode;
    uint16_t milliamps;

    SuspendOSInterrupts();
    mode = selected;
    ResumeOSInterrupts();
    milliamps = coil_current(read_lever() & 0x3FF, mode);
    assert(milliamps <= MOST_MILLIAMPS);
    drive_coil(milliamps);
    TerminateTask();
}
