/* Joins and leaves the platoon. The watchdog runs whenever the truck is not alone. */
#include "platoon.h"

#define WATCHDOG_TICKS 300

Status status;
static bool has_heard_leader;

static void become(Role role, uint8_t place)
{
    GetResource(StatusLock);
    status.role = role;
    status.place = place;
    if (role == JOINING)
        status.must_brake = false;
    ReleaseResource(StatusLock);
}

static void join(void)
{
    become(JOINING, 0);
    has_heard_leader = false;
    radio_send(MESSAGE_JOIN, 0, 0);
    SetRelAlarm(Watchdog, WATCHDOG_TICKS, WATCHDOG_TICKS);
}

static void leave(void)
{
    CancelAlarm(Watchdog);
    ClearEvent(Silence);
    radio_send(MESSAGE_LEAVE, status.place, 0);
    become(ALONE, 0);
}

static void handle_as_member(const Message *message)
{
    if (message->kind == MESSAGE_BEACON && message->place < status.place) {
        GetResource(StatusLock);
        status.speeds[message->place] = message->speed;
        ReleaseResource(StatusLock);
        if (message->place == 0)
            has_heard_leader = true;
    } else if (message->kind == MESSAGE_LEAVE && message->place < status.place) {
        if (message->place == 0)
            leave();
        else
            become(MEMBER, status.place - 1);
    } else if (message->kind == MESSAGE_EMERGENCY) {
        GetResource(StatusLock);
        status.must_brake = true;
        ReleaseResource(StatusLock);
#if BUG
        become(ALONE, 0);
#else
        leave();
#endif
    }
}

static void handle(const Message *message)
{
    if (status.role == MEMBER) {
        handle_as_member(message);
    } else if (status.role == JOINING && message->kind == MESSAGE_REFUSE) {
        leave();
    } else if (status.role == JOINING && message->kind == MESSAGE_ACCEPT) {
        if (message->place > 0 && message->place < MOST_MEMBERS) {
            has_heard_leader = true;
            become(MEMBER, message->place);
        }
    }
}

TASK(Manager)
{
    EventMaskType events;
    Message message;

    for (;;) {
        WaitEvent(Mail | Silence | Override | JoinWanted);
        GetEvent(Manager, &events);
        ClearEvent(events);

        if (status.role == ALONE) {
            if ((events & JoinWanted) && !(events & Override))
                join();
        } else if ((events & Override) || ((events & Silence) && !has_heard_leader)) {
            leave();
        } else if (events & Silence) {
            has_heard_leader = false;
        }
        assert(!(events & Override) || status.role == ALONE);

        while (inbox_take(&message))
            handle(&message);
    }
}
