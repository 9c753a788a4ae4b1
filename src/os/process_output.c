#include "os/process.h"

static const double EXIT_GRACE_S = 10;

bool child_gather(Child *child, Text *output)
{
    while (channel_receive(child->channel, output) > 0)
        continue;
    return child_stop(child, EXIT_GRACE_S).succeeded;
}

bool process_output(const char *const *arguments, Text *output)
{
    Child child;
    Error ignored;
    return child_spawn(&child, arguments, true, &ignored) && child_gather(&child, output);
}
