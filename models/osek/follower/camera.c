/* The camera sends frames: START, a count, the left and right column of each blob, and END. */
#include "follower.h"

#define FRAME_START 0x0A
#define FRAME_END   0xFF
#define MOST_BLOBS  2
#define QUEUE_SIZE  16

static volatile uint8_t queue[QUEUE_SIZE];
static volatile uint8_t queue_in, queue_out;

static enum { AWAIT_START, AWAIT_COUNT, AWAIT_LEFT, AWAIT_RIGHT, AWAIT_END } phase;
static struct {
    uint8_t left, right;
} blobs[MOST_BLOBS];
static uint8_t announced, received;
static Target target;

ISR(CameraByte)
{
    uint8_t byte = uart_read();
    uint8_t next = (queue_in + 1) % QUEUE_SIZE;

    if (next != queue_out) {
        queue[queue_in] = byte;
        queue_in = next;
    }
    SetEvent(Vision, BytesArrived);
}

static bool take_byte(uint8_t *byte)
{
    bool has_byte;

    SuspendOSInterrupts();
    has_byte = queue_out != queue_in;
    if (has_byte) {
        *byte = queue[queue_out];
        queue_out = (queue_out + 1) % QUEUE_SIZE;
    }
    ResumeOSInterrupts();
    return has_byte;
}

static void publish_widest(void)
{
    Target widest = {false, 0, 0};
    uint8_t index;

    for (index = 0; index < received; index++) {
        uint8_t left = blobs[index].left, right = blobs[index].right;

        if (right < IMAGE_WIDTH && left < right && right - left > widest.width) {
            widest.is_seen = true;
            widest.width = right - left;
            widest.column = (left + right) / 2;
        }
    }
    GetResource(TargetLock);
    target = widest;
    ReleaseResource(TargetLock);
}

static void parse(uint8_t byte)
{
    switch (phase) {
    case AWAIT_START:
        if (byte == FRAME_START)
            phase = AWAIT_COUNT;
        break;
    case AWAIT_COUNT:
        announced = byte;
        received = 0;
#if BUG
        if (announced - 1 > MOST_BLOBS)
#else
        if (announced > MOST_BLOBS)
#endif
            phase = AWAIT_START;
        else
            phase = announced == 0 ? AWAIT_END : AWAIT_LEFT;
        break;
    case AWAIT_LEFT:
        blobs[received].left = byte;
        phase = AWAIT_RIGHT;
        break;
    case AWAIT_RIGHT:
        blobs[received++].right = byte;
        phase = received < announced ? AWAIT_LEFT : AWAIT_END;
        break;
    case AWAIT_END:
        if (byte == FRAME_END)
            publish_widest();
        phase = AWAIT_START;
        break;
    }
}

void camera_target(Target *result)
{
    GetResource(TargetLock);
    *result = target;
    ReleaseResource(TargetLock);
}

TASK(Vision)
{
    uint8_t byte;

    for (;;) {
        WaitEvent(BytesArrived);
        ClearEvent(BytesArrived);
        while (take_byte(&byte))
            parse(byte);
    }
}
