#include "follower.h"

void StartupHook(void)
{
    board_init();
}

TASK(Display)
{
    Target target;

    camera_target(&target);
    lcd_show(0, target.is_seen ? target.column : -1);
    lcd_show(1, sonar_distance());
    TerminateTask();
}

int main(void)
{
    StartOS(Normal);
    return 0;
}
