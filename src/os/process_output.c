#include "os/process.h"

bool process_output(const char *const *arguments, Text *output)
{
    Child child;
    Error ignored;
    if (!child_spawn(&child, arguments, true, &ignored))
        return false;
    while (channel_receive(child.channel, output) > 0)
        continue;
    return child_stop(&child, 10).succeeded;
}
