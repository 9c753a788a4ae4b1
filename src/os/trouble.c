#include "base/trouble.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/json.h"
#include "base/memory.h"

static void tell_on_stderr(const char *cause)
{
    fprintf(stderr, "rigproof: " TROUBLE_LEAD "%s\n", cause);
}

static void (*teller)(const char *cause) = tell_on_stderr;

bool trouble_is_told_in(const char *message)
{
    static const int shortages[] = {ENOMEM, EMFILE, ENFILE, EAGAIN};
    /* SQLite's and the dynamic linker's words. */
    bool told = strstr(message, TROUBLE_LEAD) || strstr(message, ": out of memory") ||
                strstr(message, ": failed to map segment");
    for (size_t i = 0; i < COUNT_OF(shortages); i++)
        told |= strstr(message, strerror(shortages[i])) != NULL;
    return told;
}

void trouble_end(const char *format, ...)
{
    Error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    teller(cause.message);
    _exit(TROUBLE_EXIT_CODE);
}

void trouble_tell_by(void (*tell)(const char *cause))
{
    teller = tell;
}

void trouble_write_json(int file, const char *json_lead, const char *cause)
{
    char line[8 * sizeof(Error)];
    text_put(line, sizeof line, "%s", json_lead);
    size_t length = strlen(line);
    cJSON string = {.type = cJSON_String, .valuestring = (char *)cause};
    cJSON_PrintPreallocated(&string, line + length, (int)(sizeof line - length), false);
    length = strlen(line);
    text_put(line + length, sizeof line - length, "}\n");
    if (write(file, line, strlen(line)) < 0)
        tell_on_stderr(cause);
}

static void end_in_crash(int signal_number)
{
    trouble_end("rigproof crashed with signal %d; please report it", signal_number);
}

void trouble_catch_crashes(bool catches)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    /* The stack itself may be what ran out. */
    static char spare_stack[1 << 16];
    if (catches)
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        struct sigaction action;
        sigaction(crashes[i], NULL, &action);
        /* A sanitiser's handler says more than ours. */
        if (action.sa_handler != SIG_DFL && action.sa_handler != end_in_crash)
            continue;
        action = (struct sigaction){.sa_handler = catches ? end_in_crash : SIG_DFL,
                                    .sa_flags = SA_ONSTACK | SA_RESETHAND};
        sigaction(crashes[i], &action, NULL);
    }
}
