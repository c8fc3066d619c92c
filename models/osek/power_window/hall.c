/* Follows the motor by its two Hall sensors. */
#include "window.h"

#define SHORTEST_EDGE_MICROS 200 /* Anything quicker is noise. */
#define MOST_EDGES           32

static volatile int16_t position = POSITION_CLOSED;
static volatile uint8_t edges;
static volatile uint32_t micros;

ISR(HallEdge)
{
    uint16_t elapsed = hall_capture_micros();

    if (elapsed < SHORTEST_EDGE_MICROS)
        return;
    if (hall_phase_b()) {
        if (position < POSITION_OPEN)
            position++;
    } else if (position > POSITION_CLOSED) {
        position--;
    }
    if (edges < MOST_EDGES) {
        edges++;
        micros += elapsed;
    }
}

ISR(OverCurrent)
{
    bridge_disable();
    SetEvent(Control, Overload);
}

void hall_measure(Measurement *result)
{
#if !BUG
    SuspendOSInterrupts();
#endif
    result->micros = micros;
    result->edges = edges;
    result->position = position;
    edges = 0;
    micros = 0;
#if !BUG
    ResumeOSInterrupts();
#endif
}
