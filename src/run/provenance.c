#include "run/provenance.h"

#include <stdlib.h>

#include "os/clock.h"
#include "os/machine.h"
#include "os/process.h"
#include "run/tracked.h"

static void read_git(Run *run)
{
    run->git_commit = tracked_commit(".");
    if (!run->git_commit)
        return;
    Text changes = {0};
    bool known = process_output(
        (const char *[]){"git", "--no-optional-locks", "status", "--porcelain", "-uno", NULL},
        &changes);
    run->git_dirty = !known || changes.length > 0;
    text_free(&changes);
}

void provenance_fill(Run *run)
{
    Timestamp now = clock_timestamp();
    run->started_at = text_copy(now.utc);
    run->folder = path_resolve(".");
    run->tool_version = text_copy(RIGPROOF_VERSION);
    const char *machine = getenv("RIGPROOF_MACHINE");
    run->machine = machine && *machine ? text_copy(machine) : machine_describe();
    read_git(run);
}
