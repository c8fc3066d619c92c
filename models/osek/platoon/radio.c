#include "platoon.h"

#define INBOX_SIZE 4

static Message inbox[INBOX_SIZE];
static uint8_t first, count;

ISR(RadioFrame)
{
    Message message;
    uint8_t high, low;

    message.kind = radio_read();
    message.place = radio_read();
    high = radio_read();
    low = radio_read();
    message.speed = (int16_t)clamp(high * 256 + low, 0, TOP_SPEED);

    GetResource(InboxLock);
    if (count == INBOX_SIZE) { /* The newest is worth more than the oldest. */
        first = (first + 1) % INBOX_SIZE;
        count--;
    }
    inbox[(first + count) % INBOX_SIZE] = message;
    count++;
    assert(count <= INBOX_SIZE);
    ReleaseResource(InboxLock);
    SetEvent(Manager, Mail);
}

bool inbox_take(Message *message)
{
    bool has_mail;

    GetResource(InboxLock);
    has_mail = count > 0;
    if (has_mail) {
        *message = inbox[first];
        first = (first + 1) % INBOX_SIZE;
        count--;
    }
    ReleaseResource(InboxLock);
    return has_mail;
}

TASK(Beacon)
{
    Role role;
    uint8_t place;

    GetResource(StatusLock);
    role = status.role;
    place = status.place;
    ReleaseResource(StatusLock);

    if (role == MEMBER)
        radio_send(MESSAGE_BEACON, place, (int16_t)clamp(wheel_speed(), 0, TOP_SPEED));
    else if (role == ALONE && join_button_is_down())
        SetEvent(Manager, JoinWanted);
    TerminateTask();
}
