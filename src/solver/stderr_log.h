/* What a solver writes on stderr. It is passed on, but for what comes with a request that gets no
 * answer: a sweep repeats such a request many times, and its failure can show the cause once. */
#pragma once

#include "base/pack.h"
#include "os/channel.h"
#include "os/shared_memory.h"

typedef struct StderrLog {
    Text held; /* since the last answer */
    Text kept; /* of the last request, if it got no answer: whole lines that are safe to print */
    SharedMemory breakdowns; /* of all workers */
} StderrLog;

StderrLog stderr_log_new(void);
/* For a worker, which gets what is kept and shares the breakdowns. */
void stderr_log_pack(const StderrLog *log, Text *packed);
StderrLog stderr_log_unpack(Unpacker *from);
/* Holds what is waiting on `channel`, which must not block. Gives false at its end. */
bool stderr_log_read(StderrLog *log, Channel channel);
/* What is held is ordinary logging. */
void stderr_log_pass_on(StderrLog *log);
/* What is held came with a breakdown. */
void stderr_log_keep(StderrLog *log);
/* The line of `kept` that is most likely to name the cause; it ends in a newline. */
const char *stderr_log_cause(const StderrLog *log);
/* Gives `kept`, for a failure's explanation. */
const char *stderr_log_quote(StderrLog *log);
/* Prints each cause that no failure has quoted, and a count of the repeats. */
void stderr_log_close(StderrLog *log);
