/* Debounces the rocker switch, whose second detent in each direction asks for a full run. */
#include "window.h"

enum { CONTACT_UP, CONTACT_DOWN, CONTACT_DETENT, CONTACT_COUNT };
#define DEBOUNCE_SAMPLES 3

static uint8_t agreement[CONTACT_COUNT];
static bool is_pressed[CONTACT_COUNT];
static Request request;

static void debounce(uint8_t contact)
{
    if (switch_is_down(contact) == is_pressed[contact]) {
        agreement[contact] = 0;
    } else if (++agreement[contact] >= DEBOUNCE_SAMPLES) {
        agreement[contact] = 0;
        is_pressed[contact] = !is_pressed[contact];
    }
}

static Request decode(void)
{
    if (is_pressed[CONTACT_UP] == is_pressed[CONTACT_DOWN])
        return REQUEST_NONE;
    if (is_pressed[CONTACT_UP])
        return is_pressed[CONTACT_DETENT] ? REQUEST_AUTO_UP : REQUEST_UP;
    return is_pressed[CONTACT_DETENT] ? REQUEST_AUTO_DOWN : REQUEST_DOWN;
}

Request switches_request(void)
{
    Request current;

    GetResource(RequestLock);
    current = request;
    ReleaseResource(RequestLock);
    return current;
}

TASK(Switches)
{
    uint8_t contact;
    Request decoded;
    bool has_changed;

    for (contact = 0; contact < CONTACT_COUNT; contact++)
        debounce(contact);
    decoded = decode();

    GetResource(RequestLock);
    has_changed = decoded != request;
    request = decoded;
    ReleaseResource(RequestLock);

    if (has_changed)
        SetEvent(Control, NewRequest);
    TerminateTask();
}
