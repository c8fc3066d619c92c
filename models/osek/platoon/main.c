#include "platoon.h"

void StartupHook(void)
{
    vehicle_init();
}

void ErrorHook(StatusType error)
{
    log_fault(OSErrorGetServiceId(), error);
}

ISR(BrakePedal)
{
    SetEvent(Manager, Override);
}

int main(void)
{
    StartOS(Normal);
    return 0;
}
