#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "os/file.h"
#include "os/self.h"
#include "os/spawn_parts.h"
#include "os/windows/launch.h"
#include "os/windows/pipe.h"

const WorkerRole *const platform_roles[] = {NULL};

/* So that the C runtime splits the line into these again. To it, backslashes are special only
 * before a quote. */
static char *command_line_of(const char *const *arguments)
{
    Text line = {0};
    for (; *arguments; arguments++) {
        bool is_quoted = !**arguments || strpbrk(*arguments, " \t\n\v\"");
        text_addf(&line, "%s%s", line.length ? " " : "", is_quoted ? "\"" : "");
        for (const char *c = *arguments; *c; c++) {
            char after_backslashes = c[strspn(c, "\\")];
            if (after_backslashes == '"' || (!after_backslashes && is_quoted))
                text_add(&line, "\\");
            text_add_bytes(&line, c, 1);
        }
        text_add(&line, is_quoted ? "\"" : "");
    }
    return text_take(&line);
}

/* A new string, or NULL. Windows itself would look in the current folder first, and so run any
 * git.exe that came with the files to be checked. */
static char *find_program(const char *name)
{
    enum { LONGEST_PATH = 1 << 15 };
    if (strpbrk(name, "/\\"))
        return text_copy(name);
    const wchar_t *folders = _wgetenv(L"PATH");
    wchar_t *wide = wide_from_utf8(name), *found = NEW(wchar_t, LONGEST_PATH);
    bool is_found =
        folders && *folders && SearchPathW(folders, wide, L".exe", LONGEST_PATH, found, NULL);
    char *path = is_found ? wide_to_path(found) : NULL;
    free(wide);
    free(found);
    return path;
}

/* Stands in a Launch for the child's end of its channel. */
static HANDLE the_channel(void)
{
    static char mark;
    return &mark;
}

/* `launch` has only its streams. */
static bool start(Child *child, const char *const *arguments, Launch launch, Error *error)
{
    char *program = find_program(arguments[0]), *line = command_line_of(arguments);
    Channel ours;
    HANDLE theirs;
    bool ok = (program || error_system(error, ENOENT, "cannot start %s", arguments[0])) &&
              pipe_open(&ours, &theirs, true, error);
    if (ok) {
        FOR_EACH (HANDLE, stream, launch.streams, COUNT_OF(launch.streams))
            *stream = *stream == the_channel() ? theirs : *stream;
        launch.program = program;
        launch.command_line = line;
        ok = child_launch(child, &launch, error);
        CloseHandle(theirs);
        if (ok)
            child->channel = ours;
        else
            channel_close(ours);
    }
    free(program);
    free(line);
    return ok;
}

bool child_spawn(Child *child, const char *const *arguments, bool quiet, Error *error)
{
    HANDLE log = quiet ? NULL : handle_of_stream(stderr);
    return start(child, arguments,
                 (Launch){.streams = {quiet ? NULL : the_channel(), the_channel(), log}}, error);
}

bool spawn_self(Child *child, const char *role, const char *key, Error *error)
{
    char *program = self_program();
    HANDLE log = handle_of_stream(stderr);
    bool ok = start(child, (const char *[]){program, SPAWN_FLAG, role, key, "stdin", NULL},
                    (Launch){.streams = {the_channel(), log, log}}, error);
    free(program);
    return ok;
}

/* The channel is moved off stdin, which a solver may read or hand on. */
Channel spawn_arrive(const char *ticket)
{
    (void)ticket;
    self_catch_crashes(false);
    HANDLE self = GetCurrentProcess(), moved = NULL;
    DuplicateHandle(self, handle_of_stream(stdin), self, &moved, 0, FALSE, DUPLICATE_SAME_ACCESS);
    _dup2(_open("NUL", _O_RDONLY | _O_NOINHERIT), _fileno(stdin));
    SetStdHandle(STD_INPUT_HANDLE, handle_of_stream(stdin));
    return channel_of_handle(moved);
}

/* The statuses, from ntstatus.h, with which the system ends a process. */
static const struct {
    DWORD code;
    const char *words;
    bool is_trouble;
} exceptions[] = {
    {0x80000003, "breakpoint"},
    {0xC0000005, "access violation"},
    {0xC000001D, "illegal instruction"},
    {0xC0000094, "integer division by zero"},
    {0xC00000FD, "stack overflow"},
    {0xC0000135, "a DLL is missing"},
    {0xC0000374, "heap corruption"},
    {0xC0000409, "abort, or a buffer overrun"},
    {0xE06D7363, "a C++ exception"},
    {0xC0000017, "the machine ran out of memory", true},
    {0xC000012D, "the machine ran out of memory", true},
    {0xC000013A, "Ctrl-C, or its console was closed", true},
};

static ChildEnd end_of(DWORD code)
{
    const DWORD first_exception = 0x80000000;
    ChildEnd end = {.succeeded = code == 0, .is_out_of_time = code == ERROR_NOT_ENOUGH_QUOTA};
    end.is_trouble = end.is_out_of_time;
    if (code < first_exception || code == (DWORD)-1) {
        end.status = (int)code;
        text_put(end.text, sizeof end.text, "exited with status %d", end.status);
        return end;
    }
    text_put(end.text, sizeof end.text, "was killed by exception 0x%08lX", code);
    for (size_t i = 0; i < COUNT_OF(exceptions); i++) {
        if (exceptions[i].code != code)
            continue;
        end.is_trouble = exceptions[i].is_trouble;
        text_put(end.text, sizeof end.text, "was killed %sby exception 0x%08lX (%s)",
                 end.is_trouble ? "from outside " : "", code, exceptions[i].words);
    }
    return end;
}

ChildEnd child_stop(Child *child, double grace_s)
{
    ChildEnd end = {.text = "was killed"};
    if (child->pid == 0)
        return (ChildEnd){0};
    channel_close(child->channel);
    DWORD code;
    if (WaitForSingleObject(child->process, (DWORD)ceil(1000 * grace_s)) == WAIT_OBJECT_0 &&
        GetExitCodeProcess(child->process, &code))
        end = end_of(code);
    TerminateJobObject(child->job, 1);
    WaitForSingleObject(child->process, INFINITE);
    CloseHandle(child->process);
    CloseHandle(child->job);
    spawn_conclude(child, &end);
    return end;
}

/* A file that goes when it is closed cannot be opened by name, so it is the program's stdin. */
bool process_script_output(const char *program, const char *option, const char *script,
                           Text *output, Error *error)
{
    wchar_t wide[MAX_PATH + 1] = L".";
    GetTempPathW(COUNT_OF(wide), wide);
    char *folder = wide_to_path(wide), *name = path_join(folder, "script");
    FILE *file = file_open_scratch(name, error);
    bool ok = file && ((fputs(script, file) >= 0 && fflush(file) == 0 &&
                        SetFilePointer(handle_of_stream(file), 0, NULL, FILE_BEGIN) == 0) ||
                       error_system(error, errno, "%s: cannot write", name));
    Child child;
    if (ok && start(&child, (const char *[]){program, option, NULL},
                    (Launch){.streams = {handle_of_stream(file), the_channel()}}, &(Error){0}))
        child_gather(&child, output);
    if (file)
        fclose(file);
    free(folder);
    free(name);
    return ok;
}
