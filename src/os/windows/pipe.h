/* Channels made of Windows' handles. */
#pragma once

#include "os/channel.h"
#include "os/windows/wide.h"

/* A pipe both ways. Our end can be waited for; `theirs` is an ordinary handle, to give to a child
 * and close. Without `blocks`, channel_receive does not wait. */
bool pipe_open(Channel *ours, HANDLE *theirs, bool blocks, Error *error);
/* Takes an ordinary handle, which can be read and written but not waited for. */
Channel channel_of_handle(HANDLE handle);
