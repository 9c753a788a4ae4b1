#include "os/console.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#include "os/platform.h"
#include "os/windows/wide.h"

/* The console outlives us, so it gets back what we changed. 0 for what we did not. */
static UINT old_code_page;
static DWORD old_modes[2];
static const DWORD outputs[2] = {STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};

static void restore_console(void)
{
    for (int i = 0; i < 2; i++)
        if (old_modes[i])
            SetConsoleMode(GetStdHandle(outputs[i]), old_modes[i]);
    if (old_code_page)
        SetConsoleOutputCP(old_code_page);
}

static void restore_at_exit(void)
{
    fflush(stdout);
    restore_console();
}

static BOOL WINAPI restore_at_break(DWORD event)
{
    (void)event;
    restore_console();
    return FALSE;
}

void console_prepare(void)
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    /* Microsoft's library buffers a stderr that goes to a file or pipe. */
    setvbuf(stderr, NULL, _IONBF, 0);
    for (int i = 0; i < 2; i++) {
        HANDLE output = GetStdHandle(outputs[i]);
        DWORD mode;
        if (!GetConsoleMode(output, &mode))
            continue;
        DWORD wanted = mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING;
        if (mode != wanted && SetConsoleMode(output, wanted))
            old_modes[i] = mode;
        UINT code_page = GetConsoleOutputCP();
        if (code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8))
            old_code_page = code_page;
    }
    atexit(restore_at_exit);
    SetConsoleCtrlHandler(restore_at_break, TRUE);
}

bool console_is_terminal(FILE *stream)
{
    DWORD mode;
    return GetConsoleMode(handle_of_stream(stream), &mode) &&
           mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING && !text_equal(getenv("TERM"), "dumb");
}

void console_write(FILE *stream, const char *text)
{
    HANDLE console = handle_of_stream(stream);
    if (GetFileType(console) != FILE_TYPE_CHAR || !GetConsoleMode(console, &(DWORD){0})) {
        fputs(text, stream);
        return;
    }
    wchar_t *wide = wide_from_utf8(text);
    fflush(stream);
    WriteConsoleW(console, wide, (DWORD)wcslen(wide), &(DWORD){0}, NULL);
    free(wide);
}

/* A plugin may bring a C library of its own, which asks the system for the standard handles. */
static FILE *take_stream(FILE *stream, DWORD standard, const char *mode, int stand_in)
{
    HANDLE process = GetCurrentProcess(), moved;
    if (!DuplicateHandle(process, handle_of_stream(stream), process, &moved, 0, FALSE,
                         DUPLICATE_SAME_ACCESS))
        return NULL;
    _dup2(stand_in, _fileno(stream));
    SetStdHandle(standard, handle_of_stream(stream));
    return stream_of_handle(moved, mode);
}

bool console_take(FILE **input, FILE **output)
{
    *input = take_stream(stdin, STD_INPUT_HANDLE, "rb", _open("NUL", _O_RDONLY | _O_NOINHERIT));
    *output = take_stream(stdout, STD_OUTPUT_HANDLE, "wb", _fileno(stderr));
    return *input && *output;
}

bool platform_write_directly(FILE *stream, const char *text)
{
    return WriteFile(handle_of_stream(stream), text, (DWORD)strlen(text), &(DWORD){0}, NULL);
}
