#include "window.h"

void StartupHook(void)
{
    board_init();
}

void ShutdownHook(StatusType error)
{
    (void)error;
    bridge_disable();
}

int main(void)
{
    StartOS(Normal);
    return 0;
}
